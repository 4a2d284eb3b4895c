package vector

import (
	"math"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// stateTest emits a condition on what a loop carries.
type stateTest func(state []*ir.Value) *ir.Value

// iterationsPerTest is how often again asks whether it may end, but for the first few times.
// The test costs as much as several iterations.
const iterationsPerTest = 64

// again does the first iterations of a loop once more, one at a time, and returns what it then
// carries. It may end early at a state for which enough, which may be nil, holds. The loop must not store.
func (w *widener) again(s *scope, loop, count *ir.Value, inits []*ir.Value, enough stateTest) []*ir.Value {
	iteration := func(p progress) []*ir.Value {
		inner := w.enter(s, loop, p)
		inner.exit, inner.repeated = func([]*ir.Value) {}, true // these iterations have passed their checks
		w.block(inner)
		return w.nexts(inner)
	}
	start := progress{w.Int(0), inits}
	if enough == nil {
		return w.repeat(count, 1, profile{}, start, iteration).state
	}
	return w.region(ir.OpLoop, count, profile{}, start, func(p progress) progress {
		w.Effect(ir.OpBreak, enough(p.state))
		next := w.Op(ir.OpAdd, p.at, w.OpImm(ir.OpMin, w.OpImm(ir.OpAdd, p.at, iterationsPerTest/8), iterationsPerTest))
		return progress{next, w.repeat(w.Op(ir.OpMin, next, count), 1, profile{}, p, iteration).state}
	}).state
}

// inDoubt reports whether regrouping may have done more to a result than round it.
func (w *widener) inDoubt(c *analysis.Carried, x *ir.Value) *ir.Value {
	doubt := w.Op(ir.OpNot, w.IsFinite(x))
	if c.Op == ir.OpMul {
		return w.Op(ir.OpOr, doubt, w.OpImm(ir.OpEq, x, 0))
	}
	return doubt
}

// redo replaces the regrouped results that are in doubt with those of the loop in order.
func (w *widener) redo(s *scope, l *layout, inits []*ir.Value, ended progress) progress {
	of := map[int]*analysis.Carried{} // by place in the state
	var doubts []*ir.Value
	for _, c := range l.carried {
		if !c.Regroups() {
			continue
		}
		first := int(c.Param.Imm-1) * s.n
		for row := range s.n {
			of[first+row] = c
		}
		// The rows of a tile share one test, at the price of some needless alarms.
		doubts = append(doubts, w.inDoubt(c, w.tree(c.Op, ended.state[first:][:s.n])))
	}
	// stands reports whether a result is kept. An infinity or a zero that the loop in order has
	// reached too will last, since any term that ends it would have shown. The sign is the result's.
	stands := func(i int, running *ir.Value) *ir.Value {
		result := ended.state[i]
		if of[i].Op == ir.OpMul {
			result, running = w.Op(ir.OpAbs, result), w.Op(ir.OpAbs, running)
		}
		return w.Op(ir.OpOr, w.Op(ir.OpNot, w.inDoubt(of[i], result)), w.Op(ir.OpEq, result, running))
	}
	settled := func(state []*ir.Value) *ir.Value {
		all := w.True()
		for i, running := range state {
			if of[i] != nil {
				isNaN := w.Op(ir.OpNot, w.Op(ir.OpEq, running, running))
				all = w.Op(ir.OpAnd, all, w.Op(ir.OpOr, stands(i, running), isNaN))
			}
		}
		return all
	}
	info := profile{note: "out of range when regrouped: again, in order"}
	return w.region(ir.OpIf, w.anyOf(doubts), info, ended, func(progress) progress {
		state := w.again(s, l.loop, ended.at, inits, settled)
		return progress{ended.at, each(len(state), func(i int) *ir.Value {
			if of[i] == nil {
				return ended.state[i]
			}
			return w.Op(ir.OpSelect, stands(i, state[i]), ended.state[i], state[i])
		})}
	})
}

// product is a float product that also keeps the least magnitude of any partial result. One that
// is subnormal has lost bits which the source may keep, so the result is then put in doubt.
type product struct{ reduction }

func (p product) fresh() accumulator { return append(p.reduction.fresh(), p.reduction.fresh()...) }

func (p product) lessen(least, x *ir.Value) *ir.Value {
	return p.Builder.Op(ir.OpLesser, p.Builder.Op(ir.OpAbs, x), least)
}

func (p product) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	provides, advance := p.reduction.bind(s, accs)
	return provides, func() []accumulator {
		nexts, links := advance(), analysis.Links(p.Param)
		for chain, acc := range accs {
			least := map[*ir.Value]*ir.Value{p.Param: acc[1]} // by each link
			for _, v := range p.loop.Body.Values {
				switch {
				case !links[v]:
				case v.Op == ir.OpSelect:
					least[v] = p.Builder.Op(v.Op, p.own(s, v.Args[0])[chain], least[v.Args[1]], least[v.Args[2]])
				case links[v.Args[0]]:
					least[v] = p.lessen(least[v.Args[0]], p.own(s, v)[chain])
				default:
					least[v] = p.lessen(least[v.Args[1]], p.own(s, v)[chain])
				}
			}
			nexts[chain] = append(nexts[chain], p.committed(s, least[p.Param.Next()], acc[1]))
		}
		return nexts
	}
}

func (p product) times(x, y accumulator) accumulator {
	both := p.Builder.Op(ir.OpMul, x[0], y[0])
	return accumulator{both, p.lessen(p.Builder.Op(ir.OpLesser, x[1], y[1]), both)}
}

func (p product) merge(accs []accumulator) accumulator { return byHalves(accs, p.times) }

func (p product) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	b, t := p.Builder, p.Param.Type
	for half := p.lanes / 2; half > 0; half /= 2 {
		acc = p.times(acc, accumulator{p.slide(acc[0], acc[0], half), p.slide(acc[1], acc[1], half)})
	}
	result := b.Op(ir.OpMul, p.inits[p.Param], b.Extract(acc[0], 0))
	stayedNormal := b.Op(ir.OpLe, b.Float(t, t.Kind.LeastNormal()), b.Extract(acc[1], 0))
	kept := b.Op(ir.OpOr, stayedNormal, b.OpImm(ir.OpEq, result, 0))
	finals[p.Param] = b.Op(ir.OpSelect, kept, result, b.Float(t, math.NaN()))
}
