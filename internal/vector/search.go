package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/combine"
	"github.com/kerngen/kerngen/internal/ir"
)

// searchFrom is how many chains repay looking at the winning strip twice.
const searchFrom = 4

// searches reports whether all that a loop does is to find the first place of an extreme.
func (w *widener) searches(s *scope, l *layout) bool {
	if len(l.carried) != 1 || !l.needsPositions(l.carried[0], s.n) {
		return false
	}
	seeksFirst := l.carried[0].Key >= 0 && !l.carried[0].Last
	return seeksFirst && l.chains >= searchFrom && l.canRescan(s.n) && !l.loop.Body.Has(ir.OpStop)
}

// search runs over the whole strips for their extremes alone, at one operation a
// vector, and then gives the loop's own recurrences only the strip that won.
func (e *emitter) search(seg segment, p progress) progress {
	step, finder := e.lanes*seg.chains, stripExtreme{e.carried.all[0].(*pick)}
	light := *e
	light.carried = &recurrences{widener: e.widener, loop: e.loop, rows: 1, lanes: e.lanes, all: []recurrence{finder}}
	inStep := e.stream == nil
	worthwhile := e.Op(ir.OpLe, e.OpImm(ir.OpAdd, p.at, int64(max(2*step, peelFrom*e.lanes))), e.end)
	return e.region(ir.OpIf, worthwhile, profile{trips: 1}, p, func(p progress) progress {
		like := strip{ahead: e.plan.Prefetch, inStep: inStep}
		found := light.over(e.end, seg, progress{p.at, light.carried.fresh()}, like)
		// If no strip beat the first value, any will do.
		from := e.Op(ir.OpMax, e.Convert(ir.I64, finder.monoid().Winner(found.state[0], found.state[1])), p.at)
		winner := segment{chains: 1, profile: profile{float64(seg.chains), "the strip that holds the extreme"}}
		again := e.over(e.OpImm(ir.OpAdd, from, int64(step)), winner, progress{from, p.state}, strip{inStep: inStep})
		return progress{found.at, again.state}
	})
}

// stripExtreme keeps, in each lane, the extreme so far and the start of the strip that held it.
type stripExtreme struct{ *pick }

func (stripExtreme) shared() bool { return true }

func (c stripExtreme) fresh() accumulator {
	return accumulator{c.first(c.Key), c.Const(c.position, combine.Nowhere)}
}

func (c stripExtreme) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	// Each strip is compared with the first values, so that strips do not wait for one another.
	provides, _ := c.pick.bind(s, slices.Repeat([]accumulator{c.pick.fresh()}, s.strip.chains))
	return provides, func() []accumulator {
		b, candidate := c.Builder, c.Group[c.Key].Next()
		if c.Cond.Op.Compares() {
			candidate = c.Values[c.Key] // nothing else decides
		}
		extreme := c.fresh()[0]
		for _, x := range c.own(s, candidate) {
			extreme = b.Op(c.monoid().Extreme(), x, extreme)
		}
		wins := c.monoid().Beats(extreme, accs[0][0])
		best := b.Op(ir.OpSelect, wins, extreme, accs[0][0])
		return []accumulator{{best, b.Op(ir.OpSelect, wins, c.here(s), accs[0][1])}}
	}
}
