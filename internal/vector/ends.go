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

// tail does up to one vector of iterations, and ends exactly at a Stop.
func (w *widener) tail(s *scope, l *layout, lanes int, cargo *cargo, end *ir.Value, p progress) progress {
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
	return w.region(ir.OpIf, w.Op(ir.OpLt, p.at, end), stage{1, "tail"}, p, func(p progress) progress {
		if !shared {
			place()
		} else if t.masked {
			t.at = p.at // the same, but addresses are at hand for it
		}
		state, count := w.run(s, t, cargo, p.state, count)
		return progress{w.Op(ir.OpAdd, t.at, count), state}
	})
}

// peel has head do the count iterations before the main stream's first aligned
// vector, if there are any and the loop has at least some vectors.
func (w *widener) peel(s *scope, l *layout, end *ir.Value, vectors int, p progress, head func(p progress, count *ir.Value) progress) progress {
	if w.plan.Align == "" {
		vectors = peelFrom
	}
	size := int64(elementSize(l.stream))
	bytes := min(size*int64(l.width), int64(w.shape.VectorBytes))
	ahead := w.OpImm(ir.OpAnd, w.Op(ir.OpNeg, w.startAddress(s, l, l.stream, 0)), bytes-1)
	ahead = w.Op(ir.OpSelect, w.Op(ir.OpLe, w.Int(int64(vectors*l.width)), end), ahead, w.Int(0))
	return w.region(ir.OpIf, w.Op(ir.OpLe, w.Int(size), ahead), headStage, p, func(p progress) progress {
		return head(p, w.Convert(ir.I64, w.OpImm(ir.OpDiv, w.Convert(ir.U64, ahead), size)))
	})
}

// head peels with a partial vector.
func (w *widener) head(s *scope, l *layout, cargo *cargo, end *ir.Value, p progress) progress {
	return w.peel(s, l, end, 1, p, func(p progress, count *ir.Value) progress {
		t := &strip{layout: l, at: w.Int(0), lanes: l.width, chains: 1, active: w.before(l, l.width, count)}
		if l.regroups {
			t.at, t.masked = w.OpImm(ir.OpSub, count, int64(l.width)), true
			t.active = w.Op(ir.OpNot, w.before(l, l.width, w.Op(ir.OpNeg, t.at)))
		}
		state, _ := w.run(s, t, cargo, p.state, count)
		return progress{count, state}
	})
}

// unwind turns a ring of accumulators back to where it would be with no head.
// Folding by halves does not depend on that when the ring's size is a power of two.
func (w *widener) unwind(cargo *cargo, state []*ir.Value, chains int, turns, shift *ir.Value) []*ir.Value {
	if chains&(chains-1) == 0 {
		return state
	}
	const note = "turn the partial sums back"
	p := w.repeat(w.Int(int64(chains)), 1, stage{float64(chains), note}, progress{turns, state}, func(p progress) []*ir.Value {
		return cargo.rotate(p.state, cargo.first(p.state, chains), chains)
	})
	return w.repeat(w.Int(int64(cargo.lanes)), 1, stage{float64(cargo.lanes), note}, progress{shift, p.state}, func(p progress) []*ir.Value {
		return cargo.slide(p.state, chains)
	}).state
}
