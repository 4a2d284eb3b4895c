package lanes

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/cost"
	"github.com/kerngen/kerngen/internal/nest/guard"
	"github.com/kerngen/kerngen/internal/nest/outline"
	"github.com/kerngen/kerngen/internal/nest/regroup"
)

// driver builds the Go that checks a nest and calls its body.
type driver struct {
	*guard.Guard
	plain cost.Plain
}

// build makes the driver and body of one schedule, or refuses it.
func (g driver) build() *form.Nest {
	root := g.Root()
	nest := &form.Nest{Site: g.Site, Notes: slices.Clone(g.Notes), MinLen: g.minLen(), Exclusive: g.Options.Exclusive}
	nest.Pauses, nest.Interchanged = root.Body.Has(ir.OpPause), depend.Moved(root)
	nest.Lead, nest.WatchesRows = g.lead(nest.MinLen), nest.Pauses && g.watchesRows()
	most := g.Input(ir.Scalar(ir.I64))
	most.Data = []int64{0, math.MaxInt64}
	limit := g.Op(ir.OpMin, g.Limit(), g.OpImm(ir.OpShr, most, root.Body.Grain))
	g.Count = limit
	g.leaveShortCalls(limit, most, nest.MinLen)

	tiles := g.findTiles()
	g.boundWork(tiles)
	g.RequireAssumptions()
	var safeSums []int64
	if g.Roles[root] == ir.Vectorised {
		safeSums = regroup.RequireRisingSums(g.Guard, analysis.Classify(root))
	}
	// The first test has seen to the count of a flat loop, unless a check has cut it since.
	g.StopIfFailed(g.shortest(nest)*ir.Truth(g.Count != limit || root.Body.Has(ir.OpLoop)), 0)
	g.checkOverlaps(nest)
	least := g.shortest(nest)

	var results []*ir.Value
	var bypass *ir.Value
	if tiles != nil {
		results = tiles.call(nest)
	} else {
		results, bypass = g.call(nest, limit, least)
	}
	nest.Body = ir.MustVerify(regroup.ProtectLanes(nest.Body, safeSums, g.Options), "outlining")
	outputs, asked := g.Outputs(results), g.Count
	if root.Body.Independent {
		limit, asked = outputs[0], outputs[0] // the source's outermost loop is done whole
	}
	counts := []*ir.Value{g.OpImm(ir.OpMul, limit, 1<<root.Body.Grain), g.OpImm(ir.OpMul, asked, 1<<root.Body.Grain)}
	nest.Ranged, nest.Guards = g.Return(append(counts, outputs...)...), g.Checks
	nest.Driver = specialise(ir.MustVerify(nest.Ranged, "building the guard"), limit, nil, nil)
	isConstant := func(count *ir.Value) bool { return count.Op == ir.OpConst }
	if tiles == nil && !limit.Is(ir.I64.Greatest()) && !slices.ContainsFunc(g.Counts, isConstant) {
		nest.Once = assumeModest(specialise(nest.Ranged, limit, g.Counts, bypass))
		nest.Finishes = root.Body.Complete && root.Body.Grain == 0 && !nest.Pauses && !analysis.Stops(root)
	}
	if g.Roles.Uses(ir.Skewed) {
		nest.Notes = append(nest.Notes, "rows skewed into a wavefront")
	}
	if slices.ContainsFunc(root.Body.Loops(), g.Roles.Distributed) {
		nest.Notes = append(nest.Notes, "a loop distributed over those in it")
	}
	if nest.Interchanged {
		nest.Notes = append(nest.Notes, "loops interchanged")
	}
	return nest
}

// shortest returns the fewest iterations that a call may be asked for.
func (g driver) shortest(nest *form.Nest) int64 {
	return max(min(int64(nest.MinLen), g.Ranges.Of(g.Count).Hi), 1)
}

