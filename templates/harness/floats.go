package harness

import (
	"fmt"
	"math"
)

// tryFloats aims at the whole range of the floats, and at each clause of the promise about them.
func (c *kerngenChecker) tryFloats() {
	c.tryFloatScalars()
	buffers := c.editable(func(p *kerngenPart) bool { return p.isMany() && p.hasFloat() })
	if buffers == nil {
		return
	}
	c.tryMagnitudes(buffers)
	c.trySweeps(buffers)
	c.tryZeros(buffers)
	if c.oracle.inexact() {
		c.tryEqualProducts(buffers)
	}
	if c.oracle.regroups {
		c.tryRegrouping(buffers)
	}
}

// tryValues checks a trial in which a function gives the floats of some parts.
func (c *kerngenChecker) tryValues(what string, n int, names []string,
	value func(p *kerngenPart, place, i int) float64) {
	s := kerngenSample{n: n, style: kerngenPositive, seed: c.trials}
	c.check(c.withEdit(what, s, names, func(p *kerngenPart, place, i int) {
		if cell := p.cell(i); cell.IsFloat() {
			cell.SetFloat(value(p, place, i))
		}
	}))
}

func (c *kerngenChecker) tryFloatScalars() {
	isScalar := func(p *kerngenPart) bool { return !p.isMany() && p.hasFloat() }
	for _, name := range kerngenSpread(c.editable(isScalar), 8) {
		for _, v := range append([]float64{1, -1}, kerngenSpecials...) {
			value := func(*kerngenPart, int, int) float64 { return v }
			c.tryValues("a special "+name, c.oracle.shortSize(), []string{name}, value)
		}
	}
}

// kerngenPower returns 2 to the power of e, where e is 1 for the largest float like c, and -1 for the smallest.
func kerngenPower(c kerngenCell, e float64) float64 {
	if e < 0 {
		return math.Exp2(-e * math.Log2(kerngenFormatOf(c).least))
	}
	return math.Exp2(e * math.Log2(kerngenFormatOf(c).most))
}

// tryMagnitudes gives each trial floats of one size, since a sum would hide the small among the large.
func (c *kerngenChecker) tryMagnitudes(buffers []string) {
	r, groups := kerngenRandom(1), kerngenGroups(buffers, 4)
	turn := 0
	try := func(what string, size func(cell kerngenCell) float64) {
		turn++
		// Terms of both signs may cancel, and the other buffers may have to stay as they are.
		for k, group := range [][]string{buffers, groups[len(groups)-1-turn%len(groups)]} {
			mixed := k == 1
			c.tryValues(what, c.oracle.shortSize(), group, func(p *kerngenPart, _, i int) float64 {
				if mixed && r.below(2) == 0 {
					return -size(p.cell(i))
				}
				return size(p.cell(i))
			})
		}
	}
	for _, e := range []int{3, 5, 7, 10, 14, 19, 24, 30, 37, 45, 53, 62} {
		for _, e := range []int{e, -e} {
			try(fmt.Sprintf("floats near 2^%d", e), func(kerngenCell) float64 { return math.Ldexp(0.25+3*r.unit(), e) })
		}
	}
	// Here values, their squares or their cubes are about to leave the range, or have.
	for _, e := range []float64{
		-0.98, -0.95, -0.85, -0.7, -0.53, -0.49, -0.46, -0.32, 0.33, 0.48, 0.5, 0.501, 0.7, 0.9, 0.97, 1,
	} {
		try("very large or very small floats", func(cell kerngenCell) float64 {
			return kerngenPower(cell, e) * (0.25 + 0.75*r.unit())
		})
	}
	// And here their exponentials are.
	for _, e := range []float64{-1.5, -0.98, -0.94, -0.86, -0.75, 0.5, 0.9, 0.99} {
		if c.oracle.math {
			try("logarithms of very large or very small floats", func(cell kerngenCell) float64 {
				return math.Log(kerngenPower(cell, e/2)) * (1.96 + 0.08*r.unit())
			})
		}
	}
}

