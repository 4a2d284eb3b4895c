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
		case by.Op == ir.OpConst && x.Op == ir.OpMul && n.ranges.Of(x.Args[0]).Mul(n.ranges.Of(x.Args[1])).Fits(x.Kind()):
			if by.Imm < 16 {
				return n.scaledProduct(v, x, by.Imm)
			}
			if high := n.onNarrow(ir.OpMulHigh, v, x.Args, ir.I16, ir.U16); high != nil {
				return n.OpImm(ir.OpShr, high, min(by.Imm-16, 16))
			}
		}
	case ir.OpMin, ir.OpMax:
		return n.saturating(v)
	}
	return nil
}

// scaledProduct returns the bits of a product from by up as the upper half of
// a 16-bit product, if one factor has room to move left.
func (n *narrower) scaledProduct(v, product *ir.Value, by int64) *ir.Value {
	if n.width(product) <= 16 || v.Kind().Size() <= 2 {
		return nil
	}
	room := analysis.Range{Lo: 1 << (16 - by), Hi: 1 << (16 - by)}
	for _, k := range []ir.Kind{ir.I16, ir.U16} {
		for i, small := range product.Args {
			if other := product.Args[1-i]; n.ranges.Of(small).Mul(room).Fits(k) && n.holds(k, v, small) && n.holds(k, v, other) {
				return n.Op(ir.OpMulHigh, n.OpImm(ir.OpShl, n.Convert(k, n.Of(small)), 16-by), n.Convert(k, n.Of(other)))
			}
		}
	}
	return nil
}

// holds reports whether k is narrower than v, and can stand for its kind as to one operand.
func (n *narrower) holds(k ir.Kind, v, arg *ir.Value) bool {
	return k.Size() < v.Kind().Size() && (v.Kind().IsSigned() || !k.IsSigned()) && n.ranges.Of(arg).Fits(k) && n.needed[arg.ID] >= k.Bits()
}

// onNarrow applies op in the first of kinds that is narrower than v and holds both operands.
func (n *narrower) onNarrow(op ir.Op, v *ir.Value, args []*ir.Value, kinds ...ir.Kind) *ir.Value {
	for _, k := range kinds {
		if n.holds(k, v, args[0]) && n.holds(k, v, args[1]) {
			return n.Op(op, n.Convert(k, n.Of(args[0])), n.Convert(k, n.Of(args[1])))
		}
	}
	return nil
}

// saturating recognises a sum or difference that is clamped within the range of its operands' kind.
func (n *narrower) saturating(v *ir.Value) *ir.Value {
	x, clamp := analysis.Unclamp(v)
	if x.Op != ir.OpAdd && x.Op != ir.OpSub {
		return nil
	}
	op, exact := ir.OpAddSat, n.ranges.Of(x.Args[0]).Add(n.ranges.Of(x.Args[1]))
	if x.Op == ir.OpSub {
		op, exact = ir.OpSubSat, n.ranges.Of(x.Args[0]).Sub(n.ranges.Of(x.Args[1]))
	}
	result := clamp.Within(exact)
	for _, k := range []ir.Kind{ir.U8, ir.I8, ir.U16, ir.I16} {
		if !exact.Fits(x.Kind()) || exact.Fits(k) || !result.Fits(k) || result.Lo > result.Hi {
			continue
		}
		if sum, reach := n.onNarrow(op, v, x.Args, k), analysis.Whole(k).Within(exact); sum != nil {
			if result.Lo > reach.Lo {
				sum = n.OpImm(ir.OpMax, sum, result.Lo)
			}
			if result.Hi < reach.Hi {
				sum = n.OpImm(ir.OpMin, sum, result.Hi)
			}
			return sum
		}
	}
	return nil
}
