package harness

import "fmt"

// kerngenGrade says how much of a kernel some arguments bring into play.
type kerngenGrade int

const (
	kerngenIdle    kerngenGrade = iota // it panics or does nothing
	kerngenShallow                     // it writes, or its results vary
	kerngenDeep                        // it writes much, or depends on late elements
)

// grade judges a recipe by its worst size. The sizes differ in parity and in
// the second dimension, so that few formulas agree at all of them.
func (s *kerngenSearch) grade(recipe kerngenRecipe) kerngenGrade {
	options := make([]int, len(s.knobs))
	for i, knob := range s.knobs {
		options[i] = recipe[knob]
	}
	key := fmt.Sprint(options)
	if known, ok := s.grades[key]; ok {
		return known
	}
	sizes := []int{13, 29, 70}
	if s.oracle.depth > 2 {
		sizes[2] = 40
	}
	worst := kerngenDeep
	for _, n := range sizes {
		if worst == kerngenIdle || s.oracle.hangs >= kerngenMostHangs {
			worst = kerngenIdle
		} else if grade := s.gradeAt(recipe, n); grade < worst {
			worst = grade
		}
	}
	if worst == kerngenDeep && s.fixedLengths(recipe) {
		worst = kerngenShallow
	}
	if worst == kerngenShallow {
		s.shallow++
	}
	s.grades[key] = worst
	return worst
}

// fixedLengths reports whether there are slices and none grows with the size.
func (s *kerngenSearch) fixedLengths(recipe kerngenRecipe) (fixed bool) {
	for _, knob := range s.knobs {
		if knob.kind == kerngenLength {
			if fixed = !kerngenLengths[recipe[knob]].grows(); !fixed {
				break
			}
		}
	}
	return fixed
}

// gradeAt runs the source on pairs of arguments that differ in their later halves.
func (s *kerngenSearch) gradeAt(recipe kerngenRecipe, n int) kerngenGrade {
	run := func(sample kerngenSample) (*kerngenImage, *kerngenOutcome) {
		args, _ := kerngenBuild(s.oracle, recipe, sample)
		if (sample.style == kerngenSpecial || sample.style == kerngenMixed) && !s.oracle.ends(args) {
			return kerngenNewImage(s.oracle.params, args), &kerngenOutcome{ending: "ran on"} // counts as a panic
		}
		return s.oracle.run(args)
	}
	var activity kerngenActivity
	styles := []kerngenStyle{kerngenRandomData, kerngenWhole, kerngenPositive}
	for seed := range 22 {
		sample := kerngenSample{n: n, style: kerngenNeedle, seed: seed}
		if seed < len(styles) {
			sample.style = styles[seed]
		} else if seed >= 18 {
			sample.style = kerngenMixed
		} else if seed >= 14 {
			sample.style = kerngenSpecial
		}
		input, outcome := run(sample)
		if outcome == nil || outcome.panicked() && seed == 0 {
			return kerngenIdle
		}
		if sample.tailSeed++; len(input.blocks) == 0 {
			sample.n += 1 + seed // with no buffers, only the scalars can matter
		}
		otherInput, other := run(sample)
		if other == nil || other.panicked() && seed == 0 {
			return kerngenIdle
		}
		if outcome.panicked() || other.panicked() {
			continue
		}
		if activity.record(input, outcome) > n/4 || other.shapeDifference(outcome) != "" {
			return kerngenDeep
		}
		moved := false
		outcome.eachOutput(input, func(part, cell int) {
			a, b := outcome.parts[part].cell(cell), other.parts[part].cell(cell)
			moved = moved || !a.Same(b) && !a.IsNaN() && !b.IsNaN() && other.produced(otherInput, part, cell)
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
			written[p.cell(cell).Bits()] = true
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
