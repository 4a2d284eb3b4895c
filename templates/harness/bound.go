package harness

import (
	"math"
	"reflect"
)

// kerngenBound decides whether an outcome differs from the source's by
// rounding alone.
//
// A computation with k roundings gives the exact result for terms that are off
// by at most delta = k·unit, relatively. So the source is run again on inputs
// nudged by that much, and an output may be off by a few times its largest
// response. Cancellation and jumps then widen the bound of exactly those
// outputs that they affect. Errors that so small a nudge cannot stir are covered
// by the source's own rounding noise, and by 2·delta times the output's scale.
type kerngenBound struct {
	rounding *kerngenRounding
	input    *kerngenImage
	want     *kerngenOutcome
	delta    float64
	exact    bool // outputs with bits to spare must be equal

	stage      int
	floor      []float64   // for each part
	byReals    [][]float64 // largest response of each cell to nudged floats
	byIntegers [][]float64 // and to nudged integer elements
	unstable   bool        // nudged floats changed a panic or a length
}

// safety multiplies a response, which is only a sample of the worst. Where a
// formula amplifies its own rounding, the response shows the source's half ULP
// in place of an approximation's several.
func (b *kerngenBound) safety() float64 {
	if b.rounding.oracle.math {
		return 32
	}
	return 4
}

// violation describes how got leaves the bound. It is empty if it does not.
func (b *kerngenBound) violation(got *kerngenOutcome) string {
	if !b.rounding.oracle.inexact() {
		return got.difference(b.want, nil)
	}
	for {
		problem := got.difference(b.want, b.excuses)
		if problem == "" || b.unstable {
			return ""
		}
		if !b.refine() {
			return problem
		}
	}
}

func (b *kerngenBound) excuses(part, cell int, got kerngenCell) bool {
	r, want := b.rounding, b.want.parts[part].cell(cell)
	if b.exact && want.isFloat() && kerngenOnGrid(want.value(), 1<<20) {
		return got.value() == want.value()
	}
	allowed := 0.0
	if want.isFloat() {
		overflows := func(c kerngenCell) bool { return !(math.Abs(c.value()) < r.huge) }
		if overflows(got) && overflows(want) {
			return true // fusing turns Inf-Inf into Inf, and regrouping moves an overflow
		}
		if r.oracle.products && (overflows(got) || overflows(want) || got.value() == 0 || want.value() == 0) && b.delta > 32*r.unit {
			return true // a long product may leave the range in one order only
		}
		allowed = b.floorOf(part)
	} else if !r.realInputs && (r.oracle.fuses || r.oracle.math) && want.kind != reflect.Bool {
		allowed = 1 // a truncation that no nudge may reach
	}
	if b.stage > 0 {
		response := b.byReals[part][cell]
		if response == 0 {
			response = b.byIntegers[part][cell]
		}
		allowed += b.safety() * response
	}
	return kerngenDistance(got, want) <= allowed
}

func (b *kerngenBound) floorOf(part int) float64 {
	if b.floor == nil {
		for i := range b.want.parts {
			p := &b.want.parts[i]
			scale := math.Max(kerngenMagnitude(p), b.rounding.scale[p.name])
			if b.rounding.oracle.math {
				scale = math.Max(scale, 1) // as in 1+tanh(x), where the error outlives the value
			}
			b.floor = append(b.floor, 2*b.delta*scale+1/(b.rounding.huge*b.rounding.huge))
		}
	}
	return b.floor[part]
}

func kerngenDistance(a, b kerngenCell) float64 {
	distance := math.Abs(a.value() - b.value())
	switch {
	case a.same(b):
		return 0
	case math.IsNaN(distance):
		return math.Inf(1)
	case !a.isFloat():
		return math.Max(distance, 1) // wide integers can differ and round to one float
	}
	return distance
}
