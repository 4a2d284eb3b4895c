package nest

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// These passes change the order of iterations. The result is right only if each
// loop that they move outward or join is independent of its other iterations,
// so they mark it Vectorised, which has that checked like any other schedule.

// plain reports whether a loop is rectangular and carries nothing.
func plain(loop *ir.Value) bool { return len(loop.Body.Params) == 1 && analysis.Rectangular(loop) }

// accumulatingChild returns the one loop inside outer, if every iteration of
// outer has it update the same cells.
func accumulatingChild(outer *ir.Value, polys analysis.Polys) *ir.Value {
	loops := outer.Body.Each(ir.OpLoop)
	// Only the outermost mark on a path is checked, so no loop under one may move.
	for b := outer.Body; b != nil; b = b.Parent {
		if b.Role == ir.Vectorised {
			return nil
		}
	}
	if len(loops) != 1 || !plain(outer) || !plain(loops[0]) || loops[0].Body.Has(ir.OpLoop) && loops[0].Body.Role != ir.Vectorised {
		return nil
	}
	inner := loops[0]
	if slices.ContainsFunc(outer.Body.Values, func(v *ir.Value) bool { return v != inner && !movable(v) }) {
		return nil
	}
	sameCells := func(v *ir.Value) bool {
		return v.Op == ir.OpStore && polys.Of(v.Args[1]).All(func(f *ir.Value) bool { return f == inner.Counter() || !f.In(outer) })
	}
	if inner.Body.Find(sameCells) == nil {
		return nil
	}
	return inner
}

func movable(v *ir.Value) bool {
	return v.Pure() && v.Op != ir.OpResult || v.Op == ir.OpAssume || v.Op == ir.OpYield
}

// interchange moves inward one loop whose iterations update the same cells,
// after which promote can keep those cells in registers. It returns nil if
// there is no such loop.
func interchange(f *ir.Func) (swapped *ir.Func, atRoot bool) {
	polys := analysis.Polys{}
	loops := f.Body.Loops()
	i := slices.IndexFunc(loops, func(loop *ir.Value) bool { return accumulatingChild(loop, polys) != nil })
	if i < 0 {
		return nil, false
	}
	outer, inner := loops[i], accumulatingChild(loops[i], polys)
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		switch v {
		case inner:
			r.CopyBlock(inner.Body)
			return opt.Dropped
		case outer:
			lanes := r.OpenLike(inner, r.Of(inner.Limit()), r.OfAll(inner.Args[1:]))
			lanes.Body.Role = ir.Vectorised
			r.OpenLike(outer, r.Of(outer.Limit()), r.OfAll(outer.Args[1:]))
			r.Close(r.CopyBlock(outer.Body)...)
			r.Close(r.OpImm(ir.OpAdd, lanes.Counter(), 1))
			return r.SetResults(outer, []*ir.Value{r.Of(outer.Limit())})
		}
		return nil
	}), outer == f.Root()
}

// join makes one loop of each interchanged loop and its neighbours of the same length.
func join(f *ir.Func) *ir.Func {
	leaders := map[*ir.Value][]*ir.Value{} // the values from the first loop of a run to its last
	absorbed := map[*ir.Value]bool{}
	for _, parent := range f.Body.Loops() {
		values := parent.Body.Values
		for i, first := range values {
			if first.Op != ir.OpLoop || absorbed[first] || !plain(first) {
				continue
			}
			end, wanted := i, first.Body.Role == ir.Vectorised
			for j := i + 1; j < len(values); j++ {
				if v := values[j]; v.Op == ir.OpLoop && plain(v) && v.Limit() == first.Limit() {
					end, wanted = j, wanted || v.Body.Role == ir.Vectorised
				} else if !movable(v) {
					break
				}
			}
			if wanted && end > i {
				leaders[first] = values[i : end+1]
				for _, v := range values[i+1 : end+1] {
					absorbed[v] = true
				}
			}
		}
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if absorbed[v] {
			return r.Of(v)
		}
		if leaders[v] == nil {
			return nil
		}
		joined := r.OpenLike(v, r.Of(v.Limit()), r.OfAll(v.Args[1:]))
		joined.Body.Role = ir.Vectorised
		for _, member := range leaders[v] {
			if member.Op != ir.OpLoop {
				r.Set(member, r.Copy(member))
				continue
			}
			r.Set(member.Counter(), joined.Counter())
			r.CopyBlock(member.Body)
			r.Set(member, opt.Dropped)
		}
		r.Close(r.OpImm(ir.OpAdd, joined.Counter(), 1))
		return opt.Dropped
	})
}
