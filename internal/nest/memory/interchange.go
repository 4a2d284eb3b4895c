package memory

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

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
	if len(loops) != 1 || !isStateless(outer) {
		return nil
	}
	inner := loops[0]
	innermost := !inner.Body.Has(ir.OpLoop) || inner.Body.Independent // or it was, before it moved outward
	if !innermost || !isStateless(inner) || inner.Limit().In(outer) || !PerfectlyNested(outer, inner) {
		return nil
	}
	sameEachTime := func(f *ir.Value) bool { return f == inner.Counter() || !f.In(outer) }
	sameCells := func(v *ir.Value) bool { return v.Op == ir.OpStore && polys.Of(v.Args[1]).All(sameEachTime) }
	if !inner.Body.Any(sameCells) {
		return nil
	}
	return inner
}

// PerfectlyNested reports whether all that outer does beside inner can be moved into it.
func PerfectlyNested(outer, inner *ir.Value) bool {
	return !slices.ContainsFunc(outer.Body.Values, func(v *ir.Value) bool { return v != inner && !movable(v) })
}

// movable reports whether v may be computed in another loop, more or less often.
func movable(v *ir.Value) bool {
	return v.Pure() && v.Op != ir.OpResult || v.Op == ir.OpAssume || depend.IsFact(v) || v.Op == ir.OpYield
}

// Interchange moves inward one loop whose iterations update the same cells,
// after which Promote can keep those cells in registers. It returns nil if there is no such loop.
// The loop that moves outward must be Independent, which the guard checks under every schedule.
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
		if v.Op == ir.OpLoad && v.In(outer) && outer.Body.Triangular && int(v.CheckedAt) == outer.Body.Depth {
			load := *v
			load.Args, load.CheckedAt = r.OfAll(v.Args), v.CheckedAt+1 // the loop that it cannot leave moves inward
			return r.Make(load)
		}
		return nil
	})
}

// isStateless reports whether a loop is counted and carries nothing.
func isStateless(loop *ir.Value) bool { return len(loop.Body.Params) == 1 && analysis.Counted(loop) }
