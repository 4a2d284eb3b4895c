package memory

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// These passes change the order of iterations, so they require each loop that they move outward
// or fuse to be Independent. Every schedule gives such a loop a role, which has that checked.

// accumulatingChild returns the one loop inside outer, if every iteration of
// outer has it update the same cells.
func accumulatingChild(outer *ir.Value, polys analysis.Polys) *ir.Value {
	loops := outer.Body.Each(ir.OpLoop)
	// Only the outermost mark on a path is checked, so no loop under one may move.
	for b := outer.Body; b != nil; b = b.Parent {
		if b.Independent {
			return nil
		}
	}
	if len(loops) != 1 || !analysis.Stateless(outer) || !analysis.Stateless(loops[0]) || loops[0].Body.Has(ir.OpLoop) && !loops[0].Body.Independent {
		return nil
	}
	inner := loops[0]
	if slices.ContainsFunc(outer.Body.Values, func(v *ir.Value) bool { return v != inner && !Movable(v) }) {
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

func Movable(v *ir.Value) bool {
	return v.Pure() && v.Op != ir.OpResult || v.Op == ir.OpAssume || depend.IsFact(v) || v.Op == ir.OpYield
}

// Interchange moves inward one loop whose iterations update the same cells,
// after which promote can keep those cells in registers. It returns nil if
// there is no such loop.
func Interchange(f *ir.Func) *ir.Func {
	polys := analysis.Polys{}
	loops := f.Body.Loops()
	i := slices.IndexFunc(loops, func(loop *ir.Value) bool { return accumulatingChild(loop, polys) != nil })
	if i < 0 {
		return nil
	}
	outer, inner := loops[i], accumulatingChild(loops[i], polys)
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		switch v {
		case inner:
			r.CopyBlock(inner.Body)
			return opt.Dropped
		case outer:
			lanes := r.Reopen(inner)
			lanes.Body.Independent = true
			r.Reopen(outer)
			r.Close(r.CopyBlock(outer.Body)...)
			r.Close(r.OpImm(ir.OpAdd, lanes.Counter(), 1))
			return r.SetResults(outer, []*ir.Value{r.Of(outer.Limit())})
		}
		return nil
	})
}

// FuseLoops makes one loop of each interchanged loop and its neighbours of the same length.
func FuseLoops(f *ir.Func) *ir.Func {
	leaders := map[*ir.Value][]*ir.Value{} // the values from the first loop of a run to its last
	absorbed := map[*ir.Value]bool{}
	for _, parent := range f.Body.Loops() {
		values := parent.Body.Values
		for i, first := range values {
			if first.Op != ir.OpLoop || absorbed[first] || !analysis.Stateless(first) {
				continue
			}
			end, wanted := i, first.Body.Independent
			for j := i + 1; j < len(values); j++ {
				if v := values[j]; v.Op == ir.OpLoop && analysis.Stateless(v) && v.Limit() == first.Limit() {
					end, wanted = j, wanted || v.Body.Independent
				} else if !Movable(v) {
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
		joined := r.Reopen(v)
		joined.Body.Independent = true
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
