package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// scoutFrom is how many chains repay looking at the winning strip twice.
const scoutFrom = 4

// scouts reports whether all that a loop does is to find the first place of an extreme.
func (w *widener) scouts(s *scope, l *layout) bool {
	return len(l.carried) == 1 && l.needsPositions(l.carried[0], s.n) && l.carried[0].Key >= 0 && !l.carried[0].Last &&
		l.chains >= scoutFrom && l.canRescan(s.n) && !l.loop.Body.Has(ir.OpStop)
}

// scout runs over the whole strips for their extremes alone, at one operation a
// vector, and then gives the full cargo only the strip that won.
func (w *widener) scout(s *scope, l *layout, full *cargo, end *ir.Value, trips float64, p progress) progress {
	step, finder := l.width*l.chains, scouting{full.carriers[0].(*pick)}
	light := &cargo{widener: w, loop: l.loop, rows: 1, lanes: l.width, carriers: []carrier{finder}}
	over := func(cargo *cargo, chains int, limit *ir.Value, info stage, p progress, ahead int) progress {
		return w.repeat(limit, l.width*chains, info, p, func(p progress) []*ir.Value {
			state, _ := w.run(s, &strip{layout: l, at: p.at, lanes: l.width, chains: chains, ahead: ahead, inStep: l.stream == nil}, cargo, p.state, nil)
			return state
		})
	}
	worthwhile := w.Op(ir.OpLe, w.OpImm(ir.OpAdd, p.at, int64(max(2*step, peelFrom*l.width))), end)
	return w.region(ir.OpIf, worthwhile, stage{trips: 1}, p, func(p progress) progress {
		note := describe(l.chains, l.width) + ", for the extreme alone"
		found := over(light, l.chains, end, stage{trips, note}, progress{p.at, light.fresh()}, w.plan.Prefetch)
		// If no strip beat the first value, any will do.
		from := w.Op(ir.OpMax, w.Convert(ir.I64, finder.winner(found.state[0], found.state[1])), p.at)
		again := over(full, 1, w.OpImm(ir.OpAdd, from, int64(step)), stage{float64(l.chains), "the strip that holds the extreme"}, progress{from, p.state}, 0)
		return progress{found.at, again.state}
	})
}

// scouting keeps, in each lane, the extreme so far and the start of the strip that held it.
type scouting struct{ *pick }

func (scouting) shared() bool { return true }

func (c scouting) fresh() accumulator {
	return accumulator{c.Splat(c.inits[c.Group[c.Key]], c.lanes), c.Const(c.position, nowhere)}
}

func (c scouting) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	// Each strip is compared with the first values, so that strips do not wait for one another.
	provides, _ := c.pick.bind(s, slices.Repeat([]accumulator{c.pick.fresh()}, s.strip.chains))
	return provides, func() []accumulator {
		b, candidate := c.Builder, c.Group[c.Key].Next()
		if c.Cond.Op.Compares() {
			candidate = c.Values[c.Key] // nothing else decides
		}
		extreme := c.fresh()[0]
		for _, x := range c.own(s, candidate) {
			extreme = b.Op(c.choice(), x, extreme)
		}
		lo, hi := accs[0][0], extreme
		if c.Op == ir.OpMin {
			lo, hi = hi, lo
		}
		return []accumulator{c.choose(b.Op(ir.OpLt, lo, hi), accumulator{extreme, c.here(s)}, accs[0])}
	}
}
