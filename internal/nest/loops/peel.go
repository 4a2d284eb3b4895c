package loops

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// maxEdge is how many iterations at either end of a loop may differ.
const maxEdge = 8

func isEdge(distance int64) bool { return -maxEdge <= distance && distance <= maxEdge }

// TrimEdges settles the comparisons of the index that come out the same way but
// for the first or last few iterations, as in i > 0 or min(i+1, n-1).
func TrimEdges(f *ir.Func) *ir.Func {
	polys, root := analysis.Polys{}, f.Root()
	limit := root.Limit()
	if limit.Op == ir.OpSelect && limit.Args[2].Is(0) {
		limit = limit.Args[1]
	}
	// side returns the sign of the difference of some arguments away from the edges, or 0.
	side := func(v *ir.Value) int64 {
		step, start, moves := polys.Of(v.Args[0]).Sub(polys.Of(v.Args[1])).SmallStep(root, 1)
		if !moves || !analysis.Affine(polys.Of(v.Args[0])) {
			return 0
		}
		end, fixed := start.Add(polys.Of(limit).Mul(analysis.Constant(step))).Const()
		if fixed && isEdge(end) {
			return -step
		}
		near, index := start.Split()
		if isEdge(near) && len(index) == 1 && index[0].Coef == step && isPosition(f, polys, index[0].Factors) {
			return step
		}
		return 0
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Block != root.Body || !v.Op.OneOf(ir.OpEq, ir.OpLt, ir.OpMin, ir.OpMax) || v.Args[0].Kind() != ir.I64 {
			return nil
		}
		sign, lo, hi := side(v), r.Of(v.Args[0]), r.Of(v.Args[1])
		if sign == 0 {
			return nil
		} else if sign > 0 {
			lo, hi = hi, lo
		}
		r.Note("the plain loop does the iterations at either end that differ")
		gap := r.Op(ir.OpSub, hi, lo)
		if v.Op == ir.OpEq || v.Op == ir.OpLt && sign < 0 {
			gap = r.OpImm(ir.OpSub, gap, 1)
		}
		// Bounding both sides keeps their difference from wrapping.
		r.AssumeNonNegative(gap)
		r.AssumeNonNegative(r.OpImm(ir.OpAdd, lo, 1<<61))
		switch v.Op {
		case ir.OpMin:
			return lo
		case ir.OpMax:
			return hi
		case ir.OpLt:
			if sign < 0 {
				return r.True()
			}
		}
		return r.False()
	})
}

// isPosition reports whether a product is one variable by which the outermost
// loop indexes upward, so that it is near zero only at the start.
func isPosition(f *ir.Func, polys analysis.Polys, factors []*ir.Value) bool {
	return len(factors) == 1 && f.Root().Body.Any(func(v *ir.Value) bool {
		if v.Op != ir.OpInRange {
			return false
		}
		// The index of a row's start may be added to it.
		moves := analysis.Factor(factors[0]).Add(analysis.Factor(f.Root().Counter()))
		rest := polys.Of(v.Args[0]).Sub(moves)
		return rest.Outside(f.Root()) && !slices.Contains(rest.Factors(), factors[0])
	})
}
