package nest

import (
	"cmp"
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

func (c *compiler) newGuard(v version, roles schedule) *guard {
	g := &guard{Rewriter: opt.NewRewriter(v.Func), compiler: c, version: v, offsets: newOffsets(v.Func), roles: roles, ranges: analysis.NewRanges()}
	copyPrelude(g.Rewriter, v.Func)
	g.ok, g.signs = g.True(), g.Int(0)
	return g
}

// copyPrelude copies the values that precede the outermost loop.
func copyPrelude(r *opt.Rewriter, f *ir.Func) {
	inRange := map[*ir.Value]*ir.Value{} // by offset, since the guard may read a promoted cell before it has checked it
	for _, before := range f.Body.Values[:slices.Index(f.Body.Values, f.Root())] {
		if before.Op == ir.OpAssume {
			offset := before.Args[0]
			inRange[offset] = r.Op(ir.OpAnd, cmp.Or(inRange[offset], r.True()), r.Op(ir.OpInRange, r.OfAll(before.Args)...))
		}
		if !before.HasEffect() {
			like := *before
			like.Args, like.ReadOnly, like.Kept = r.OfAll(before.Args), before.Op == ir.OpLoad, false
			if before.Op == ir.OpLoad && !before.ReadOnly && inRange[before.Args[1]] != nil {
				like.Args[2] = r.Op(ir.OpAnd, like.Args[2], inRange[before.Args[1]])
			}
			r.Set(before, r.Make(like))
		}
	}
}

// build makes the driver and body of one schedule, or refuses it.
func (c *compiler) build(v version, roles schedule) *form.Nest {
	g, root := c.newGuard(v, roles), v.Root()
	at := slices.Index(v.Body.Values, root)
	nest := &form.Nest{Site: c.site, Notes: slices.Clone(c.notes), MinLen: c.minLen(v, roles), Pauses: root.Body.Has(ir.OpPause)}
	if nest.Exclusive = c.options.Exclusive; c.site.LooksAhead {
		nest.MinLen = 1
	}
	most := g.Input(ir.Scalar(ir.I64))
	most.Data = []int64{0, math.MaxInt64}
	limit := g.Op(ir.OpMin, g.value(g.Polys.Of(root.Limit())), most)
	g.Make(ir.Value{Op: ir.OpStop, Imm: ir.ForGood, Args: []*ir.Value{g.OpImm(ir.OpLt, limit, int64(nest.MinLen))}})

	tiles := g.findTiles()
	g.count = limit
	g.boundWork(tiles)
	g.checkAssumptions()
	g.checkDependences()
	var safeSums []int64
	if roles[root] == ir.Vectorised {
		safeSums = g.requireRisingSums(analysis.Classify(root))
	}
	g.require(g.Op(ir.OpLe, g.Int(0), g.signs))
	least := max(min(int64(nest.MinLen), g.ranges.Of(g.count).Hi), 1)
	if g.count != limit {
		g.require(g.Op(ir.OpLe, g.Int(least), g.count))
	}
	if g.ok.Is(0) {
		diag.Refuse(root.Pos, "the loop's accesses always overlap or go out of range")
	}
	g.Effect(ir.OpStop, g.Op(ir.OpNot, g.ok))

	o := newOutliner(g)
	var results []*ir.Value
	var bypass *ir.Value
	if tiles != nil {
		results = tiles.call(o, nest)
	} else {
		count := o.pass(g.count, "count")
		o.gathers = true
		if bypass = g.outgrowsCache(limit); bypass != nil {
			o.ahead = func() { o.Effect(ir.OpBypass, o.pass(bypass, "uncached")) }
		}
		if o.limits[root] = count; count.Op == ir.OpInput {
			count.Data = []int64{least, min(g.ranges.Of(g.count).Hi, ir.MaxTrips)}
		}
		if results = o.call(nest); !nest.Pauses && !stops(root) {
			results[0] = g.count
		}
	}
	nest.Body = c.cureLanes(nest.Body, safeSums)
	g.SetResults(root, results)
	for _, after := range v.Body.Values[at+1 : len(v.Body.Values)-1] {
		if after.Pure() {
			g.Visit(after)
		}
	}
	outputs := g.OfAll(v.Body.Last().Args)
	asked := g.count
	if v.whole {
		limit, asked = outputs[0], outputs[0]
	}
	nest.Ranged, nest.Guards = g.Return(append([]*ir.Value{limit, asked}, outputs...)...), g.checks
	nest.Driver = specialise(nest.Ranged, nil, nil)
	if tiles == nil && !limit.Is(ir.I64.Greatest()) && !slices.ContainsFunc(g.counts, func(count *ir.Value) bool { return count.Op == ir.OpConst }) {
		nest.Once = specialise(nest.Ranged, g.counts, bypass)
	}
	if nest.Interchanged = v.reordered; v.reordered {
		nest.Notes = append(nest.Notes, "loops interchanged")
	}
	return nest
}

// minLen returns the count from which a call pays for itself. The cost of an
// iteration is a guess at the plain loop's, in operations.
func (c *compiler) minLen(v version, roles schedule) int {
	root := v.Root()
	// The plain loop would call package math, whose bits differ between machines.
	if roles[root] != ir.Vectorised || c.options.Reproducible && c.site.Approximates {
		return 1
	}
	if root.Body.Has(ir.OpLoop) {
		return 2
	}
	cost, least, polys := 1, 4, analysis.Polys{}
	for _, u := range root.Body.Values {
		if u.Op != ir.OpAssume && (!u.Kind().IsInt() || u.Op != ir.OpAdd && u.Op != ir.OpMul && u.Op != ir.OpConvert) {
			cost++
		}
		if isAccess(u) {
			// Interleaved fields need a whole register of each.
			stride, _, _ := polys.Of(u.Args[1]).Stride(root)
			if step, ok := stride.Const(); ok && max(step, -step) > int64(accessKind(u).Size()) {
				least = max(least, 32/accessKind(u).Size())
			}
		}
	}
	if cost > heavyLoop {
		return least
	}
	most := 8
	// A plain reduction overlaps with the code around it, which a vector's final fold does not.
	if len(root.Body.Params) > 1 && cost <= 6 || slices.ContainsFunc(analysis.Classify(root), func(c *analysis.Carried) bool { return c.Class != analysis.Reduction }) {
		most = 16
	}
	return max(min((callCost+carriedCost*(len(root.Body.Params)-1))/cost, most), least)
}

// What a call costs, and each carried value in it, in operations of the plain loop.
const (
	callCost    = 80
	carriedCost = 40
	heavyLoop   = 32
)

// boundWork keeps each call within callBudget, and every count within MaxTrips.
func (g *guard) boundWork(tiles *tiling) {
	root := g.Root()
	for _, loop := range root.Body.Loops() {
		switch {
		case tiles != nil && loop == tiles.columns:
			g.requireBetween(g.Of(loop.Limit()), 1, maxCount)
		case loop.Limit().Block.Depth == 0:
			g.requireBetween(g.Of(loop.Limit()), 1, ir.MaxTrips)
		}
	}
	if tiles != nil {
		g.shorten(root, g.Int(maxWholeCount))
		tiles.size()
		return
	}
	g.setCount(g.chunk(g.count, work(g.Rewriter, root), g.roles[root] == ir.Vectorised))
}

// chunk returns how many of count iterations one call may take. Cutting at a
// round number keeps vectors whole and aligned.
func (g *guard) chunk(count, each *ir.Value, lanes bool) *ir.Value {
	// A vector takes as long for one iteration as for all its lanes.
	least, units := int64(1), []int64{12}
	if lanes {
		least, units = 8, []int64{8, 192}
	}
	most := func() *ir.Value {
		n := g.OpImm(ir.OpMin, g.Op(ir.OpDiv, g.Int(callBudget), each), ir.MaxTrips)
		for _, unit := range units {
			n = g.Op(ir.OpSelect, g.OpImm(ir.OpLt, n, unit), n, g.Op(ir.OpSub, n, g.OpImm(ir.OpRem, n, unit)))
		}
		return n
	}
	g.requireBetween(each, 0, callBudget/least)
	if each.Op == ir.OpConst {
		return g.Op(ir.OpMin, count, most())
	}
	count = g.OpImm(ir.OpMin, count, ir.MaxTrips)
	return g.If(g.Op(ir.OpLt, g.Int(callBudget), g.Op(ir.OpMul, count, each)), []*ir.Value{count}, func() []*ir.Value {
		return []*ir.Value{most()}
	})[0]
}
