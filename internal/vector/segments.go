package vector

import (
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/plan"
)

// segment is one part of a vectorised loop. Each takes over where the one before has ended.
type segment struct {
	kind   segmentKind
	chains int
	profile
}

type segmentKind int

// The kinds, in the order in which a loop has them.
const (
	earlyTail     segmentKind = iota // computes the last vector before anything is stored, and stores it at the end
	wholeHead                        // goes on to an aligned address with two vectors that overlap
	partialHead                      // goes there with some lanes of one
	searchLoop                       // looks only for the strip that holds an extreme
	alignedLoop                      // the main loop, if every stream turns out to be aligned
	streamingLoop                    // the same, with stores that bypass the cache
	uncachedLoop                     // that, if the driver asks for it
	mainLoop                         // all chains
	remainderLoop                    // fewer chains
	partialTail                      // some lanes of one vector
)

// segments lists the parts of a loop in vectors of some lanes. What they leave is done in scalars.
func (w *widener) segments(s *scope, l *layout, lanes, chains int) (all []segment) {
	left, full := l.loop.Body.Trips, lanes == l.width
	add := func(kind segmentKind, chains int, trips float64, note string) {
		all = append(all, segment{kind, chains, profile{trips, note}})
	}
	if l.short {
		add(partialTail, 1, 1, "tail")
		return all
	}
	peels := l.stream != nil && full
	if l.tail == plan.EarlyTail {
		add(earlyTail, 1, 1, "")
	}
	if peels && l.tail == plan.EarlyTail {
		add(wholeHead, 1, 1, "")
	} else if peels {
		add(partialHead, 1, 1, "")
	}
	if l.searches && full {
		add(searchLoop, chains, expectTrips(&left, lanes*chains, 1), describe(chains, lanes)+", for the extreme alone")
		chains = 1
	}
	trips, note := expectTrips(&left, lanes*chains, 1), describe(chains, lanes)
	streams := peels && w.shape.Streams && s.n == 1 && l.stream.Writes() &&
		lanes*l.stream.AccessKind().Size() >= w.shape.VectorBytes
	switch {
	case w.plan.Align == plan.Aligned && full && len(w.alignable(l)) > 0:
		add(alignedLoop, chains, trips, note+", aligned")
		trips = 0
	case streams && w.plan.Stream:
		add(streamingLoop, chains, trips, note+", streaming")
		trips = 0
	case streams && w.bypass != nil && w.plan.Align == "":
		add(uncachedLoop, min(chains, 2), trips, describe(min(chains, 2), lanes)+", streaming")
	}
	if add(mainLoop, chains, trips, note); l.fixedSlots {
		return all
	}
	sizes := []int{1}
	if len(l.carried) == 0 && l.loop.Body.Has(ir.OpLoop) {
		sizes = ladder(chains, 3)[1:]
	} else if chains == 1 && !w.overruns(l) && l.reserve == 0 {
		sizes = nil
	}
	for _, size := range sizes {
		add(remainderLoop, size, expectTrips(&left, size*lanes, 1), plural(size, "chain"))
	}
	if l.tail != plan.EarlyTail && l.tail != plan.ScalarTail && lanes > 1 {
		add(partialTail, 1, 1, "tail")
	}
	return all
}

// overruns reports whether a main loop may store a vector past the outputs of a filter.
func (w *widener) overruns(l *layout) bool {
	several := l.hasRoute(func(_ *ir.Value, r route) bool { return len(r.outputs) > 1 })
	return w.nest.Exclusive && l.filters() && !several && !l.fixedSlots
}

// emitter emits the segments of one loop.
type emitter struct {
	*widener
	*layout
	outer   *scope
	lanes   int
	carried *recurrences
	held    int // for how many chains the state has accumulators

	last    *ir.Value // where the loop ends
	end     *ir.Value // where its strips do
	mainEnd *ir.Value // and those of its main loop
	early   deferred  // the stores of an early tail

	// With a head, each term of a float sum must still reach the slot that its index gives it.
	// The chains then form a ring, which the segments after the main loop go on round.
	ring                     bool
	peeled, afterMain, turns *ir.Value
}

// emitSegments runs a loop from its start in strips of some number of lanes.
func (w *widener) emitSegments(s *scope, l *layout, lanes, chains int, end *ir.Value, p progress) progress {
	e := &emitter{widener: w, layout: l, outer: s, lanes: lanes, held: 1, last: end, end: end}
	e.carried = w.newRecurrences(s, l, lanes, chains, p.state)
	e.ring = l.stream != nil && lanes == l.width && l.regroups
	p.state = e.carried.fresh()
	for _, seg := range w.segments(s, l, lanes, chains) {
		p = e.emit(seg, p)
	}
	if e.early.make(); l.tail == plan.EarlyTail {
		return progress{at: end}
	}
	if e.ring {
		p.state = e.unwind(p.state)
	}
	return progress{p.at, e.carried.close(e.carried.merge(p.state, e.held), p.at)}
}

