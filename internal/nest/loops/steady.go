package loops

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// The passes in this file specialise the outermost loop for its steady state.
// The guard leaves the first and last iterations, which differ, to the plain loop.

// maxEdge is how many iterations at either end of a loop may differ.
const maxEdge = 8

const untilSettled = "the plain loop runs until a flag or an index has its lasting value"

// TrimEdges settles the comparisons of the index that come out the same way but
// for the first or last few iterations, as in i > 0 or min(i+1, n-1).
func TrimEdges(f *ir.Func) *ir.Func {
	polys, root := analysis.Polys{}, f.Root()
	// side returns the sign of the difference of some arguments away from the edges, or 0.
	side := func(v *ir.Value) int64 {
		stride, start, linear := polys.Of(v.Args[0]).Sub(polys.Of(v.Args[1])).Stride(root)
		step, fixed := stride.Const()
		if !linear || !fixed || step != 1 && step != -1 {
			return 0
		}
		if end, ends := start.Add(polys.Of(root.Limit()).Mul(stride)).Const(); ends && -maxEdge <= end && end <= maxEdge {
			return -step
		}
		if near, index := start.Split(); -maxEdge <= near && near <= maxEdge && len(index) == 1 && index[0].Coef == step && isPosition(f, polys, index[0].Factors) {
			return step
		}
		return 0
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Block != root.Body || !slices.Contains([]ir.Op{ir.OpEq, ir.OpLt, ir.OpMin, ir.OpMax}, v.Op) || v.Args[0].Kind() != ir.I64 {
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
	return len(factors) == 1 && f.Root().Body.Find(func(v *ir.Value) bool {
		if v.Op != ir.OpInRange {
			return false
		}
		_, rest := polys.Of(v.Args[0]).Split()
		return len(rest.Sub(analysis.Factor(factors[0])).Sub(analysis.Factor(f.Root().Counter()))) == 0
	}) != nil
}

// SettleFlags settles what other carried values ask about whether the loop has
// got going: a flag that changes once, or an index that is negative until it is set.
func SettleFlags(f *ir.Func) *ir.Func {
	polys, root := analysis.Polys{}, f.Root()
	if !slices.ContainsFunc(analysis.Classify(root), func(each *analysis.Carried) bool { return each.Class == analysis.Serial }) {
		return f
	}
	// lasts reports whether a flag keeps a value once it has it.
	lasts := func(flag *ir.Value, value int64) bool {
		r := opt.NewRewriter(f)
		r.CopyPrelude(f)
		with := map[*ir.Value]*ir.Value{}
		for _, v := range slices.Concat(root.Body.Params, root.Body.Values) {
			if !v.Op.Lanewise() && v.Kind() != ir.Void {
				with[v] = r.Input(v.Type)
			}
		}
		with[flag] = r.Const(flag.Type, value)
		return r.Substitute(flag.Next(), root, with).Is(value)
	}
	settled, positions := map[*ir.Value]int64{}, map[*ir.Value]*ir.Value{}
	for _, p := range root.Body.Params[1:] {
		depends := analysis.Dependents(root, p)
		read := slices.ContainsFunc(root.Body.Params, func(other *ir.Value) bool { return other != p && depends[other.Next()] })
		for value := range int64(2) {
			if p.Kind() == ir.Bool && read && lasts(p, value) {
				settled[p] = value
			}
		}
		if next := p.Next(); p.Kind() == ir.I64 && next.Op == ir.OpSelect && slices.Contains(next.Args[1:], p) {
			if taken := next.Args[3-slices.Index(next.Args, p)]; analysis.Affine(polys.Of(taken)) {
				positions[p] = taken
			}
		}
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v == root {
			at := map[*ir.Value]func(*ir.Value) *ir.Value{}
			for _, p := range root.Body.Params {
				if value, ok := settled[p]; ok {
					at[p] = func(*ir.Value) *ir.Value { return r.Const(p.Type, value) }
					r.Note(untilSettled)
					r.Effect(ir.OpStop, r.Op(ir.OpXor, r.Of(p.Init()), at[p](nil)))
				}
			}
			return replaceParams(r, root, at)
		}
		if v.Op != ir.OpLt && v.Op != ir.OpEq || positions[v.Args[0]] == nil || v.Args[1].Op != ir.OpConst || v.Args[1].Imm > 0 || v.Op == ir.OpEq && v.Args[1].Imm == 0 {
			return nil
		}
		r.Note(untilSettled)
		r.AssumeNonNegative(r.Of(v.Args[0].Init()))
		r.AssumeNonNegative(polys.Of(positions[v.Args[0]]).Build(r, r.Of))
		return r.False()
	})
}
