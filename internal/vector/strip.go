package vector

import (
	"fmt"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/plan"
)

// layout is how one loop is vectorised.
type layout struct {
	loop    *ir.Value
	varies  map[*ir.Value]bool
	carried []*analysis.Carried
	cycle   *analysis.Cycle // nil if nothing that it carries is serial
	routes  map[*ir.Value]route

	width, chains int   // lanes in each chain, and chains in the main loop
	narrowest     int   // the size of the smallest element
	reserve       int64 // iterations that the main loop must leave, since it drops the stores that they overwrite
	tail          plan.Tail
	spare         bool // the last iteration must be scalar, since grouped loads read past their fields
	groups        bool
	short         bool      // it is known not to fill a vector
	stops         bool      // its lanes can stop one by one
	searches      bool      // its main loop only looks for the strip that holds an extreme
	regroups      bool      // it carries a float sum or product
	fixedSlots    bool      // and is reproducible, so its main loop must end at the same place on every target
	stream        *ir.Value // the access that a head aligns, or nil for no head
}

// strip is a run of iterations that are done together.
type strip struct {
	*layout
	at            *ir.Value
	lanes, chains int
	active        *ir.Value // the lanes that hold an iteration; nil if all do
	commit        *ir.Value // those of them that come before a Stop
	inStep        bool      // at is a multiple of lanes
	masked        bool      // memory must not be touched outside active
	aligned       map[*ir.Value]bool
	filters       map[*ir.Value]filter // by conditional counter
	streaming     bool                 // aligned stores bypass the cache
	ahead         int                  // bytes by which loads are prefetched
	later         *deferred            // if not nil, where stores are put off to
	repeats       bool                 // it is the body of a main loop, which runs any number of times
}

// offset returns how many iterations after at an instance starts.
func (t *strip) offset(instance int) int64 { return int64(instance % t.chains * t.lanes) }

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func describe(chains, lanes int) string {
	return plural(chains, "chain") + " of " + plural(lanes, "lane")
}

// leastRow is the length from which a row repays its start and end in lanes.
const leastRow = 4

// vectorise emits a vectorised loop, and scalar code for the runs that lanes cannot take or would not speed up.
func (w *widener) vectorise(s *scope, loop *ir.Value, p progress) progress {
	l, limit := w.layOut(s, loop), w.get(s, loop.Limit())[0]
	suits, note := w.areApart(l.width), "each needs one just before"
	if isShort(loop) && !analysis.Counted(loop) && l.width > 1 && !w.reproducible && !w.shape.Sketch {
		suits, note = w.Op(ir.OpLe, w.Int(leastRow), limit), "a short row"
	}
	p = w.region(ir.OpIf, suits, profile{trips: 1}, p, func(p progress) progress {
		ended := w.stripMine(s, l, p)
		if loop.Body.Redone && !w.shape.Sketch {
			return w.redo(s, l, p.state, ended)
		}
		return ended
	})
	return w.region(ir.OpIf, w.Op(ir.OpNot, suits), profile{trips: 0.1}, p, func(p progress) progress {
		if w.apart != nil && w.unrolls(s, loop) {
			return w.unrolled(s, loop, limit, p)
		}
		return w.sequential(s, loop, limit, profile{note: note}, p)
	})
}

// areApart returns whether some number of iterations may run together.
func (w *widener) areApart(iterations int) *ir.Value {
	if w.apart == nil || iterations == 1 {
		return w.True()
	}
	return w.Op(ir.OpLe, w.Int(int64(iterations)), w.apart)
}

// stripMine emits vector code for a loop that is long enough for it, and scalar iterations for anything left.
func (w *widener) stripMine(s *scope, l *layout, p progress) progress {
	limit := w.get(s, l.loop.Limit())[0]
	end := w.OpImm(ir.OpSub, limit, ir.Truth(l.spare))
	inVectors := func(lanes, chains int) func(progress) progress {
		return func(p progress) progress { return w.emitSegments(s, l, lanes, chains, end, p) }
	}
	if l.tail == plan.MaskedTail && !l.spare || w.shape.Sketch {
		return inVectors(l.width, l.chains)(p)
	}
	fills := func(lanes int) *ir.Value {
		if lanes == 1 || w.ranges.Of(end).Lo >= int64(lanes) {
			return w.True()
		}
		return w.Op(ir.OpLe, w.Int(int64(lanes)), end)
	}
	least := l.width
	p = w.region(ir.OpIf, fills(least), profile{trips: 1}, p, inVectors(l.width, l.chains))
	if w.masksShortRows(l) {
		masked := *l
		masked.tail, masked.stream, masked.short = plan.MaskedTail, nil, true
		tooShort := w.Op(ir.OpNot, fills(least))
		return w.region(ir.OpIf, tooShort, profile{0.1, "a short row"}, p, func(p progress) progress {
			return w.emitSegments(s, &masked, l.width, 1, end, p)
		})
	} else if l.groups {
		least = min(32/l.narrowest, l.width) // the driver asks for that many
	} else if l.tail == plan.EarlyTail && l.loop.Block.Depth > 0 {
		least = min(max(l.width/4, leastRow, ir.Segment/l.narrowest), l.width)
	} else if l.width >= 16 {
		least = max(l.width/4, leastLanes)
	}
	if l.tail == plan.ScalarTail || l.needsWholeVectors() {
		least = l.width
	}
	if least < l.width {
		short := w.Op(ir.OpNot, fills(l.width))
		if !short.Is(0) && !fills(least).Is(1) {
			short = w.Op(ir.OpInRange, w.OpImm(ir.OpSub, end, int64(least)), w.Int(int64(l.width-least)))
		}
		p = w.region(ir.OpIf, short, profile{note: "too short for whole vectors"}, p, inVectors(least, 1))
	}
	info := profile{note: "one at a time"}
	inScalars := func(p progress) progress { return w.sequential(s, l.loop, limit, info, p) }
	switch {
	case l.width == 1 && !l.spare && !l.fixedSlots:
		return p
	case l.tail == plan.ScalarTail:
		info.trips = float64(l.width) / 2
	case !l.spare:
		return w.region(ir.OpIf, w.Op(ir.OpNot, fills(least)), profile{}, p, inScalars)
	}
	return inScalars(p)
}

// run emits one strip. A whole strip, for which count is nil, leaves its loop at
// a Stop. A partial one does the lanes before it, and returns where they end.
func (w *widener) run(
	s *scope, t *strip, carried *recurrences, state []*ir.Value, count *ir.Value,
) ([]*ir.Value, *ir.Value) {
	inner := newScope(s, t.chains, t.loop.Body)
	inner.strip, t.commit, t.filters = t, t.active, map[*ir.Value]filter{}
	inner.late[t.loop.Counter()] = func() []*ir.Value { return w.ramp(inner, t.loop.Counter()) }
	inner.exit = func(stops []*ir.Value) {
		if count == nil {
			w.Effect(ir.OpBreak, w.anyOf(stops))
			return
		}
		count = w.Op(ir.OpMin, count, w.Op(ir.OpTrailingZeros, w.maskBits(w.and(t.lanes, stops[0], t.active))))
		t.commit = w.Op(ir.OpAnd, t.active, w.before(t.layout, t.lanes, count))
	}
	advance := carried.bind(inner, state)
	w.get(inner, t.loop.Counter())
	w.block(inner)
	w.prefetch(inner)
	return advance(), count
}

func (w *widener) maskBits(mask *ir.Value) *ir.Value {
	return w.Make(ir.Value{Op: ir.OpMaskBits, Type: ir.Scalar(ir.I64), Args: []*ir.Value{mask}})
}