// checkOverlaps has a Stop of its own, since arrays that overlap go on doing so.
func (g driver) checkOverlaps(nest *form.Nest) {
	before := g.Count
	g.RequireLegal(depend.Of(g.Func, g.Offsets))
	if g.mayDecline() && !g.Options.ShapesVectors() && g.AlwaysMeets(before) {
		diag.Refuse(g.Root().Pos,
			"iterations that would run together use the same elements, or ones that lie among them")
	}
	if g.Stutters && !g.Root().Body.Has(ir.OpLoop) && g.mayDecline() {
		// Runs that an overlap keeps cutting short each cost a call, and a whole guard.
		long := g.Op(ir.OpLe, g.Int(int64(3*nest.MinLen)), g.Count)
		g.Require(g.Op(ir.OpOr, g.Op(ir.OpEq, g.Count, before), long))
	}
	g.StopIfFailed(g.shortest(nest)*ir.Truth(g.Count != before), ir.Lasting)
}

// call runs the body once, for at least some of the iterations that are left. It
// returns the outermost loop's results, and when its stores bypass the cache, or nil.
func (g driver) call(nest *form.Nest, left *ir.Value, least int64) (results []*ir.Value, bypass *ir.Value) {
	o, root := outline.New(g.Guard), g.Root()
	count := o.Pass(g.Count, "count")
	if g.Apart != nil {
		o.Ahead = func() { o.Effect(ir.OpApart, o.Pass(g.Apart, "apart")) }
	} else if bypass = g.outgrowsCache(left); bypass != nil {
		o.Ahead = func() { o.Effect(ir.OpBypass, o.Pass(bypass, "uncached")) }
	}
	o.Limits[root] = count
	if count.Op == ir.OpInput {
		count.Data = []int64{least, min(g.Ranges.Of(g.Count).Hi, ir.MaxTrips)}
	}
	results = o.Call(nest)
	if !nest.Pauses && !analysis.Stops(root) {
		results[0] = g.Count
	}
	return results, bypass
}

// boundWork keeps each call within cost.CallBudget, and every count within MaxTrips.
func (g driver) boundWork(tiles *tiling) {
	root := g.Root()
	for _, loop := range root.Body.Loops() {
		switch {
		case loop.Body.Triangular && loop.Limit().Block.Depth > 0:
			g.Trips(loop) // which bounds it
		case tiles != nil && loop == tiles.columns:
			g.RequireRuns(loop, guard.MaxCount)
		case loop.Limit().Block.Depth == 0:
			g.RequireRuns(loop, ir.MaxTrips)
		}
	}
	if tiles != nil {
		g.Shorten(root, g.Int(guard.MaxWholeCount))
		tiles.size()
		return
	}
	g.SetCount(g.chunk(g.Count, cost.WithTriangles(g.Rewriter, root, g.Trips), g.Roles[root] == ir.Vectorised))
}

// chunk returns how many of count iterations one call may take. Cutting at a
// round number keeps vectors whole and aligned.
func (g driver) chunk(count, each *ir.Value, lanes bool) *ir.Value {
	// A vector takes as long for one iteration as for all its lanes.
	least, units := int64(1), []int64{12}
	if lanes {
		least, units = 8, []int64{8, 192}
	}
	most := func() *ir.Value {
		n := g.OpImm(ir.OpMin, g.Op(ir.OpDiv, g.Int(cost.CallBudget), each), ir.MaxTrips)
		for _, unit := range units {
			n = g.Op(ir.OpSelect, g.OpImm(ir.OpLt, n, unit), n, g.Op(ir.OpSub, n, g.OpImm(ir.OpRem, n, unit)))
		}
		return n
	}
	g.RequireBetween(each, 0, cost.CallBudget/least)
	if each.Op == ir.OpConst {
		return g.Op(ir.OpMin, count, most())
	}
	count = g.OpImm(ir.OpMin, count, ir.MaxTrips)
	return g.IfValue(g.Op(ir.OpLt, g.Int(cost.CallBudget), g.Op(ir.OpMul, count, each)), count, most)
}
