package nest

import (
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/loops"
	"github.com/kerngen/kerngen/internal/nest/memory"
	"github.com/kerngen/kerngen/internal/nest/regroup"
	"github.com/kerngen/kerngen/internal/nest/values"
	"github.com/kerngen/kerngen/internal/plan"
)

// passOrder says which passes must not run before which others, and why. Every run is held to it.
var passOrder = []struct{ first, then, why string }{
	{"findInductions", "findLimits", "only a condition on the counter becomes a limit"},
	{"findInductions", "checkBases", "a slice that a loop consumes keeps its base"},
	{"checkBases", "build", "which arrays are stored to is told from the bases"},
	{"build", "markReadOnly", "the graph must see each load where the source makes it"},
	{"cancelTerms", "findLimits", "a limit must be computed outside its loop"},
	{"subtractSides", "findLimits", "one side of a counted condition must be fixed"},
	{"followCounter", "hoistBounds", "only affine checks go to the guard"},
	{"splitQuotients", "hoistBounds", "only affine checks go to the guard"},
	{"unwrapCounters", "hoistBounds", "only affine checks go to the guard"},
	{"unwrapRings", "hoistBounds", "only affine checks go to the guard"},
	{"widenIndices", "hoistBounds", "an index that may wrap is not affine"},
	{"widenIndices", "sinkStores", "it shows that two indices are one"},
	{"settleFlags", "sinkStores", "it shows that two indices are one"},
	{"carryLookups", "simplifyCarried", "a lookup follows a select, which may become a minimum"},
	{"interchange", "promote", "interchange puts a cell's updates in one inner loop"},
	{"sinkStores", "carryStores", "it follows one store to each cell, and the loads in front of it"},
	{"carryStores", "removeDrift", "it follows values, not cells"},
	{"simplifyCarried", "narrow", "a sum's step is narrowed on its own"},
	{"mergeArms", "segmentScans", "it would take the operation out of the select"},
	{"respell", "expandDivisions", "it finds divisions, and knows them by their operator"},
	{"findIdioms", "narrow", "an idiom is known by its wide form"},
	{"carryStores", "groupRunningSums", "a sum that is fed its own results is no scan"},
	{"groupRunningSums", "checkRunningSums", "a scan is known by the form p = op(p, step)"},
	{"contract", "checkRunningSums", "it can make a linear recurrence of a difference"},
	{"findTables", "widenLoads", "neighbours in a small table are not gathered as one"},
	{"capLoops", "checkStops", "it adds a Stop"},
	{"checkRunningSums", "checkStops", "it adds a Stop"},
	{"assumeFixedStops", "checkStops", "a Stop that the guard takes does no harm"},
	{"narrowComplex", "contract", "it looks for products that are not yet contracted"},
}

// compiler runs passes on one site.
type compiler struct {
	site    *form.Site
	options plan.Options
	// triangles says that the guard is to follow the limits of triangular loops. It does so for a bounded length only.
	triangles bool
	steps     map[*ir.Func][]Step // that have led to each function
}

func (c *compiler) promote(f *ir.Func) *ir.Func   { return memory.Promote(f, c.site) }
func (c *compiler) mergeArms(f *ir.Func) *ir.Func { return values.MergeArms(f, c.options.Exact) }

func (c *compiler) findLimits(f *ir.Func) *ir.Func { return loops.FindLimits(f, c.triangles) }

func (c *compiler) carryStores(f *ir.Func) *ir.Func { return memory.CarryStores(f, c.site) }

// removeDrift leaves the sums that it makes in closed form, where they have one.
func (c *compiler) removeDrift(f *ir.Func) *ir.Func {
	if split := loops.RemoveDrift(f); split != f {
		return loops.FindInductions(split)
	}
	return f
}

func (c *compiler) groupRunningSums(f *ir.Func) *ir.Func {
	if c.options.Exact || c.options.Reproducible {
		return f
	}
	return values.GroupRunningSums(f)
}

