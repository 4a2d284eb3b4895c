package values

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// side is a comparison of an integer with a bound that its loop does not change.
type side struct {
	analysis.Literal
	x, bound      *ir.Value
	lower, strict bool
}

// asSide reads a condition that has no other use.
func asSide(l analysis.Literal, users [][]*ir.Value) (s side, ok bool) {
	if l.Cond.Op != ir.OpLt || !l.Cond.Args[0].Kind().IsInt() || len(users[l.Cond.ID]) > 1 {
		return s, false
	}
	s = side{l, l.Cond.Args[0], l.Cond.Args[1], l.Negated, !l.Negated}
	if s.bound.Block == l.Cond.Block {
		s.x, s.bound, s.lower = s.bound, s.x, !s.lower
	}
	return s, s.bound.Block != l.Cond.Block
}

// JoinIntervals makes one unsigned comparison of lo <= x && x < hi, or of its opposite.
func JoinIntervals(f *ir.Func) *ir.Func {
	users := f.Users()
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if !v.Op.OneOf(ir.OpAnd, ir.OpOr) || v.Kind() != ir.Bool || v.Block.Depth == 0 {
			return nil
		}
		terms := analysis.Conjuncts(v, v.Op == ir.OpOr)
		var sides []side
		for _, term := range terms {
			if s, ok := asSide(term, users); ok {
				sides = append(sides, s)
			}
		}
		all := r.True()
		for _, lo := range sides {
			for _, hi := range sides {
				unused := slices.Contains(terms, lo.Literal) && slices.Contains(terms, hi.Literal)
				if lo.x != hi.x || !lo.lower || hi.lower || !unused {
					continue
				}
				if inside := between(r, lo, hi); inside != nil {
					all = r.Op(ir.OpAnd, all, inside)
					joined := func(l analysis.Literal) bool { return l == lo.Literal || l == hi.Literal }
					terms = slices.DeleteFunc(terms, joined)
				}
			}
		}
		if all.Is(1) {
			return nil
		}
		for _, term := range terms {
			all = r.Op(ir.OpAnd, all, term.Copy(r, r.Of))
		}
		if v.Op == ir.OpOr {
			return r.Op(ir.OpNot, all)
		}
		return all
	})
}

// between returns whether a value is within two sides, or nil if they may hold every value of its kind.
func between(r *opt.Rewriter, lo, hi side) *ir.Value {
	first, last := r.Of(lo.bound), r.Of(hi.bound)
	k := first.Kind()
	some := r.Op(ir.OpLt, first, last)
	width := r.Op(ir.OpSub, last, first)
	switch {
	case lo.strict && hi.strict:
		width = r.OpImm(ir.OpSub, width, 1)
	case lo.strict || hi.strict:
	case first.Op == ir.OpConst && !first.Is(k.Least()) || last.Op == ir.OpConst && !last.Is(k.Greatest()):
		some, width = r.Op(ir.OpLe, first, last), r.OpImm(ir.OpAdd, width, 1)
	default:
		return nil
	}
	if lo.strict {
		first = r.OpImm(ir.OpAdd, first, 1)
	}
	// Adding the sign bit to both makes the comparison a signed one, which more machines have.
	signed := ir.Signed(k.Size())
	shifted := func(x *ir.Value) *ir.Value { return r.OpImm(ir.OpAdd, r.Convert(signed, x), signed.Least()) }
	offset := r.Op(ir.OpSub, r.Convert(signed, r.Of(lo.x)), shifted(first))
	return r.Op(ir.OpLt, offset, shifted(r.Op(ir.OpSelect, some, width, r.Const(width.Type, 0))))
}
