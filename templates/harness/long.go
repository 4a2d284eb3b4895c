package harness

import (
	"math"
	"slices"
)

// kerngenLongest is the longest input. Assembly works through it in chunks, of which it has over two.
const kerngenLongest = 1<<18 + 37

func (c *kerngenChecker) tryLongInputs() {
	for _, recipe := range c.linearRecipes() {
		c.tryLong(recipe)
	}
}

// tryLong has whole numbers, which most sums add exactly, and then an input on which all depends on the last element.
func (c *kerngenChecker) tryLong(recipe int) {
	n := kerngenLongest
	for !c.inputs.fits(recipe, n, 8*kerngenTrialBytes) {
		n = n/2 + 1
	}
	trial := c.trial(recipe, kerngenSample{n: n, style: kerngenWhole})
	whole := c.check(trial)
	if whole == nil || c.inputs.supplier.IsValid() || c.writesEachEnd(trial, whole) {
		return
	}
	best, most := 0, 0.0
	for seed := 0; seed < 64 && most < 0.999; seed++ {
		// The larger size shows where a product leaves the range. Both have the same second dimension.
		if c.weightOfLast(recipe, 35+n%5, seed) > most {
			if weight := c.weightOfLast(recipe, 1100+n%5, seed); weight > most {
				best, most = seed, weight
			}
		}
	}
	if most == 0 {
		return
	}
	if trial := c.oddLast(recipe, n, best); c.oracle.depth < 2 || c.cheap(trial) {
		trial.risky = false // it has been tried at a small size
		c.check(trial)
	}
}

// cheap reports whether the source takes only a few steps for each unit of a trial's size.
func (c *kerngenChecker) cheap(trial kerngenTrial) bool {
	return c.trace(kerngenNewImage(c.oracle.params, trial.args), 16*trial.n) != nil
}

// linearRecipes returns some on which the kernel is cheap, as a flat loop always is.
// A nest may need new ones, in which one dimension or another stays small.
func (c *kerngenChecker) linearRecipes() (recipes []int) {
	linear := func(recipe int) bool {
		trial := func(n int) kerngenTrial { return c.trial(recipe, kerngenSample{n: n, style: kerngenWhole}) }
		if !c.cheap(trial(101)) || !c.inputs.fits(recipe, 2001, kerngenTrialBytes) || !c.cheap(trial(2001)) {
			return false
		}
		_, outcome := c.oracle.run(trial(2001).args)
		return outcome != nil && !outcome.panicked()
	}
	if c.oracle.depth < 2 || linear(0) {
		return []int{0}
	} else if c.inputs.supplier.IsValid() {
		return nil
	}
	for _, narrow := range kerngenNarrowings(c.oracle, c.inputs.recipes[0]) {
		if c.inputs.recipes = append(c.inputs.recipes, narrow); len(recipes) < 2 && linear(len(c.inputs.recipes)-1) {
			recipes = append(recipes, len(c.inputs.recipes)-1)
		}
	}
	return recipes
}

// kerngenNarrowings returns a recipe with oblongs for its squares, and each length or integer in turn the short side.
func kerngenNarrowings(o *kerngenOracle, recipe kerngenRecipe) (recipes []kerngenRecipe) {
	_, knobs := kerngenBuild(o, recipe, kerngenSample{n: 1})
	for _, knob := range knobs {
		if knob.kind == kerngenLength && kerngenLengths[recipe[knob]].nn > 0 {
			recipe = recipe.with(slices.Index(kerngenLengths, kerngenFormula{nm: 1}), knob)
		}
	}
	for _, knob := range knobs {
		switch knob.kind {
		case kerngenLength:
			recipes = append(recipes, recipe.with(slices.Index(kerngenLengths, kerngenFormula{m: 1}), knob))
		case kerngenInteger:
			recipes = append(recipes, recipe.with(slices.Index(kerngenIntegers, kerngenFormula{m: 1}), knob))
		}
	}
	return recipes
}

// writesEachEnd reports whether a trial's only outputs are long buffers, whose last elements it changed.
func (c *kerngenChecker) writesEachEnd(trial kerngenTrial, outcome *kerngenOutcome) bool {
	input := kerngenNewImage(c.oracle.params, trial.args)
	for i, p := range outcome.parts {
		if p.result || i >= len(input.parts) {
			return false
		}
		changed := !slices.Equal(p.data, input.parts[i].data)
		if changed && (p.length < trial.n/2 || !outcome.produced(input, i, p.cells()-1)) {
			return false
		}
	}
	return !c.oracle.regroups
}

// oddLast returns a trial whose buffers hold one value, but for what the last iteration reads.
func (c *kerngenChecker) oddLast(recipe, n, seed int) kerngenTrial {
	r := kerngenRandom(seed)
	trial := c.trial(recipe, kerngenSample{n: n, style: kerngenUniform, seed: seed})
	trial.what, trial.risky = "one value but for the last element", true
	parts := kerngenParts(c.oracle.params, trial.args)
	values := append(c.oracle.valuesWith(parts), []kerngenValue{{1e18, 1<<63 - 1}, {-1e18, 1 << 63}, {60, 1}, {}}...)
	if seed >= 16 {
		values = append(values, kerngenValue{math.NaN(), 127}, kerngenValue{math.NaN(), 128}, kerngenValueOf(-1))
	}
	for _, p := range parts {
		v, chosen := values[r.below(len(values))], r.below(4) > 0
		if chosen && p.length >= n/8 && !slices.Contains(c.outputs, p.name) {
			for i := p.cells() - (p.cells()+n-1)/n; i < p.cells(); i++ {
				kerngenSet(p.cell(i), v, 0)
			}
		}
	}
	return trial
}

// weightOfLast measures, from 0 to 1, how much the outputs of oddLast
// would change if its last element were like the others, or missing.
func (c *kerngenChecker) weightOfLast(recipe, n, seed int) float64 {
	trial := c.oddLast(recipe, n, seed)
	_, admitted := c.admit(trial, kerngenNewImage(c.oracle.params, trial.args))
	if !admitted || c.oracle.depth > 1 && !c.cheap(trial) {
		return 0
	}
	input, odd := c.oracle.run(trial.args)
	weight := 1.0
	for _, size := range []int{n, n - 1} {
		_, even := c.oracle.run(c.inputs.args(recipe, kerngenSample{n: size, style: kerngenUniform, seed: seed}))
		if odd == nil || odd.panicked() || even == nil {
			return 0
		}
		change := 0.0
		odd.eachOutput(input, func(part, cell int) {
			if part >= len(even.parts) || cell >= even.parts[part].cells() {
				change = 1
			} else if a, b := odd.parts[part].cell(cell), even.parts[part].cell(cell); !a.Same(b) &&
				kerngenFinite(b.Value()) {
				relative := math.Abs(a.Value()-b.Value()) / (math.Abs(a.Value()) + math.Abs(b.Value()))
				if !a.IsFloat() || math.IsNaN(relative) {
					relative = 1
				}
				change = math.Max(change, relative)
			}
		})
		weight = math.Min(weight, change)
	}
	return weight
}
