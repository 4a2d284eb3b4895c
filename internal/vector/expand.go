package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// expansions provides the loads that undo a filter: each takes the next element just when a conditional
// counter advances. A whole strip may read a vector from the counter on, since the guard
// has proved the loads in range as if it advanced every time.
func (c *counter) expansions(s *scope, provides providers, start func(chain int) *ir.Value) {
	if s.strip.active != nil || c.shape.Has == nil || c.loop.Block.Depth > 0 || c.MostSteps() != 1 || c.stops {
		return
	}
	arms := analysis.Arms(c.loop.Body)
	for _, load := range c.loop.Body.Each(ir.OpLoad) {
		k := load.Kind()
		stride, rest := c.polys.Of(load.Args[1]).Divide(c.Param)
		step, _ := stride.Const()
		dense := len(stride) == 1 && step == int64(k.Size()) && rest.Outside(c.loop)
		unneeded := func(l analysis.Literal) bool { return !slices.Contains(arms[load], l) }
		if !dense || !load.Args[2].Is(1) || !load.ReadOnly || !c.shape.Has(ir.OpExpand, k, k, ir.Mask(k.Size())) ||
			slices.ContainsFunc(analysis.Conjuncts(c.counts[0], false), unneeded) {
			continue
		}
		provides[load] = func() []*ir.Value {
			return each(s.strip.chains, func(chain int) *ir.Value {
				takes := c.own(s, c.counts[0])[chain]
				return c.Make(c.inOutput(load, ir.OpExpandLoad, c.vectorOf(k), start(chain), takes))
			})
		}
	}
}
