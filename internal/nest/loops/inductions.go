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
		at := map[*ir.Value]func(counter *ir.Value) *ir.Value{}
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

// replaceParams copies a loop, with some of its params as functions of its counter.
func replaceParams(r *opt.Rewriter, loop *ir.Value, at map[*ir.Value]func(counter *ir.Value) *ir.Value) *ir.Value {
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
		if v.Kind() != ir.I64 || v.Op != ir.OpSub && v.Op != ir.OpAdd || v.Block.Depth == 0 || !polys.Of(v).Outside(v.Block.Owner) {
			return nil
		}
		return polys.Of(v).Build(r, r.Of)
	})
}

// FollowCounter replaces a carried index that the iteration before set from its
// counter, as in j, i = i, i+1. Where the first value is another, the guard fails
// and the plain loop does one iteration.
func FollowCounter(f *ir.Func) *ir.Func {
	polys, users, root := analysis.Polys{}, f.Users(), f.Root()
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v != root {
			return nil
		}
		at := map[*ir.Value]func(counter *ir.Value) *ir.Value{}
		for _, p := range root.Body.Params[1:] {
			if stride, start, linear := polys.Of(p.Next()).Stride(root); linear && len(stride) > 0 && p.Kind().IsInt() && len(users[p.ID]) > 0 {
				at[p] = func(counter *ir.Value) *ir.Value {
					steps := r.Op(ir.OpMul, r.OpImm(ir.OpSub, counter, 1), stride.Build(r, r.Of))
					return r.Convert(p.Kind(), r.Op(ir.OpAdd, start.Build(r, r.Of), steps))
				}
				r.Effect(ir.OpStop, r.Op(ir.OpNot, r.Op(ir.OpEq, r.Of(p.Init()), at[p](r.Int(0)))))
			}
		}
		return replaceParams(r, root, at)
	})
}

// SubtractSides makes a loop's condition compare with zero where both its sides
// move, as in i < j. Both must start far from where they would wrap.
func SubtractSides(f *ir.Func) *ir.Func {
	polys, compares := analysis.Polys{}, map[*ir.Value]bool{}
	for v := range f.Body.All() {
		if v.Op == ir.OpBreak {
			for _, term := range analysis.Conjuncts(v.Args[0], true) {
				compares[term.Cond] = term.Cond.Op == ir.OpLt && term.Cond.Block == v.Block && term.Cond.Args[0].Kind() == ir.I64
			}
		}
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if !compares[v] {
			return nil
		}
		var starts []analysis.Poly
		for _, side := range v.Args {
			stride, start, linear := polys.Of(side).Stride(v.Block.Owner)
			if step, fixed := stride.Const(); !linear || !fixed || step == 0 || step < -analysis.MaxFixedStride || step > analysis.MaxFixedStride {
				return nil
			}
			starts = append(starts, start)
		}
		for _, start := range starts {
			r.Effect(ir.OpStop, r.Op(ir.OpNot, r.Op(ir.OpInRange, r.OpImm(ir.OpAdd, start.Build(r, r.Of), 1<<60), r.Int(1<<61))))
		}
		return r.OpImm(ir.OpLt, r.Op(ir.OpSub, r.OfAll(v.Args)...), 0)
	})
}
