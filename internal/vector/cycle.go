package vector

import (
	"sync"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// mostCycleLanes bounds the code of a cycle, which is written out for each lane.
const mostCycleLanes = 16

// cycle runs in scalars, lane after lane, the part of a loop that has no vector form.
// This distributes the loop within a strip. Its accumulator holds the scalars.
type cycle struct {
	loopContext
	inOrder
	*analysis.Cycle
}

func (c cycle) fresh() accumulator {
	return each(len(c.Params), func(i int) *ir.Value { return c.inits[c.Params[i]] })
}

func (c cycle) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	params, state := c.Params, accs[0]
	inLanes := sync.OnceValue(func() map[*ir.Value][]*ir.Value {
		all := map[*ir.Value][]*ir.Value{}
		for chain := range s.strip.chains {
			for i, p := range params {
				all[p] = append(all[p], c.Splat(state[i], c.lanes))
			}
			for lane := range int64(c.lanes) {
				only := c.lanesWhere(func(other int64) bool { return other == lane })
				for i, p := range params {
					all[p][chain] = c.Builder.Op(ir.OpSelect, only, c.Splat(state[i], c.lanes), all[p][chain])
				}
				state = c.iterate(s, chain, int(lane), state)
			}
		}
		return all
	})
	provides := providers{}
	for _, p := range params {
		provides[p] = func() []*ir.Value { return inLanes()[p] }
	}
	return provides, func() []accumulator { inLanes(); return []accumulator{state} }
}

// iterate returns the state after one lane.
func (c cycle) iterate(s *scope, chain, lane int, state accumulator) accumulator {
	own := map[*ir.Value]*ir.Value{}
	for i, p := range c.Params {
		own[p] = state[i]
	}
	of := func(v *ir.Value) *ir.Value {
		if own[v] == nil {
			own[v] = c.Extract(c.own(s, v)[chain], lane)
		}
		return own[v]
	}
	for _, v := range c.Values {
		like := *v
		like.Args = each(len(v.Args), func(i int) *ir.Value { return of(v.Args[i]) })
		own[v] = c.Make(like)
	}
	return each(len(state), func(i int) *ir.Value { return of(c.Params[i].Next()) })
}

func (c cycle) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	for i, p := range c.Params {
		finals[p] = acc[i]
	}
}
