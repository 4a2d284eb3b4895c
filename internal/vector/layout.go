package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/plan"
)

// layOut chooses the lanes, the tail and the head of a loop.
func (w *widener) layOut(s *scope, loop *ir.Value) *layout {
	l := &layout{loop: loop, varies: analysis.Varying(loop), carried: analysis.Classify(loop), chains: w.plan.Chains}
	l.cycle = analysis.CycleOf(loop, l.carried)
	l.regroups = slices.ContainsFunc(l.carried, (*analysis.Carried).Regroups)
	l.fixedSlots = w.reproducible && l.regroups
	w.chooseWidth(l)
	w.chooseRoutes(l, s.n)
	l.stops = w.stopsByLane && loop.Body.Has(ir.OpStop)
	packs := loop.Block.Note != "" // it is a copy that tiling has added
	if packs {
		l.chains = min(l.chains, 2)
	}
	l.searches = w.searches(s, l)
	l.tail = w.chooseTail(l)
	if l.fixedSlots {
		// Every variant puts the terms into the same slots, and adds what is left over in order.
		l.chains, l.tail = reproducibleSlots/l.width, plan.ScalarTail
	}
	align := plan.Unaligned
	if streams := w.alignable(l); len(streams) > 0 && w.plan.Align == plan.Aligned {
		align = plan.Aligned
	} else if len(streams) > 0 && w.apart == nil && l.canPeel(s.n) && w.wantsPeel(l) {
		l.stream, align = streams[0], plan.Peel
	}
	if !packs && !slices.ContainsFunc(w.loops, func(done Loop) bool { return done.Source == loop }) {
		slides := l.hasRoute(func(_ *ir.Value, r route) bool { return r.beside != nil })
		w.loops = append(w.loops, Loop{loop, l.width, l.chains, s.n, align, l.tail, l.scatters(), slides})
	}
	return l
}

// hasRoute reports whether any access of a loop satisfies a condition.
func (l *layout) hasRoute(match func(v *ir.Value, r route) bool) bool {
	for v, r := range l.routes {
		if match(v, r) {
			return true
		}
	}
	return false
}

// scatters reports whether a loop has an access that goes lane by lane. A small table needs none.
func (l *layout) scatters() bool {
	return l.hasRoute(func(v *ir.Value, r route) bool { return r.kind == scattered && v.Reach == 0 })
}

// freestTail returns the first of a masked, an overlapped and a scalar tail that a loop can have.
func (w *widener) freestTail(l *layout) plan.Tail {
	needsNeighbours := func(c *analysis.Carried) bool {
		return c.Class == analysis.Previous || c.Class == analysis.Scan && c.Counts() == nil
	}
	onlyWhole := func(v *ir.Value, r route) bool {
		return r.kind == repeated || r.kind == grouped && v.Writes() && l.stops
	}
	hasNoMask := func(v *ir.Value, r route) bool {
		return r.kind == grouped || r.kind == transposed || r.kind == contiguous && !w.shape.masks(v.AccessKind())
	}
	switch {
	case l.cycle != nil || slices.ContainsFunc(l.carried, needsNeighbours) || l.hasRoute(onlyWhole):
		return plan.ScalarTail
	case l.spare || l.hasRoute(hasNoMask):
		return plan.OverlappedTail
	}
	return plan.MaskedTail
}

func (w *widener) chooseTail(l *layout) plan.Tail {
	freest, asked, cheapMasks := w.freestTail(l), w.plan.Tail, w.shape.MaskedSize == 1
	// A backward tail would often fail the check of its page, since so many slices start one.
	backward := l.hasRoute(func(_ *ir.Value, r route) bool { return r.kind == contiguous && r.stride < 0 })
	onlyMaps := w.apart == nil && len(l.carried) == 0 && !l.stops && l.width > 1 && l.storesAlways()
	// A masked gather costs more than a whole one, which is about as slow as scalar code.
	shortGathers := l.scatters() && !l.loop.Body.Has(ir.OpLoop) && (isLight(l.loop) || isShort(l.loop) && !cheapMasks)
	// An overlapped tail saves the check of each masked access's page, where it waits for no store.
	overlapIsFree := l.isReadOnly() && !l.regroups && w.ranges.Of(l.loop.Limit()).Lo >= int64(l.width)
	switch {
	case freest == plan.ScalarTail, asked == plan.ScalarTail, asked == "" && shortGathers:
		return plan.ScalarTail
	case freest == plan.MaskedTail && asked == plan.MaskedTail:
		return plan.MaskedTail
	case onlyMaps && (!cheapMasks || backward || freest != plan.MaskedTail || l.loop.Block.Depth > 0):
		return plan.EarlyTail
	case asked == plan.OverlappedTail, asked == "" && (backward || overlapIsFree):
		return plan.OverlappedTail
	}
	return freest
}

