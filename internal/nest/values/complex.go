package values

import (
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// NarrowComplex lets complex64 products be computed in float32. The Go compiler uses float64.
func NarrowComplex(f *ir.Func) *ir.Func {
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op != ir.OpConvert || v.Imm != ir.Fusable || v.Block.Depth == 0 || !isSum(v.Args[0]) {
			return nil
		}
		var factors []*ir.Value
		for _, term := range r.OfAll(v.Args[0].Args) {
			if !term.Fusable() || r.Singles(term.Args) == nil {
				return nil
			}
			factors = append(factors, r.Singles(term.Args)...)
		}
		if v.Args[0].Op == ir.OpSub {
			factors[2] = r.Op(ir.OpNeg, factors[2])
		}
		return r.Op(ir.OpTwoProducts, factors...)
	})
}
