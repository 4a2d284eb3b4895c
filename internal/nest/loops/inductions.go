// Package loops puts loops into counted form and takes bounds checks out of them.
//
// Induction variable substitution rewrites each carried value with an invariant step as a function
// of the loop's counter. Exit tests on such values then become trip counts (FindLimits). Indices that
// are nearly affine, such as quotients, ring indices and 32-bit sums, are made so under conditions.
// The outermost loop is specialised for its steady state; this is loop peeling, with the plain Go loop
// running the peeled iterations. Bounds-check elimination comes last: an affine check becomes an
// OpAssume for the guard to prove, and others are tested at both ends ahead of their loop, or stay.
//
// A pass leaves each condition that it relies on in the IR, as an OpAssume or an OpStop. The plain
// loop repeats an iteration that stops, so no Stop may follow a store in it: CheckStops enforces that.
package loops

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// FindInductions replaces each carried value that changes by a fixed step, or
// not at all, with a function of its loop's counter.
func FindInductions(f *ir.Func) *ir.Func {
	polys := analysis.Polys{}
	return opt.Rewrite(f, func(r *opt.Rewriter, loop *ir.Value) *ir.Value {
		if loop.Op != ir.OpLoop {
			return nil
		}
		at := closedForms{}
		for _, p := range loop.Body.Params[1:] {
			init, step := r.Of(p.Init()), polys.Of(p.Next()).Sub(analysis.Factor(p))
			switch {
			case p.Next() == p || p.Next() == p.Init():
				at[p] = func(*ir.Value) *ir.Value { return init }
			case p.Kind().IsInt() && step.Outside(loop):
				by := r.Convert(p.Kind(), step.Build(r, r.Of))
				at[p] = func(counter *ir.Value) *ir.Value {
					return r.Op(ir.OpAdd, init, r.Op(ir.OpMul, r.Convert(p.Kind(), counter), by))
				}
			}
		}
		return replaceParams(r, loop, at)
	})
}

// closedForms gives some params of a loop as functions of its counter.
type closedForms map[*ir.Value]func(counter *ir.Value) *ir.Value

// replaceParams copies a loop, with some of its params in closed form.
func replaceParams(r *opt.Rewriter, loop *ir.Value, at closedForms) *ir.Value {
	copied := r.Reopen(loop)
	for _, p := range loop.Body.Params {
		if at[p] != nil {
			r.Set(p, at[p](copied.Counter()))
		}
	}
	results := r.Close(r.CopyBlock(loop.Body)...)
	for i, p := range loop.Body.Params {
		if at[p] != nil {
			results[i] = at[p](results[0])
		}
	}
	return r.SetResults(loop, results)
}

// CancelTerms lifts out of a loop the sums from which its counter cancels, such
// as the length of a[i*n : (i+1)*n].
func CancelTerms(f *ir.Func) *ir.Func {
	polys := analysis.Polys{}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		isSum := v.Kind() == ir.I64 && v.Op.OneOf(ir.OpAdd, ir.OpSub)
		if !isSum || v.Block.Depth == 0 || !polys.Of(v).Outside(v.Block.Owner) {
			return nil
		}
		return polys.Of(v).Build(r, r.Of)
	})
}

// FollowCounter replaces a carried index that the iteration before set from its
// counter, as in j, i = i, i+1. Where the first value is another, the guard fails
// and the plain loop does one iteration. An index that is handed on from such a one follows in turn.
func FollowCounter(f *ir.Func) *ir.Func {
	for range maxEdge {
		before := len(f.Root().Body.Params)
		if f = followCounterOnce(f); !f.Body.Has(ir.OpLoop) || len(f.Root().Body.Params) == before {
			break
		}
	}
	return f
}

func followCounterOnce(f *ir.Func) *ir.Func {
	polys, users, root := analysis.Polys{}, f.Users(), f.Root()
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v != root {
			return nil
		}
		at := closedForms{}
		for _, p := range root.Body.Params[1:] {
			stride, start, linear := polys.Of(p.Next()).Stride(root)
			if linear && len(stride) > 0 && p.Kind().IsInt() && len(users[p.ID]) > 0 {
				at[p] = func(counter *ir.Value) *ir.Value {
					steps := r.Op(ir.OpMul, r.OpImm(ir.OpSub, counter, 1), stride.Build(r, r.Of))
					return r.Convert(p.Kind(), r.Op(ir.OpAdd, start.Build(r, r.Of), steps))
				}
				r.StopUnless(r.Op(ir.OpEq, r.Of(p.Init()), at[p](r.Int(0))))
			}
		}
		return replaceParams(r, root, at)
	})
}
