package opt

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// simplifyLogic compares a Boolean expression with its own parts by truth
// table. This is what finds that the arms of an if or a switch cover every case.
func (b *Builder) simplifyLogic(v *ir.Value) *ir.Value {
	if v.Op == ir.OpEq {
		return b.Op(ir.OpNot, b.Op(ir.OpXor, v.Args...))
	}
	if v.Op != ir.OpAnd && v.Op != ir.OpOr {
		return nil
	}
	for i, ordered := range v.Args {
		// What compares as less is not a NaN.
		if other := v.Args[1-i]; v.Op == ir.OpAnd && other.Op == ir.OpEq && other.Args[0] == other.Args[1] &&
			(ordered.Op == ir.OpLt || ordered.Op == ir.OpLe) && slices.Contains(ordered.Args, other.Args[0]) {
			return ordered
		}
	}
	switch part, truth := analysis.Reduce(v); {
	case part != nil:
		return part
	case truth >= 0:
		return b.Const(v.Type, truth)
	}
	return nil
}
