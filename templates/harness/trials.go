package harness

import (
	"fmt"
	"reflect"
)

// kerngenTrialBytes bounds the arguments of one trial.
const kerngenTrialBytes = 4 << 20

// sizes lists the values of n to test. A nest of depth d may cost n to the d.
func (t kerngenTraits) sizes() []int {
	dense, sparse := 70, []int{127, 128, 129, 255, 256, 257, 511, 512, 513, 1023, 1024, 1025, 4095, 4097}
	if t.depth == 2 {
		sparse = []int{127, 129, 257}
	} else if t.depth > 2 {
		dense, sparse = 20, []int{23, 24, 25, 31, 32, 33, 41, 67}
	}
	var sizes []int
	for n := 0; n <= dense; n++ {
		sizes = append(sizes, n)
	}
	return append(sizes, sparse...)
}

// workingSize is long enough for unrolled vector code, and cheap to repeat.
func (t kerngenTraits) workingSize() int {
	switch {
	case t.depth > 2:
		return 19
	case t.depth == 2:
		return 43
	}
	return 299
}

func (c *kerngenChecker) tryLengths() {
	styles := []kerngenStyle{kerngenRandomData, kerngenWhole, kerngenPositive, kerngenNeedle, kerngenBroad}
	try := func(recipe int, s kerngenSample) {
		for !c.inputs.fits(recipe, s.n, kerngenTrialBytes) {
			s.n = s.n/2 + 1
		}
		c.check(c.trial(recipe, s))
	}
	for i, n := range c.oracle.sizes() {
		try(0, kerngenSample{n: n, style: styles[i%2], seed: i})
		if c.oracle.depth < 2 || n <= c.oracle.workingSize() {
			try(i/2, kerngenSample{n: n, style: styles[i%len(styles)], seed: i + 1, slack: i % 3 * 4})
		}
	}
	if c.oracle.depth < 2 {
		try(0, kerngenSample{n: 1<<14 + 5, style: kerngenNeedle})
	}
}

func (c *kerngenChecker) trySpecialValues() {
	styles := []kerngenStyle{kerngenSpecial, kerngenNeedle, kerngenExtreme}
	for seed := range 24 {
		sample := kerngenSample{n: c.oracle.workingSize() - seed/2, style: styles[seed/2%len(styles)], seed: seed}
		trial := c.trial(0, sample)
		trial.risky = true
		c.check(trial)
	}
	if c.oracle.depth > 1 {
		return
	}
	// A search must be able to end in any lane, and a condition to hold in few.
	seeds := 24
	if c.oracle.source.Type().NumOut() > 0 {
		seeds = 150
	}
	for seed := range seeds {
		c.check(c.trial(0, kerngenSample{n: 48 + seed*37%90, style: kerngenNeedle, seed: seed}))
	}
	// Whole vectors leave nothing to a scalar tail, so their last store is the vector code's.
	for seed, style := range []kerngenStyle{kerngenRandomData, kerngenNeedle, kerngenWhole, kerngenNeedle} {
		trial := c.trial(0, kerngenSample{n: 256, style: style, seed: seed})
		trial.what += " in whole vectors"
		c.check(trial)
	}
}

// edited returns a typical trial and its parts, for the caller to edit.
func (c *kerngenChecker) edited(seed int) (kerngenTrial, []kerngenPart) {
	trial := c.trial(0, kerngenSample{n: c.oracle.workingSize(), style: kerngenRandomData, seed: seed})
	return trial, kerngenParts(c.oracle.params, trial.args)
}

// kerngenSpread returns at most limit items, evenly spaced.
func kerngenSpread[T any](items []T, limit int) []T {
	if len(items) <= limit {
		return items
	}
	chosen := make([]T, limit)
	for i := range chosen {
		chosen[i] = items[i*(len(items)-1)/(limit-1)]
	}
	return chosen
}

// kerngenSlices returns the indices of the parts that are non-empty slices.
func kerngenSlices(parts []kerngenPart) (indices []int) {
	for i, p := range parts {
		if p.holder.Kind() == reflect.Slice && p.length > 0 {
			indices = append(indices, i)
		}
	}
	return kerngenSpread(indices, 16)
}

