package vector

import (
	"sync"

	"github.com/kerngen/kerngen/internal/ir"
)

// lagged is as many scans as its lag, which take turns.
// Each lane of its accumulator holds the running value of its own.
type lagged struct {
	loopContext
	inOrder
}

func (c lagged) fresh() accumulator {
	lag, all := int64(len(c.Group)), c.identity()
	for age, p := range c.Group {
		own := c.lanesWhere(func(lane int64) bool { return lane%lag == lag-1-int64(age) })
		all = c.Builder.Op(ir.OpSelect, own, c.Splat(c.inits[p], c.lanes), all)
	}
	return accumulator{all}
}

func (c lagged) repeatLast(x *ir.Value) *ir.Value {
	return c.Make(ir.Value{Op: ir.OpRepeatLast, Type: x.Type, Args: []*ir.Value{x}, Imm: int64(len(c.Group))})
}

func (c lagged) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	b, lag, running := c.Builder, len(c.Group), accs[0][0]
	// The results of each chain, after a vector that ends with the values that the strip starts from.
	results := sync.OnceValue(func() []*ir.Value {
		all := []*ir.Value{c.slide(running, running, lag)}
		for _, prefix := range c.own(s, c.Step) {
			for by := lag; by < c.lanes; by *= 2 {
				prefix = b.Op(c.Op, prefix, c.slide(c.identity(), prefix, c.lanes-by))
			}
			if all = append(all, b.Op(c.Op, prefix, running)); c.lanes%lag == 0 {
				running = b.Op(c.Op, c.repeatLast(prefix), running) // which the next chain waits less for
			} else {
				running = c.repeatLast(all[len(all)-1])
			}
		}
		return all
	})
	provides := providers{c.Update(): func() []*ir.Value { return results()[1:] }}
	for age, p := range c.Group {
		provides[p] = func() []*ir.Value {
			return each(s.strip.chains, func(i int) *ir.Value {
				return c.slide(results()[i], results()[i+1], c.lanes-1-age)
			})
		}
	}
	return provides, func() []accumulator { results(); return []accumulator{{running}} }
}

func (c lagged) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	for age, p := range c.Group {
		finals[p] = c.Extract(acc[0], len(c.Group)-1-age)
	}
}

// delayLine is such a scan in chains of one lane. Its accumulator holds the latest results, the newest first.
type delayLine struct {
	loopContext
	inOrder
}

func (c delayLine) fresh() accumulator {
	return each(len(c.Group), func(age int) *ir.Value { return c.Splat(c.inits[c.Group[age]], 1) })
}

func (c delayLine) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	lag, chains := len(c.Group), s.strip.chains
	line := sync.OnceValue(func() accumulator {
		all := accs[0]
		for _, step := range c.own(s, c.Step) {
			all = append(accumulator{c.Builder.Op(c.Op, step, all[lag-1])}, all...)
		}
		return all
	})
	provides := providers{}
	for age, v := range append([]*ir.Value{c.Update()}, c.Group...) {
		provides[v] = func() []*ir.Value {
			return each(chains, func(i int) *ir.Value { return line()[chains-1-i+age] })
		}
	}
	return provides, func() []accumulator { return []accumulator{line()[:lag]} }
}

func (c delayLine) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	for age, p := range c.Group {
		finals[p] = c.Extract(acc[age], 0)
	}
}
