package nest

import "github.com/kerngen/kerngen/internal/ir"

// passOrder says which passes must not run before which others, and why. Every run is held to it.
var passOrder = []struct{ first, then, why string }{
	{"findInductions", "findLimits", "only a condition on the counter becomes a limit"},
	{"checkBases", "markReadOnly", "which arrays are stored to is told from the bases"},
	{"keepReloads", "markReadOnly", "sharing two loads would hide the second from the guard"},
	{"cancelTerms", "findLimits", "a limit must be computed outside its loop"},
	{"subtractSides", "findLimits", "one side of a counted condition must be fixed"},
	{"followCounter", "hoistBounds", "only affine checks go to the guard"},
	{"splitQuotients", "hoistBounds", "only affine checks go to the guard"},
	{"unwrapRings", "hoistBounds", "only affine checks go to the guard"},
	{"widenIndices", "hoistBounds", "an index that may wrap is not affine"},
	{"carryLookups", "simplifyCarried", "a lookup follows a select, which may become a minimum"},
	{"interchange", "promote", "interchange puts a cell's updates in one inner loop"},
	{"simplifyCarried", "narrow", "a sum's step is narrowed on its own"},
	{"findIdioms", "narrow", "an idiom is known by its wide form"},
	{"simplifyCarried", "checkRunningSums", "a scan is known by the form p = op(p, step)"},
	{"capLoops", "checkStops", "it adds a Stop"},
	{"checkRunningSums", "checkStops", "it adds a Stop"},
	{"assumeFixedStops", "checkStops", "a Stop that the guard takes does no harm"},
	{"narrowComplex", "fuse", "it looks for products that are not yet fused"},
}

func (c *compiler) regroups() bool { return !c.options.Exact }

func (c *compiler) simplifyCarried(f *ir.Func) *ir.Func {
	return simplifyCarried(f, c.regroups() && !c.options.Reproducible)
}

// count turns inductions and conditions into counters and limits.
func (c *compiler) count(f *ir.Func) *ir.Func {
	f = c.run(f, findInductions)
	c.order = findAccessOrder(f)
	f = c.run(f, checkBases, keepReloads, markReadOnly, cancelTerms, subtractSides, findLimits)
	if f.Root().Body.Has(ir.OpLoop) {
		// An inner loop's count can make an induction of what it advances.
		f = c.run(f, findInductions, repeatHeaders)
	}
	return f
}

// prepare runs the passes that every order of the loops needs.
func (c *compiler) prepare(f *ir.Func) *ir.Func {
	if f = c.run(c.count(f), followCounter, splitQuotients); !c.options.Reproducible {
		f = c.run(f, c.unwrapRings, c.trimEdges)
	}
	return c.run(f, sinkStores, c.settleFlags, c.carryLookups, c.simplifyCarried, widenIndices, hoistBounds)
}

// reorder interchanges every loop that accumulates in memory with the loop inside it.
func (c *compiler) reorder(f *ir.Func) (version, bool) {
	v := version{Func: f}
	for {
		swapped, atRoot := interchange(v.Func)
		if swapped == nil {
			break
		}
		c.record("interchange", v.Func, swapped)
		v = version{swapped, true, v.whole || atRoot}
	}
	return v, v.reordered
}

// finish runs the passes that depend on the order of the loops.
func (c *compiler) finish(v version) *ir.Func {
	f := c.run(v.Func, c.promote, c.settleFlags)
	if v.reordered {
		f = c.run(f, c.promote, join)
	}
	f = c.run(f, sinkStores, c.simplifyCarried, c.mergeArms, widenLoads, narrowCounters, expandDivisions, findIdioms, narrow, widenEarly,
		joinIntervals, capLoops, checkRunningSums, assumeFixedStops, checkStops)
	if c.fuses() {
		f = c.run(f, narrowComplex, fuse)
	}
	return f
}