func (c *kerngenChecker) tryShortSlices() {
	cuts := []struct {
		what  string
		apply func(v reflect.Value) reflect.Value
	}{
		{"one short, with capacity to spare", func(v reflect.Value) reflect.Value { return v.Slice(0, v.Len()-1) }},
		{"cut short", func(v reflect.Value) reflect.Value { return v.Slice3(0, v.Len()*2/3, v.Len()*2/3) }},
		{"nil", func(v reflect.Value) reflect.Value { return reflect.Zero(v.Type()) }},
	}
	_, parts := c.edited(0)
	for _, i := range kerngenSlices(parts) {
		for _, cut := range cuts {
			trial, parts := c.edited(0)
			parts[i].holder.Set(cut.apply(parts[i].holder))
			trial.what = parts[i].name + " " + cut.what
			c.check(trial)
		}
	}
}

// tryOverlaps lays each slice that the source writes over each other of its
// type: in place, then ahead and behind by distances around vector widths.
func (c *kerngenChecker) tryOverlaps() {
	trial, parts := c.edited(0)
	input, outcome := c.oracle.run(trial.args)
	if outcome == nil {
		return
	}
	written := map[int]bool{}
	outcome.eachOutput(input, func(part, _ int) { written[part] = true })
	var pairs [][2]int
	for _, i := range kerngenSlices(parts) {
		for _, j := range kerngenSlices(parts) {
			if i < j && (written[i] || written[j]) && parts[i].holder.Type().Elem() == parts[j].holder.Type().Elem() {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	pairs = kerngenSpread(pairs, 16)
	distances := []int{3, 7, 15, 31, 63, 127, 2, 8, 17, 40}
	for k, pair := range pairs {
		c.tryOverlap(pair[0], pair[1], 0)
		chosen := []int{1}
		for d := k % len(distances); d < len(distances); d += len(pairs) {
			chosen = append(chosen, distances[d])
		}
		for _, distance := range chosen {
			c.tryOverlap(pair[0], pair[1], distance)
			c.tryOverlap(pair[1], pair[0], distance)
		}
	}
}

func (c *kerngenChecker) tryOverlap(i, j, distance int) {
	trial, parts := c.edited(0)
	first, second := parts[i].holder, parts[j].holder
	if distance >= first.Len() {
		return
	}
	end := distance + second.Len()
	shared := reflect.MakeSlice(reflect.SliceOf(first.Type().Elem()), first.Len()+end, first.Len()+end)
	reflect.Copy(shared, first)
	reflect.Copy(shared.Slice(distance, end), second)
	first.Set(shared.Slice3(0, first.Len(), first.Len()))
	second.Set(shared.Slice3(distance, end, end))
	trial.what = fmt.Sprintf("%s starts at %s[%d]", parts[j].name, parts[i].name, distance)
	trial.shifted = distance > 0
	c.check(trial)
}

// tryBadIntegers puts each integer argument out of step with the slices.
func (c *kerngenChecker) tryBadIntegers() {
	_, parts := c.edited(0)
	var integers []int
	for i, p := range parts {
		if !p.isBuffer() && p.cells() == 1 && !p.cell(0).IsFloat() && p.cell(0).Kind != reflect.Bool {
			integers = append(integers, i)
		}
	}
	for _, i := range kerngenSpread(integers, 8) {
		try := func(value int64) *kerngenOutcome {
			trial, parts := c.edited(0)
			parts[i].cell(0).SetBits(uint64(value))
			trial.what, trial.risky = "a changed "+parts[i].name, true
			return c.check(trial)
		}
		value := parts[i].cell(0).Signed()
		try(value + 1)
		try(1) // often a stride with a path of its own
		// A value that can be too large is a bound or an offset. Any other may
		// be a step, with which zero would never end.
		if outcome := try(4*value + 2*int64(c.oracle.workingSize())); outcome != nil && outcome.panicked() {
			try(0)
			if parts[i].cell(0).IsSigned() {
				try(-1)
			}
		}
	}
}
