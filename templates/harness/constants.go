package harness

import (
	"math"
	"reflect"
	"strings"
)

// tryConstants puts the numbers that the kernel mentions, and their neighbours, where it may compare with them.
func (c *kerngenChecker) tryConstants() {
	free := c.editable(c.inputs.recipes[0].free)
	others := c.editable(func(p *kerngenPart) bool { return p.isMany() && !c.inputs.recipes[0].free(p) })
	scalars := kerngenSpread(c.editable(func(p *kerngenPart) bool { return !p.isMany() }), 6)
	r, values := kerngenRandom(5), c.oracle.values()
	// Few are planted, and often among equal values, so that a search gets to them.
	plant := func(what string, names []string, step int, v kerngenValue) {
		for _, style := range []kerngenStyle{kerngenRandomData, kerngenUniform} {
			if s := (kerngenSample{n: c.oracle.shortSize(), style: style, seed: c.trials}); names != nil {
				c.check(c.withEdit(what, s, names, func(p *kerngenPart, _, i int) {
					// Some go to the same place in every buffer.
					if at := kerngenRandom(s.seed + i); 4*i > p.cells() && (at.below(16) == 0 || r.below(16) == 0) {
						kerngenSet(p.cell(i), v, step)
					}
				}))
			}
		}
	}
	for k, v := range values {
		what := "the constant " + strings.Fields(c.oracle.constants)[k]
		plant(what, free, 0, v)
		plant(what, others, 0, v)
		plant("just under "+what, free, -1, v)
		plant("just over "+what, free, 1, v)
		for _, name := range scalars {
			for step := -1; step <= 1 && k < 16/c.oracle.depth; step++ {
				s := kerngenSample{n: c.oracle.shortSize(), style: kerngenRandomData}
				c.check(c.withEdit(name+" near "+what, s, []string{name}, func(p *kerngenPart, _, _ int) {
					// A huge int may be a size that code without hooks allocates.
					if p.cell(0).Kind != reflect.Int || math.Abs(v.real) < 1<<20 {
						kerngenSet(p.cell(0), v, step)
					}
				}))
			}
		}
	}
	for seed := 0; seed < 8 && free != nil; seed++ {
		trial := c.trial(0, kerngenSample{n: c.oracle.workingSize(), style: kerngenMixed, seed: seed})
		trial.risky = true
		c.check(trial)
	}
}
