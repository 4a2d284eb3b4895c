package vector

import (
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/plan"
)

// peelFrom is how many vectors repay a head, where the plan leaves that open.
const peelFrom = 24

// before returns the mask of the lanes under n, which is between 0 and lanes.
func (w *widener) before(l *layout, lanes int, n *ir.Value) *ir.Value {
	t := ir.Type{Kind: ir.Signed(l.narrowest), Lanes: lanes}
	return w.Op(ir.OpLt, w.Vector(t, func(lane int64) int64 { return lane }), w.Splat(w.Convert(t.Kind, n), lanes))
}

// partialTail does up to one vector of iterations, and ends exactly at a Stop.
func (e *emitter) partialTail(seg segment, p progress) progress {
	w, l, lanes, end := e.widener, e.layout, e.lanes, e.end
	t := &strip{layout: l, at: p.at, lanes: lanes, chains: 1, masked: l.tail == plan.MaskedTail}
	count, exits := w.Int(int64(lanes)), l.stops || l.loop.Body.Has(ir.OpPause)
	place := func() {
		if !t.masked {
			start := t.at
			t.at = w.Op(ir.OpMin, start, w.OpImm(ir.OpSub, end, int64(lanes)))
			t.active = w.Op(ir.OpNot, w.before(l, lanes, w.Op(ir.OpSub, start, t.at)))
			return
		}
		if count = w.Op(ir.OpSub, end, t.at); exits {
			count = w.OpImm(ir.OpMin, count, int64(lanes))
		}
		t.active = w.before(l, lanes, count)
	}
	// Rows of one length share one mask, made outside their loop.
	shared := !exits && l.stream == nil && end.Block.Depth < w.Block().Depth && l.loop.Block.Depth > 0
	if shared {
		t.at = w.OpImm(ir.OpAnd, w.OpImm(ir.OpMax, end, 0), -int64(lanes))
		place()
	}
	return w.region(ir.OpIf, w.Op(ir.OpLt, p.at, end), seg.profile, p, func(p progress) progress {
		if !shared {
			place()
		} else if t.masked {
			t.at = p.at // the same, but addresses are at hand for it
		}
		state, count := w.run(e.outer, t, e.carried, p.state, count)
		return progress{w.Op(ir.OpAdd, t.at, count), state}
	})
}

// peel has head do the count iterations before the main stream's first aligned
// vector, if there are any and the loop has at least some vectors before an end.
func (e *emitter) peel(end *ir.Value, vectors int, p progress, head func(count *ir.Value) progress) progress {
	if e.plan.Align == "" {
		vectors = peelFrom
	}
	size := int64(e.stream.AccessKind().Size())
	bytes := min(size*int64(e.lanes), int64(e.shape.VectorBytes))
	isLong := e.Op(ir.OpLe, e.Int(int64(vectors*e.lanes)), end)
	return e.region(ir.OpIf, isLong, headProfile, p, func(p progress) progress {
		ahead := e.OpImm(ir.OpAnd, e.Op(ir.OpNeg, e.startAddress(e.outer, e.layout, e.stream, 0)), bytes-1)
		return e.region(ir.OpIf, e.Op(ir.OpLe, e.Int(size), ahead), profile{trips: 1}, p, func(progress) progress {
			return head(e.Convert(ir.I64, e.OpImm(ir.OpDiv, e.Convert(ir.U64, ahead), size)))
		})
	})
}

// partialHead peels with a partial vector.
func (e *emitter) partialHead(p progress) progress {
	return e.peel(e.end, 1, p, func(count *ir.Value) progress {
		t := &strip{layout: e.layout, at: e.Int(0), lanes: e.lanes, chains: 1}
		t.active = e.before(e.layout, e.lanes, count)
		if e.regroups {
			t.at, t.masked = e.OpImm(ir.OpSub, count, int64(e.lanes)), true
			t.active = e.Op(ir.OpNot, e.before(e.layout, e.lanes, e.Op(ir.OpNeg, t.at)))
		}
		state, _ := e.run(e.outer, t, e.carried, p.state, count)
		return progress{count, state}
	})
}

// wholeHead peels with the first vector and the first aligned one, both computed before either is stored.
func (e *emitter) wholeHead(p progress) progress {
	return e.peel(e.last, 2, p, func(count *ir.Value) progress {
		var stores deferred
		e.whole(p, 1, strip{later: &stores})
		e.whole(progress{at: count}, 1, strip{later: &stores})
		stores.make()
		return progress{at: e.OpImm(ir.OpAdd, count, int64(e.lanes))}
	})
}

// deferred holds stores that have been put off.
type deferred []func()

func (stores deferred) make() {
	for _, store := range stores {
		store()
	}
}

// unwind turns a ring of accumulators back to where it would be with no head.
// Folding by halves does not depend on that when the ring's size is a power of two.
func (e *emitter) unwind(state []*ir.Value) []*ir.Value {
	chains := e.held
	if chains&(chains-1) == 0 {
		return state
	}
	turn := func(times int, from *ir.Value, state []*ir.Value, step func(p progress) []*ir.Value) []*ir.Value {
		info := profile{float64(times), "turn the partial sums back"}
		return e.repeat(e.Int(int64(times)), 1, info, progress{from, state}, step).state
	}
	state = turn(chains, e.Convert(ir.I64, e.turns), state, func(p progress) []*ir.Value {
		return e.carried.rotate(p.state, e.carried.first(p.state, chains), chains)
	})
	return turn(e.lanes, e.peeled, state, func(p progress) []*ir.Value { return e.carried.slide(p.state, chains) })
}
