package harness

import (
	"bytes"
	"fmt"
	"math"
)

// kerngenBound decides whether an outcome differs from the source's by
// rounding alone. It runs the instrumented copy with one kind of noise after
// another, until each output lies in the range that those runs give it.
// Cancellation and jumps so widen the bounds of just the outputs that they affect.
type kerngenBound struct {
	oracle *kerngenOracle
	input  *kerngenImage
	want   *kerngenOutcome
	n      int

	runs     int
	steps    int // of the first run
	sums     kerngenSums
	first    *kerngenOutcome  // of the run without noise
	ranges   [][]kerngenRange // of each cell, in the parts that noise has moved
	unstable bool             // noise has changed a panic or a length
}

// kerngenMostRuns is spent only on an outcome that is about to fail.
const kerngenMostRuns = 300

// violation describes how got leaves the bound. It is empty if it does not.
func (b *kerngenBound) violation(got *kerngenOutcome) string {
	if !b.oracle.inexact() && !b.oracle.nanBits || b.oracle.instrumented == nil {
		return got.difference(b.want, nil)
	}
	problem := got.difference(b.want, func(part, cell int, c kerngenCell) bool {
		long := b.n > kerngenLongest/8 && b.want.parts[part].length > b.n/2
		if long && kerngenCloseTo(c, b.want.parts[part].cell(cell)) {
			return true // long trials look for lost elements, and leave the last bits to short ones
		}
		return b.eventually(func() bool { return b.admits(part, cell, c) })
	})
	if got.shapeDifference(b.want) != "" {
		b.eventually(func() bool { return false })
	} else if problem == "" && b.oracle.scans && b.runs > 0 && !b.sums.negative {
		problem = b.disorder(got)
	}
	if b.unstable {
		return ""
	}
	return problem
}

// eventually adds runs until a condition holds, and reports whether it does.
func (b *kerngenBound) eventually(holds func() bool) bool {
	for !b.unstable && (b.runs < 3 || !holds()) {
		if b.runs >= kerngenMostRuns || b.runs >= 16 && b.runs >= 1<<24/(b.steps+1) {
			return false
		}
		b.run()
	}
	return true
}

func (b *kerngenBound) run() {
	t := &kerngenTrace{budget: 16*b.steps + 1<<16, noise: kerngenNewNoise(&b.oracle.kerngenTraits, b.runs, b.sums)}
	if b.runs == 0 {
		t.budget = 1 << 26
	}
	outcome := b.oracle.trace(t, b.input.clone(kerngenOnHeap))
	if b.runs++; outcome == nil || b.first != nil && outcome.shapeDifference(b.first) != "" {
		b.unstable = true
		return
	}
	if b.first == nil {
		b.first, b.steps, b.sums = outcome, int(t.steps.Load()), t.noise.sums
		b.ranges = make([][]kerngenRange, len(outcome.parts))
		if b.oracle.depth > 1 { // then the terms belong to many sums
			most := float64(b.input.longest()) + float64(b.n)*float64(b.n)
			b.sums.terms = math.Min(b.sums.terms/math.Max(1, b.sums.starts/2), most)
		}
		return
	}
	for i := range outcome.parts {
		if b.ranges[i] == nil && !bytes.Equal(outcome.parts[i].data, b.first.parts[i].data) {
			b.ranges[i] = kerngenRangesOf(&b.first.parts[i])
		}
		kerngenWiden(b.ranges[i], &outcome.parts[i], b.oracle.scans)
	}
}

func (b *kerngenBound) admits(part, cell int, got kerngenCell) bool {
	if part >= len(b.first.parts) || cell >= b.first.parts[part].cells() {
		return false
	}
	r, want := kerngenRangeOf(b.first.parts[part].cell(cell)), b.want.parts[part].cell(cell)
	if b.ranges[part] != nil {
		r = b.ranges[part][cell]
	}
	if r.admits(want) {
		return r.admits(got)
	}
	if b.want.panicked() {
		return kerngenFinite(got.Value()) == kerngenFinite(want.Value()) // hooks may have put the panic before a store
	}
	// The source has the last word, and may have been edited since the copy was made.
	return kerngenFinite(want.Value()) && math.Abs(got.Value()-want.Value()) < r.spread(want)/2
}

// disorder describes where got moves against every run, as a running sum of non-negative numbers must not.
func (b *kerngenBound) disorder(got *kerngenOutcome) string {
	for i := range got.parts {
		if p := &got.parts[i]; i < len(b.ranges) && len(b.ranges[i]) == p.cells() {
			for j := range p.cells() {
				move := p.move(j)
				if move != 0 && !b.eventually(func() bool { return b.ranges[i][j].moves != move^3 }) {
					before := j - len(p.layout.Slots)
					return fmt.Sprintf("a running sum turns back: %s = %v and %s = %v",
						p.cellName(before), p.cell(before), p.cellName(j), p.cell(j))
				}
			}
		}
	}
	return ""
}
