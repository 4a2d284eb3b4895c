// Package threads parallelises the outermost loop of a nest over ranges of its iterations.
//
// The guard proves that the loop carries no dependence through memory. What it carries in variables
// is privatised: a range starts a reduction from its identity, recomputes a first-order recurrence
// from the iteration before, and takes its inductions in closed form. Merging the ranges' states in
// order gives the state of the plain loop, but for the rounding of floats. Scans are refused.
//
// A loop that can end early gets a lookahead, a slice of it with no stores that finds the exit first,
// so no range stores speculatively.
package threads

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/cost"
	"github.com/kerngen/kerngen/internal/nest/guard"
	"github.com/kerngen/kerngen/internal/nest/regroup"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/plan"
)

// Split returns how to share out the iterations of a nest whose stores are in the order of the source.
func Split(f *ir.Func, site *form.Site, options plan.Options) *form.Split {
	erased, originals := depend.Erase(f)
	state := NewState(erased, site, options)
	state.takeSnapshot()
	split := &form.Split{Start: state.start(), Merge: state.merge(), State: state.inputs, Regroups: state.regroups()}
	split.Sums = state.sumsAtRisk()

	root := f.Root()
	g := guard.New(f, site, options, depend.Schedule{root: ir.Parallel})
	g.Count = g.Limit()
	each := cost.Iteration(g.Rewriter, root)
	if slices.ContainsFunc(root.Body.Loops(), func(loop *ir.Value) bool { return !analysis.Rectangular(loop) }) {
		each = g.OpImm(ir.OpMul, each, analysis.OpenTrips)
	}
	each = g.OpImm(ir.OpMin, each, math.MaxUint32)
	total := g.Op(ir.OpMul, g.OpImm(ir.OpMin, g.Count, math.MaxInt32), each)
	g.StopForGood(g.Op(ir.OpLt, total, g.Input(ir.Scalar(ir.I64))))
	g.Shorten(root, g.Int(guard.MaxWholeCount))
	regroup.RequireRisingSums(g, analysis.ClassifyNest(root, f.Users()))
	RequireIndependent(g, state.Rereads() || split.Sums != nil)
	results := []*ir.Value{g.Count, each}
	for _, load := range state.snapshot {
		results = append(results, g.Of(originals[load]))
	}
	split.Guard, split.Guards = ir.MustVerify(g.Return(results...), "building the guard"), g.Checks

	split.Body = opt.Rewrite(erased, func(_ *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op == ir.OpAssume || v.Op == ir.OpStop && v.Block.Depth == 0 {
			return opt.Dropped
		}
		return nil
	})
	if analysis.Stops(split.Body.Root()) {
		split.Lookahead = state.lookahead()
	}
	return split
}

// RequireIndependent finishes a guard for threads. They may read again what an earlier iteration has read.
func RequireIndependent(g *guard.Guard, rereads bool) {
	for _, loop := range g.Root().Body.Loops() {
		if full, _ := analysis.FullLimit(loop); full == loop.Limit() && analysis.Bounded(loop.Counter()) {
			g.RequireBetween(g.Of(full), 1, guard.MaxCount)
		} else if analysis.Bounded(loop.Counter()) {
			g.RequireBetween(g.CappedLimit(loop), 1, ir.MaxTrips) // all that the guard allows for
		}
	}
	g.RequireAssumptions()
	edges := depend.Of(g.Func, g.Offsets)
	for i, e := range edges {
		edges[i].Unchanged = e.Unchanged || rereads && e.Store.Ptr != e.Other.Ptr
	}
	g.RequireLegal(edges)
	g.Finish(1)
}