// trySweeps runs through every magnitude in order, since values that the vector code
// hands back, if scattered, would leave it little to do. Most lie in the middle.
func (c *kerngenChecker) trySweeps(buffers []string) {
	n, r := 4099, kerngenRandom(2)
	if c.oracle.depth > 1 || !c.inputs.fits(0, n, kerngenTrialBytes) {
		n = c.oracle.workingSize()
	}
	for _, group := range kerngenGroups(buffers, 3) {
		c.tryValues("floats of every size", n, group, func(p *kerngenPart, _, i int) float64 {
			at := 2*(float64(i)+r.unit())/float64(p.cells()) - 1
			v := math.Exp2(at * 28)
			if far := math.Abs(at); far > 0.8 {
				v = math.Exp2(math.Copysign(70*(1-far)*5, at)) * kerngenPower(p.cell(i), math.Copysign(far*5-4, at))
			} else if far > 0.4 {
				v = math.Exp2(math.Copysign(11+(far-0.4)*148, at))
			}
			return v * (0.75 + r.unit()/2) * float64(1-2*r.below(2))
		})
		if n = n/2 + 1; n < c.oracle.workingSize() {
			n = c.oracle.workingSize()
		}
	}
}

// tryZeros leaves out the ordinary values that would hide the sign of a zero, and the NaN that would hide an infinity.
func (c *kerngenChecker) tryZeros(buffers []string) {
	r, minus, inf := kerngenRandom(3), math.Copysign(0, -1), math.Inf(1)
	n := c.oracle.shortSize()
	for _, pool := range [][]float64{
		{0}, {minus}, {0, minus}, {0, minus, 1, -1}, {minus, 1}, {0, -1},
		{inf}, {-inf}, {inf, 1}, {-inf, 1}, {-inf, -1}, {inf, -inf, 0, minus, 1, -1},
	} {
		for _, group := range kerngenGroups(buffers, 2) {
			c.tryValues(fmt.Sprint("floats among ", pool), n, group, func(*kerngenPart, int, int) float64 {
				return pool[r.below(len(pool))]
			})
		}
	}
}

// tryEqualProducts gives all buffers and fields the same inexact values, and then makes them conjugates.
func (c *kerngenChecker) tryEqualProducts(buffers []string) {
	for _, conjugate := range []bool{false, true} {
		for _, period := range []int{1, 1 << 30} {
			c.tryValues("equal floats", c.oracle.shortSize(), buffers, func(p *kerngenPart, place, i int) float64 {
				r := kerngenRandom(i / len(p.layout.Slots) % period)
				if conjugate && place%2 == 1 && i%len(p.layout.Slots) == 1 {
					return -0.25 - r.unit()
				}
				return 0.25 + r.unit()
			})
		}
	}
}

// tryRegrouping has sums and products that stay in range in the source's order, and in few others.
func (c *kerngenChecker) tryRegrouping(buffers []string) {
	r := kerngenRandom(4)
	// Each walk has steps between -1 and 1, and never strays further than that.
	var previous float64
	walks := []func(i int) float64{
		func(i int) float64 { return float64(1 - i%2*2) },
		func(i int) float64 { return []float64{1.0 / 15, -1}[(i%16+1)/16] },
		func(i int) float64 {
			if previous = -previous; i%2 == 0 {
				previous = float64(1 - 2*r.below(2))
			}
			return previous
		},
		// The two steps down meet in one lane, of up to 256.
		func(i int) float64 { return map[int]float64{0: -1, 1: 1, 192: -1}[i] },
		func(i int) float64 { return map[int]float64{0: -1, 1: 1, 256: -1}[i] },
	}
	for _, name := range kerngenSpread(buffers, 3) {
		try := func(what string, value func(cell kerngenCell, i int) float64) {
			c.tryValues(what, c.oracle.workingSize(), buffers, func(p *kerngenPart, _, i int) float64 {
				if p.name != name {
					return 1
				}
				return value(p.cell(i), i/len(p.layout.Slots))
			})
		}
		for _, walk := range walks {
			try("huge terms that cancel", func(cell kerngenCell, i int) float64 {
				return walk(i) * 0.6 * kerngenFormatOf(cell).most
			})
			for _, size := range []float64{0.6, 0.55, 0.515} { // a square is out of range, and then subnormal
				if c.oracle.products {
					try("factors that cancel", func(cell kerngenCell, i int) float64 {
						return math.Pow(kerngenFormatOf(cell).most, size*walk(i))
					})
				}
			}
		}
		if c.oracle.products {
			try("factors near 1", func(kerngenCell, int) float64 { return 0.9 + r.unit()/5 })
			try("large factors after a zero", func(_ kerngenCell, i int) float64 {
				return math.Min(float64(i), 1) * 1e30
			})
			try("a subnormal factor among ones", func(cell kerngenCell, i int) float64 {
				return math.Max(math.Min(float64(i), 1), kerngenPower(cell, -0.98))
			})
		}
		for seed := 0; seed < 4 && c.oracle.scans; seed++ {
			try("zeros among positive terms", func(kerngenCell, int) float64 { return float64(r.below(2)) * r.unit() })
		}
	}
}
