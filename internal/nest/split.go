package nest

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/plan"
)

// Split returns how to share out the iterations of a site's outermost loop, or
// calls diag.Refuse with the reason that it cannot be done. Stops of the vector
// math library count like any other; site.Unexpanded() has none.
func Split(site *form.Site, options plan.Options) *form.Split {
	c := &compiler{site: site, options: options}
	f := c.prepareSplit()
	released := release(f)
	state := c.newState(released)
	split := &form.Split{Start: state.start(), Merge: state.merge(), State: state.inputs, Regroups: state.regroups()}
	split.Sums = state.cureBlocks()
	c.guardSplit(split, f, state.allowsInPlace() && split.Sums == nil)
	split.Body = opt.Rewrite(released, func(_ *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op == ir.OpAssume || v.Op == ir.OpStop && v.Block.Depth == 0 {
			return opt.Dropped
		}
		return nil
	})
	if split.Body.Body.Find(func(v *ir.Value) bool { return v.Op == ir.OpStop }) != nil {
		split.Lookahead = state.lookahead()
	}
	return split
}

// prepareSplit is like prepare, but leaves accesses in the order of the source.
func (c *compiler) prepareSplit() *ir.Func {
	return c.run(c.count(c.site.Func), c.carryLookups, c.simplifyCarried, widenIndices, hoistBounds, assumeFixedStops)
}

func (c *compiler) guardSplit(split *form.Split, f *ir.Func, inPlace bool) {
	g, root := c.newGuard(version{Func: f}, nil), f.Root()
	g.count = g.value(g.Polys.Of(root.Limit()))
	each := work(g.Rewriter, root)
	if root.Body.Find(func(v *ir.Value) bool { return v.Op == ir.OpLoop && !analysis.Rectangular(v) }) != nil {
		each = g.OpImm(ir.OpMul, each, analysis.OpenTrips)
	}
	each = g.OpImm(ir.OpMin, each, math.MaxUint32)
	total := g.Op(ir.OpMul, g.OpImm(ir.OpMin, g.count, math.MaxInt32), each)
	g.Make(ir.Value{Op: ir.OpStop, Imm: ir.ForGood, Args: []*ir.Value{g.Op(ir.OpLt, total, g.Input(ir.Scalar(ir.I64)))}})

	g.shorten(root, g.Int(maxWholeCount))
	g.requireRisingSums(classifyNest(root, f.Users()))
	g.requireIndependent(inPlace)
	split.Guard, split.Guards = g.Return(g.count, each), g.checks
}

// requireIndependent ends a guard with a Stop unless its iterations are within bounds and independent.
func (g *guard) requireIndependent(inPlace bool) {
	root := g.Root()
	for _, loop := range root.Body.Loops() {
		if limit := fullLimit(loop); limit == loop.Limit() && isCountedOrFixed(loop.Counter()) {
			g.requireBetween(g.Of(limit), 1, maxCount)
		} else if isCountedOrFixed(loop.Counter()) {
			g.requireBetween(g.Of(limit), 1, ir.MaxTrips) // all that trips allows for
		}
	}
	g.checkAssumptions()
	g.checkIndependence(inPlace)
	g.require(g.Op(ir.OpAnd, g.Op(ir.OpLe, g.Int(0), g.signs), g.Op(ir.OpLt, g.Int(0), g.count)))
	if g.ok.Is(0) {
		diag.Refuse(root.Pos, "the loop's accesses always overlap or go out of range")
	}
	g.Effect(ir.OpStop, g.Op(ir.OpNot, g.ok))
}

// checkIndependence makes sure that no iteration of the outermost loop uses a byte that another stores.
func (g *guard) checkIndependence(inPlace bool) {
	streams := g.findStreams()
	for i, a := range streams {
		if !a.stored {
			continue
		}
		store := a.accesses[slices.IndexFunc(a.accesses, (*ir.Value).Writes)]
		switch stride := g.rootStride(a); {
		case !isAffine(a.base):
			diag.Refuse(store.Pos, "two iterations may use the same element here, since its index is not a fixed multiple of each loop's; give each iteration its own element")
		case len(stride) == 0:
			diag.Refuse(store.Pos, "every iteration stores to these same elements; accumulate in a variable and store it after the loop")
		}
		own := g.nested(a, func(d dimension) bool { return d.loop == g.Root() })
		if own.Is(0) {
			diag.Refuse(store.Pos, "an iteration uses an element that another stores here; write to a separate slice")
		} else if !own.Is(1) {
			g.require(own)
			g.note("rows of %s apart", g.name(a.ptr))
		}
		for j, b := range streams {
			if i != j && (i < j || !b.stored) {
				g.checkUnshared(a, b, inPlace)
			}
		}
	}
}

func (g *guard) rootStride(s *stream) analysis.Poly {
	stride, _ := s.base.Divide(g.Root().Counter())
	return stride
}

// nested reports whether each stride of a stream, from the first that from
// selects, steps over all that the smaller ones cover.
func (g *guard) nested(s *stream, from func(dimension) bool) *ir.Value {
	dims, _ := g.dimensions(s.base, anyLoop)
	sortByStride(dims)
	ok, covered := g.True(), g.Int(s.hi-s.lo)
	for i, d := range dims {
		pace := g.Op(ir.OpMax, d.stride, g.Op(ir.OpNeg, d.stride))
		if slices.ContainsFunc(dims[:i+1], from) {
			ok = g.Op(ir.OpAnd, ok, g.Op(ir.OpLe, covered, pace))
		}
		covered = g.Op(ir.OpAdd, covered, g.Op(ir.OpMul, pace, g.OpImm(ir.OpSub, g.trips(d.loop), 1)))
	}
	return ok
}

// checkUnshared lets a stored stream meet another only within one iteration.
func (g *guard) checkUnshared(a, b *stream, inPlace bool) {
	if b.ptr.Op != ir.OpInput || !isAffine(b.base) || len(g.rootStride(a).Sub(g.rootStride(b))) > 0 {
		g.checkPair(a, b)
		return
	}
	g.note("overlap of %s and %s", g.name(a.ptr), g.name(b.ptr))
	safe, shift := g.disjoint(a, b), a.base.Sub(b.base)
	switch order := g.order[[2]int64{a.ptr.Imm, b.ptr.Imm}]; {
	case a.ptr == b.ptr:
		safe = g.Op(ir.OpOr, safe, g.withinStride(a, b))
	case inPlace && !b.stored && !slices.Contains(g.lookedUp, b.ptr.Imm) && order != never && a.lo <= b.lo && b.hi <= a.hi && shift.Outside(g.Root()):
		// Each element must be loaded before its one store, since the loads are free to move.
		same := g.OpImm(ir.OpEq, g.Op(ir.OpAdd, g.distance(a, b), g.value(shift)), 0)
		if dims, _ := g.dimensions(a.base, anyLoop); len(dims) >= order {
			safe = g.Op(ir.OpOr, safe, g.Op(ir.OpAnd, same, g.nested(a, func(dimension) bool { return true })))
		}
	}
	g.require(safe)
}