// count turns inductions and conditions into counters and limits.
func (c *compiler) count(buildGraph pass) *ir.Func {
	f := c.run(c.site.Func, loops.FindInductions, memory.CheckBases, buildGraph, memory.MarkReadOnly)
	f = c.run(f, loops.CancelTerms, loops.SubtractSides, c.findLimits)
	if f.Root().Body.Has(ir.OpLoop) {
		// An inner loop's count can make an induction of what it advances.
		f = c.run(f, loops.FindInductions, loops.RepeatHeaders)
	}
	return f
}

// prepare runs the passes that every order of the loops needs.
func (c *compiler) prepare() *ir.Func {
	f := c.run(c.count(depend.Build), loops.FollowCounter, loops.SplitQuotients)
	if !c.options.Reproducible {
		f = c.run(f, loops.UnwrapCounters, loops.UnwrapRings, loops.TrimEdges)
	}
	f = c.run(f, loops.SettleFlags, loops.WidenIndices, memory.SinkStores, memory.CarryLookups, values.SimplifyCarried)
	return c.run(f, values.CountBits, loops.WidenIndices, loops.HoistBounds)
}

// prepareInOrder is like prepare, but leaves the stores where the source has them.
func (c *compiler) prepareInOrder() *ir.Func {
	f := c.run(c.count(depend.BuildAll), memory.CarryLookups, values.SimplifyCarried)
	return c.run(f, loops.WidenIndices, loops.HoistBounds, loops.AssumeFixedStops)
}

// reorder interchanges every loop that accumulates in memory with the loop inside it. It returns f if there is none.
func (c *compiler) reorder(f *ir.Func) *ir.Func {
	for swapped := memory.Interchange(f); swapped != nil; swapped = memory.Interchange(f) {
		c.record("interchange", f, swapped)
		f = swapped
	}
	return f
}

// group makes one iteration of those that store to the same cell. It returns f if there are none.
func (c *compiler) group(f *ir.Func) *ir.Func {
	grouped := loops.GroupQuotients(f)
	if grouped == f || c.options.Reproducible {
		return f
	}
	c.record("groupQuotients", f, grouped)
	return grouped
}

// holdCells keeps in registers the cells that a loop updates, which may leave loops that can be fused.
func (c *compiler) holdCells(f *ir.Func) *ir.Func {
	f = c.run(f, c.promote)
	if depend.Moved(f.Root()) {
		f = c.run(f, c.promote, memory.FuseLoops)
	}
	return f
}

// finish runs the passes that depend on the order of the loops.
func (c *compiler) finish(f *ir.Func) *ir.Func {
	f = c.run(c.holdCells(f), loops.SettleFlags)
	if !c.options.Reproducible {
		f = c.run(f, c.carryStores, loops.FindLinear, c.removeDrift, memory.FindTables)
	}
	barriers := innerAccesses(f)
	f = c.run(f, memory.SinkStores, values.SimplifyCarried, c.groupRunningSums, c.mergeArms, memory.WidenLoads)
	f = c.run(f, values.AvoidFloats, values.Respell, values.ClampInvariants)
	f = c.run(f, values.NarrowCounters, values.ExpandDivisions, values.FindIdioms, values.Narrow)
	f = c.run(f, values.NarrowExtremes, values.WidenEarly, values.JoinIntervals, values.SegmentScans)
	// The vectoriser counts on every store being as late as it can be, and dead code may have held one back.
	for innerAccesses(f) < barriers {
		barriers, f = innerAccesses(f), c.run(f, memory.SinkStores)
	}
	if f = c.run(f, loops.CapLoops); !c.options.Exact {
		f = c.run(f, values.NarrowComplex, values.Contract)
	}
	return c.run(f, regroup.CheckRunningSums, loops.AssumeFixedStops, loops.CheckStops)
}

// innerAccesses counts the accesses in inner loops, which stores to the same array do not sink past.
func innerAccesses(f *ir.Func) (count int) {
	for v := range f.Body.All() {
		if v.IsAccess() && !v.ReadOnly && v.Block.Depth > 1 {
			count++
		}
	}
	return count
}

func (c *compiler) contractGrid(f *ir.Func) *ir.Func {
	if c.options.Exact {
		return f
	}
	return c.run(f, values.Contract)
}
