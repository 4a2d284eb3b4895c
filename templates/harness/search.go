package harness

import "reflect"

// kerngenGrade says how much of a kernel some arguments bring into play.
type kerngenGrade int

const (
	kerngenIdle    kerngenGrade = iota // it panics or does nothing
	kerngenShallow                     // it writes, or its results vary
	kerngenDeep                        // it writes much, or depends on late elements
)

// kerngenSearch looks for recipes on which the source really runs.
type kerngenSearch struct {
	oracle *kerngenOracle
	knobs  []kerngenKnob
	random kerngenRandom
}

const (
	kerngenGuesses   = 6000
	kerngenMostHangs = 4
)

// kerngenProbeSizes are primes, so that few formulas agree at both.
var kerngenProbeSizes = []int{13, 29}

// kerngenFindRecipes returns the simplest recipe that works, then a few others
// for variety. It returns none if every guess left the source idle.
func kerngenFindRecipes(o *kerngenOracle) []kerngenRecipe {
	s := &kerngenSearch{oracle: o}
	_, consulted := kerngenBuild(o, nil, kerngenSample{n: 1})
	seen := map[kerngenKnob]bool{}
	for _, knob := range consulted {
		if !seen[knob] {
			seen[knob] = true
			s.knobs = append(s.knobs, knob)
		}
	}
	var best kerngenRecipe
	grade := kerngenIdle
	for try := 0; try < kerngenGuesses && grade < kerngenDeep && o.hangs < kerngenMostHangs; try++ {
		if recipe := s.guess(try); s.reaches(recipe, grade+1) {
			best, grade = recipe, grade+1
			if grade < kerngenDeep && s.reaches(recipe, kerngenDeep) {
				grade = kerngenDeep
			}
		}
		if grade == kerngenShallow {
			try += 9 // a better recipe is worth only a tenth of the effort
		}
	}
	if grade == kerngenIdle {
		return nil
	}
	return s.vary(s.simplify(best, grade), grade)
}

// guess starts with equal lengths and each kind of content, and then departs
// from those at random.
func (s *kerngenSearch) guess(try int) kerngenRecipe {
	recipe := kerngenRecipe{}
	for _, knob := range s.knobs {
		if knob.kind == kerngenIntegerData || knob.kind == kerngenRealData {
			recipe[knob] = try % int(kerngenContents)
		}
	}
	if try < int(kerngenContents) {
		return recipe
	}
	for moves := 1 + s.random.below(4); moves > 0; moves-- {
		recipe = s.move(recipe, try > kerngenGuesses/2)
	}
	return recipe
}

// move gives one option to some knobs of one kind, since slices that must
// change tend to change together.
func (s *kerngenSearch) move(recipe kerngenRecipe, allowZero bool) kerngenRecipe {
	if len(s.knobs) == 0 {
		return recipe
	}
	first := s.knobs[s.random.below(len(s.knobs))]
	group, share := []kerngenKnob{first}, s.random.below(4)
	for _, knob := range s.knobs {
		if knob.kind == first.kind && s.random.below(4) < share {
			group = append(group, knob)
		}
	}
	options := first.kind.options()
	if first.kind == kerngenInteger && !allowZero {
		options--
	}
	return recipe.with(s.random.below(options), group...)
}

// simplify lowers each knob to the first option that keeps the grade.
func (s *kerngenSearch) simplify(recipe kerngenRecipe, grade kerngenGrade) kerngenRecipe {
	for changed := true; changed; {
		changed = false
		for _, knob := range s.knobs {
			var alike []kerngenKnob
			for _, other := range s.knobs {
				if other.kind == knob.kind && recipe[other] == recipe[knob] {
					alike = append(alike, other)
				}
			}
			for option := 0; option < recipe[knob]; option++ {
				for _, simpler := range []kerngenRecipe{recipe.with(option, alike...), recipe.with(option, knob)} {
					if option < recipe[knob] && s.reaches(simpler, grade) {
						recipe, changed = simpler, true
					}
				}
			}
		}
	}
	return recipe
}

