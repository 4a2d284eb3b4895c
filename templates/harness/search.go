package harness

import (
	"maps"
	"slices"
)

// kerngenSearch looks for recipes on which the source really runs.
type kerngenSearch struct {
	oracle  *kerngenOracle
	knobs   []kerngenKnob
	random  kerngenRandom
	grades  map[string]kerngenGrade // by the options of a recipe
	shallow int                     // how many recipes had that grade
}

const (
	kerngenGuesses     = 6000
	kerngenMostHangs   = 4
	kerngenMostShallow = 40 // then there is probably nothing deeper
)

// kerngenFindRecipes returns the simplest recipe that works, then a few others
// for variety. It returns none if every guess left the source idle.
func kerngenFindRecipes(o *kerngenOracle) []kerngenRecipe {
	s := &kerngenSearch{oracle: o, grades: map[string]kerngenGrade{}}
	_, consulted := kerngenBuild(o, nil, kerngenSample{n: 1})
	for _, knob := range consulted {
		if !slices.Contains(s.knobs, knob) {
			s.knobs = append(s.knobs, knob)
		}
	}
	var best kerngenRecipe
	grade := kerngenIdle
	for try := 0; try < kerngenGuesses && grade < kerngenDeep && s.shallow < kerngenMostShallow; try++ {
		if recipe := s.guess(try); s.grade(recipe) > grade {
			best, grade = recipe, s.grade(recipe)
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
		recipe[knob] = 0
		if knob.kind == kerngenIntegerData || knob.kind == kerngenRealData {
			recipe[knob] = try % int(kerngenContents)
		}
	}
	if try < int(kerngenContents) {
		return recipe
	}
	for moves := 1 + s.random.below(4); moves > 0; moves-- {
		recipe = s.move(recipe, func(kind kerngenKnobKind, option int) bool { return s.worthTrying(try, kind, option) })
	}
	return recipe
}

// worthTrying reports whether a guess may use an option yet. Early guesses keep
// every dimension of a nest growing with n, since a matrix with one row works
// as well as any and tests little; and they keep a flat loop's slices linear
// and its strides and offsets at 1.
func (s *kerngenSearch) worthTrying(try int, kind kerngenKnobKind, option int) bool {
	early, nested := try < kerngenGuesses/8, s.oracle.depth > 1
	switch kind {
	case kerngenLength:
		length := kerngenLengths[option]
		return !early || length.grows() && (nested || length.nn == 0)
	case kerngenInteger:
		if early {
			return !nested && kerngenIntegers[option] == kerngenFormula{plus: 1}
		}
		return try > kerngenGuesses/2 || kerngenIntegers[option] != kerngenFormula{}
	}
	return true
}

// move gives one option to some knobs of one kind, since slices that must
// change tend to change together. An option that is not allowed changes nothing.
func (s *kerngenSearch) move(recipe kerngenRecipe, allowed func(kind kerngenKnobKind, option int) bool) kerngenRecipe {
	if len(s.knobs) == 0 {
		return recipe
	}
	first := s.knobs[s.random.below(len(s.knobs))]
	option := s.random.below(first.kind.options())
	if !allowed(first.kind, option) {
		return recipe
	}
	group, share := []kerngenKnob{first}, s.random.below(4)
	for _, knob := range s.knobs {
		if knob.kind == first.kind && s.random.below(4) < share {
			group = append(group, knob)
		}
	}
	return recipe.with(option, group...)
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
					if option < recipe[knob] && s.grade(simpler) >= grade {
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
	add := func(recipe kerngenRecipe) {
		known := slices.ContainsFunc(recipes, func(r kerngenRecipe) bool { return maps.Equal(r, recipe) })
		if !known && s.oracle.hangs == 0 && s.comparable(recipe, first) && s.grade(recipe) >= grade {
			recipes = append(recipes, recipe)
		}
	}
	allowed := func(kind kerngenKnobKind, option int) bool { return s.worthTrying(kerngenGuesses/2, kind, option) }
	for try := 0; try < 300 && len(recipes) < 9; try++ {
		add(s.move(s.move(first, allowed), allowed))
	}
	return recipes
}

// comparable reports whether recipe has no slice far longer than in first, and
// scales if first does.
func (s *kerngenSearch) comparable(recipe, first kerngenRecipe) bool {
	for _, knob := range s.knobs {
		if knob.kind != kerngenLength {
			continue
		}
		now, before := kerngenLengths[recipe[knob]], kerngenLengths[first[knob]]
		if now.at(20) > 2*before.at(20) || now.at(1000) > 2*before.at(1000) {
			return false
		}
	}
	return !s.fixedLengths(recipe) || s.fixedLengths(first)
}
