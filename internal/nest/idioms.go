package nest

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// idiom returns v as one operation on narrow lanes that the source can only
// spell in wide ones, or nil.
func (n *narrower) idiom(v *ir.Value) *ir.Value {
	x := v.Args[0]
	switch v.Op {
	case ir.OpAbs:
		if x.Op == ir.OpSub {
			return n.onNarrow(ir.OpAbsDiff, v, x.Args, ir.U8, ir.U16)
		}
	case ir.OpShr:
		switch by := v.Args[1]; {
		case by.Is(1) && x.Op == ir.OpAdd:
			rest, terms := n.polys.Of(x).Split()
			if rest == 1 && len(terms) == 2 && !slices.ContainsFunc(terms, func(t analysis.Term) bool { return t.Coef != 1 || len(t.Factors) != 1 }) {
				return n.onNarrow(ir.OpAverage, v, terms.Factors(), ir.U8, ir.U16)
			}
		case by.Op == ir.OpConst && by.Imm >= 16 && x.Op == ir.OpMul && n.ranges.Of(x.Args[0]).Mul(n.ranges.Of(x.Args[1])).Fits(x.Kind()):
			if high := n.onNarrow(ir.OpMulHigh, v, x.Args, ir.I16, ir.U16); high != nil {
				return n.OpImm(ir.OpShr, high, min(by.Imm-16, 16))
			}
		}
	case ir.OpMin, ir.OpMax:
		return n.saturating(v)
	}
	return nil
}

// onNarrow applies op in the first of kinds that is narrower than v and holds both operands.
func (n *narrower) onNarrow(op ir.Op, v *ir.Value, args []*ir.Value, kinds ...ir.Kind) *ir.Value {
	for _, k := range kinds {
		fits := func(arg *ir.Value) bool { return n.ranges.Of(arg).Fits(k) && n.needed[arg.ID] >= k.Bits() }
		if k.Size() < v.Kind().Size() && fits(args[0]) && fits(args[1]) && (v.Kind().IsSigned() || !k.IsSigned()) {
			return n.Op(op, n.Convert(k, n.Of(args[0])), n.Convert(k, n.Of(args[1])))
		}
	}
	return nil
}

// saturating recognises a sum or difference that is clamped to the range of its operands' kind.
func (n *narrower) saturating(v *ir.Value) *ir.Value {
	x, clamp := analysis.Unclamp(v)
	if x.Op != ir.OpAdd && x.Op != ir.OpSub {
		return nil
	}
	op, exact := ir.OpAddSat, n.ranges.Of(x.Args[0]).Add(n.ranges.Of(x.Args[1]))
	if x.Op == ir.OpSub {
		op, exact = ir.OpSubSat, n.ranges.Of(x.Args[0]).Sub(n.ranges.Of(x.Args[1]))
	}
	for _, k := range []ir.Kind{ir.U8, ir.I8, ir.U16, ir.I16} {
		if exact.Fits(x.Kind()) && clamp.Within(exact) == analysis.Whole(k).Within(exact) {
			if sum := n.onNarrow(op, v, x.Args, k); sum != nil {
				return sum
			}
		}
	}
	return nil
}