// vary adds recipes that are no dearer than the first: oblong matrices, unequal
// lengths, other scalars.
func (s *kerngenSearch) vary(first kerngenRecipe, grade kerngenGrade) []kerngenRecipe {
	recipes := []kerngenRecipe{first}
	for try := 0; try < 300 && len(recipes) < 7 && s.oracle.hangs == 0; try++ {
		recipe := s.move(s.move(first, false), false)
		if !reflect.DeepEqual(recipe, first) && s.comparable(recipe, first) && s.reaches(recipe, grade) {
			recipes = append(recipes, recipe)
		}
	}
	return recipes
}

// comparable reports whether some length of recipe grows with the size, where
// one of first does, and none is far longer than in first.
func (s *kerngenSearch) comparable(recipe, first kerngenRecipe) bool {
	grows, grew := false, false
	for _, knob := range s.knobs {
		if knob.kind != kerngenLength {
			continue
		}
		now, before := kerngenLengths[recipe[knob]], kerngenLengths[first[knob]]
		if now.at(20) > 2*before.at(20) || now.at(1000) > 2*before.at(1000) {
			return false
		}
		grows, grew = grows || now.at(1000) >= 1000, grew || before.at(1000) >= 1000
	}
	return grows || !grew
}

func (s *kerngenSearch) reaches(recipe kerngenRecipe, grade kerngenGrade) bool {
	for _, n := range kerngenProbeSizes {
		if s.oracle.hangs >= kerngenMostHangs || s.grade(recipe, n) < grade {
			return false
		}
	}
	return true
}

// grade runs the source on pairs of arguments that differ in their later halves.
func (s *kerngenSearch) grade(recipe kerngenRecipe, n int) kerngenGrade {
	run := func(sample kerngenSample) (*kerngenImage, *kerngenOutcome) {
		args, _ := kerngenBuild(s.oracle, recipe, sample)
		return s.oracle.run(args)
	}
	var activity kerngenActivity
	styles := []kerngenStyle{kerngenRandomData, kerngenWhole, kerngenPositive}
	for seed := 0; seed < 16; seed++ {
		sample := kerngenSample{n: n, style: kerngenNeedle, seed: seed}
		if seed < len(styles) {
			sample.style = styles[seed]
		}
		input, outcome := run(sample)
		if outcome == nil || outcome.panicked() && seed == 0 {
			return kerngenIdle
		}
		if sample.tailSeed++; len(input.blocks) == 0 {
			sample.n++ // with no buffers, only the scalars can matter
		}
		otherInput, other := run(sample)
		if other == nil || other.panicked() && seed == 0 {
			return kerngenIdle
		}
		if outcome.panicked() || other.shapeDifference(outcome) != "" && other.panicked() {
			continue
		}
		if activity.record(input, outcome) > n/4 || other.shapeDifference(outcome) != "" {
			return kerngenDeep
		}
		moved := false
		outcome.eachOutput(input, func(part, cell int) {
			a, b := outcome.parts[part].cell(cell), other.parts[part].cell(cell)
			moved = moved || !a.same(b) && !a.isNaN() && !b.isNaN() && other.produced(otherInput, part, cell)
		})
		if moved {
			return kerngenDeep
		}
	}
	if activity.observed {
		return kerngenShallow
	}
	return kerngenIdle
}

// kerngenActivity watches calls for a write, or for results that vary.
type kerngenActivity struct {
	observed bool
	results  *kerngenOutcome // of the first call
}

// record notes a call that returned, and counts the distinct values it wrote.
func (a *kerngenActivity) record(input *kerngenImage, outcome *kerngenOutcome) int {
	written := map[uint64]bool{}
	outcome.eachOutput(input, func(part, cell int) {
		if p := &outcome.parts[part]; !p.result {
			written[p.cell(cell).bits()] = true
		}
	})
	results := &kerngenOutcome{}
	for _, p := range outcome.parts {
		if p.result {
			results.parts = append(results.parts, p)
		}
	}
	if a.results == nil {
		a.results = results
	}
	a.observed = a.observed || len(written) > 0 || results.difference(a.results, nil) != ""
	return len(written)
}