// masksShortRows reports whether rows that are too short for an early tail take one masked vector.
// In a light loop that works in place, the next row's loads would wait for that store.
func (w *widener) masksShortRows(l *layout) bool {
	inPlace := l.hasRoute(func(v *ir.Value, r route) bool { return v.Writes() && r.peers[0].Op == ir.OpLoad })
	canMask := w.shape.MaskedSize == 1 && w.freestTail(l) == plan.MaskedTail
	return l.tail == plan.EarlyTail && l.loop.Block.Depth > 0 && canMask && (!inPlace || l.loop.Body.Has(ir.OpLoop))
}

// canPeel reports whether a loop can have a head.
func (l *layout) canPeel(rows int) bool {
	leaves := l.loop.Body.Any(func(v *ir.Value) bool { return v.Op == ir.OpStop || v.Op == ir.OpPause })
	positions := slices.ContainsFunc(l.carried, func(c *analysis.Carried) bool {
		return l.needsPositions(c, rows) && !l.searches || c.Counts() != nil
	})
	// The head of a float sum lies before the start of its arrays, so it needs masks.
	fitsTail := l.tail == plan.MaskedTail || l.tail != plan.ScalarTail && !l.regroups
	return !leaves && !positions && l.width > 1 && fitsTail
}

// wantsPeel reports whether the plan asks for a head, or leaves that open and one is likely to pay.
func (w *widener) wantsPeel(l *layout) bool {
	switch {
	case w.shape.Sketch && !l.regroups:
		return false
	case w.plan.Align == plan.Peel || w.plan.Stream:
		return true
	}
	flat := l.loop.Block.Depth == 0 && !l.loop.Body.Has(ir.OpLoop)
	cycles := l.loop.Body.Any(func(v *ir.Value) bool { return w.cycles(&scope{strip: &strip{layout: l}}, v) })
	return w.plan.Align == "" && flat && !cycles && (l.tail != plan.EarlyTail || isLight(l.loop))
}

// isReadOnly reports whether a loop is flat and does not store.
func (l *layout) isReadOnly() bool {
	return !l.loop.Body.Has(ir.OpLoop) && !l.loop.Body.Has(ir.OpStore)
}

// isShort reports whether a loop is a row of unknown length, as those often are.
func isShort(loop *ir.Value) bool { return loop.Block.Depth > 0 && !analysis.Rectangular(loop) }

// isLight reports whether memory is likely to bound a loop, so that alignment matters.
func isLight(loop *ir.Value) bool { return len(loop.Body.Values) < 32 }

// leastLanes is how few lanes a short loop of narrow elements may be given.
const leastLanes = 8

// mostLanes is how many lanes of a mask an integer can hold.
const mostLanes = 64

// reproducibleSlots is how many partial sums a reproducible loop keeps.
const reproducibleSlots = 32

// chooseWidth gives each chain as many lanes as fill a register with the
// narrowest element, but at most four registers of the widest if that leaves
// the narrowest 16 bytes.
func (w *widener) chooseWidth(l *layout) {
	narrowest, widest := 8, 1
	for v := range l.loop.Body.All() {
		if l.varies[v] && (v.Op == ir.OpLoad || v.Op == ir.OpStore || v.Kind().IsFloat()) {
			narrowest, widest = min(narrowest, v.AccessKind().Size()), max(widest, v.AccessKind().Size())
		}
	}
	// In a nest the inner loops decide, unless that would leave bytes too few to shuffle.
	inner := l.loop.Body.Each(ir.OpLoop)
	varies32 := func(v *ir.Value) bool { return l.varies[v] && v.Kind().Size() == 4 }
	uses32 := func(loop *ir.Value) bool { return loop.Body.Any(varies32) }
	if narrowest >= 4 && len(inner) > 0 && !slices.ContainsFunc(inner, uses32) {
		narrowest = widest
	}
	l.narrowest = narrowest
	l.width = max(w.shape.VectorBytes/max(narrowest, widest/4), min(w.shape.VectorBytes, 16)/narrowest, 1)
	n, fixed := l.loop.Limit().Const()
	if fixed = fixed && l.loop.Block.Depth > 0; w.apart != nil {
		n, fixed = w.apart.Const()
	}
	if fixed {
		for int64(l.width) > n && l.width > leastLanes {
			l.width /= 2
		}
		l.chains = max(min(l.chains, int(n)/l.width), 1)
	}
	if slices.ContainsFunc(l.carried, func(c *analysis.Carried) bool { return c.Factor != nil && c.Regroups() }) {
		l.width = min(l.width, analysis.LinearLanes)
	}
	for _, c := range l.carried {
		if l.width = min(l.width, mostLanes/padded(max(len(c.Counts()), 1))); l.width > 1 && c.Class == analysis.Scan {
			l.width = max(l.width, padded(len(c.Params()))) // a lane for each step of a lag
		}
	}
	if l.cycle != nil {
		l.width = min(l.width, mostCycleLanes)
	}
	if l.fixedSlots {
		l.width = min(l.width, reproducibleSlots)
	}
}
