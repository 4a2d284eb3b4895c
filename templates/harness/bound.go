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
// outputs that they affect. A floor of 2·delta times the output's scale covers
// errors that no input controls.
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

// kerngenSafety multiplies a response, which is only a sample of the worst.
const kerngenSafety = 4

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
		allowed += kerngenSafety * response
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

// refine measures more responses, and reports whether any were left to measure.
// Nearly every trial passes before the dear second stage.
func (b *kerngenBound) refine() bool {
	switch b.stage++; b.stage {
	case 1:
		for i := range b.want.parts {
			b.byReals = append(b.byReals, make([]float64, b.want.parts[i].cells()))
			b.byIntegers = append(b.byIntegers, make([]float64, b.want.parts[i].cells()))
		}
		b.measure(2, b.delta, true)
	case 2:
		b.measure(24, 4*b.delta, true)
		b.measure(8, b.delta, false)
	default:
		return false
	}
	return true
}

// measure runs the source on pairs of opposite nudges, so that an input at a
// jump crosses it in one of each pair.
func (b *kerngenBound) measure(pairs int, size float64, reals bool) {
	o, responses := b.rounding.oracle, b.byIntegers
	if reals {
		responses = b.byReals
	}
	for run := 0; run < 2*pairs; run++ {
		args := b.input.clone(kerngenOnHeap)
		random := kerngenRandom(b.stage<<16 + run/2)
		if !kerngenNudge(kerngenParts(o.params, args), &random, size*float64(1-run%2*2), reals) {
			return
		}
		outcome := o.call(args)
		if outcome == nil {
			return
		}
		if outcome.shapeDifference(b.want) != "" {
			b.unstable = b.unstable || reals
			continue
		}
		for i, cells := range responses {
			for j := range cells {
				if d := kerngenDistance(outcome.parts[i].cell(j), b.want.parts[i].cell(j)); d > cells[j] {
					cells[j] = d
				}
			}
		}
	}
}

// kerngenNudge moves every float, or else every integer in a buffer, by a
// random part of size, relatively. It reports whether there was any.
func kerngenNudge(parts []kerngenPart, r *kerngenRandom, size float64, reals bool) (found bool) {
	for _, p := range parts {
		for i, count := 0, p.cells(); i < count; i++ {
			c := p.cell(i)
			if c.isFloat() != reals || c.kind == reflect.Bool || !reals && !p.isBuffer() {
				continue
			}
			found = true
			v, change := c.value(), size*(2*r.unit()-1)
			if reals {
				c.setFloat(v * (1 + change))
				continue
			}
			// Integers move by at least 1, but neither change sign nor wrap.
			step := math.Copysign(math.Ceil(math.Abs(v*change)+0.5), change)
			if (v+step < 0) == (v < 0) && math.Abs(v+step) <= float64(c.largest()) {
				c.setBits(c.bits() + uint64(int64(step)))
			}
		}
	}
	return found
}