func (e *emitter) emit(seg segment, p progress) progress {
	switch seg.kind {
	case earlyTail:
		// It sees its inputs as the plain loop would, and stores what the vector that it overlaps does.
		e.whole(progress{at: e.OpImm(ir.OpSub, e.end, int64(e.lanes))}, 1, strip{later: &e.early})
		e.end = e.OpImm(ir.OpSub, e.end, 1)
		return p
	case wholeHead:
		return e.wholeHead(p)
	case partialHead:
		return e.partialHead(p)
	case searchLoop:
		return e.search(seg, p)
	case remainderLoop, partialTail:
		return e.remainder(seg, p)
	}
	if e.mainEnd == nil {
		reserve := max(e.reserve, int64(e.lanes)*ir.Truth(e.overruns(e.layout)))
		e.peeled, e.mainEnd = p.at, e.OpImm(ir.OpSub, e.end, reserve)
		e.mainEnd = e.Op(ir.OpSelect, e.areApart(e.lanes*seg.chains), e.mainEnd, e.Int(0))
	}
	if e.held < seg.chains {
		p.state, e.held = e.carried.spread(e.carried.merge(p.state, e.held), seg.chains), seg.chains
	}
	switch seg.kind {
	case alignedLoop:
		ok, aligned := e.checkAlignment(e.outer, e.layout)
		return e.over(e.Op(ir.OpSelect, ok, e.mainEnd, e.Int(0)), seg, p, strip{aligned: aligned, repeats: true})
	case streamingLoop:
		return e.streaming(seg, p)
	case uncachedLoop:
		return e.region(ir.OpIf, e.bypass, profile{note: "too large for the cache"}, p,
			func(p progress) progress { return e.streaming(seg, p) })
	}
	p = e.strips(e.mainEnd, e.lanes*seg.chains, seg.profile, p, func(p progress) []*ir.Value {
		return e.whole(p, seg.chains, strip{repeats: true, ahead: e.plan.Prefetch, inStep: !e.peels()})
	})
	e.afterMain = p.at
	return p
}

func (e *emitter) peels() bool { return e.stream != nil && e.lanes == e.width }

// whole emits one strip whose lanes all count, and returns the state after it.
func (e *emitter) whole(p progress, chains int, t strip) []*ir.Value {
	t.layout, t.at, t.lanes, t.chains = e.layout, p.at, e.lanes, chains
	state, _ := e.run(e.outer, &t, e.carried, p.state, nil)
	return state
}

// over emits a loop of whole strips.
func (e *emitter) over(end *ir.Value, seg segment, p progress, like strip) progress {
	body := func(p progress) []*ir.Value { return e.whole(p, seg.chains, like) }
	return e.repeat(end, e.lanes*seg.chains, seg.profile, p, body)
}

// streaming runs strips whose main store bypasses the cache. It must be
// aligned, which the head has seen to unless the elements are not.
func (e *emitter) streaming(seg segment, p progress) progress {
	done := e.OpImm(ir.OpMul, p.at, int64(e.stream.AccessKind().Size()))
	next := e.Op(ir.OpAdd, e.startAddress(e.outer, e.layout, e.stream, 0), done)
	aligned := e.OpImm(ir.OpEq, e.OpImm(ir.OpAnd, next, int64(e.shape.VectorBytes-1)), 0)
	like := strip{aligned: map[*ir.Value]bool{e.stream: true}, streaming: true, repeats: true, ahead: e.plan.Prefetch}
	return e.over(e.Op(ir.OpSelect, aligned, e.mainEnd, e.Int(0)), seg, p, like)
}

// remainder emits a segment after the main loop. It continues the first chain of a ring, or else all merged.
func (e *emitter) remainder(seg segment, p progress) progress {
	if !e.ring {
		p.state, e.held = e.carried.merge(p.state, e.held), 1
	}
	onFirstChain := func(p progress, step func(p progress) progress) progress {
		q := step(progress{p.at, e.carried.first(p.state, e.held)})
		return progress{q.at, e.carried.rotate(p.state, q.state, e.held)}
	}
	if seg.kind == partialTail {
		if e.ring {
			e.turns = e.OpImm(ir.OpDiv, e.Convert(ir.U64, e.Op(ir.OpSub, p.at, e.afterMain)), int64(e.lanes))
		}
		return onFirstChain(p, func(p progress) progress { return e.partialTail(seg, p) })
	}
	return e.strips(e.end, seg.chains*e.lanes, seg.profile, p, func(p progress) []*ir.Value {
		return onFirstChain(p, func(p progress) progress {
			return progress{p.at, e.whole(p, seg.chains, strip{inStep: !e.peels()})}
		}).state
	})
}
