package harness

import (
	"math"
	"reflect"
)

// refine measures more responses, and reports whether any were left to measure.
// Nearly every trial passes before the dear second stage.
func (b *kerngenBound) refine() bool {
	switch b.stage++; b.stage {
	case 1:
		for i := range b.want.parts {
			b.byReals = append(b.byReals, make([]float64, b.want.parts[i].cells()))
			b.byIntegers = append(b.byIntegers, make([]float64, b.want.parts[i].cells()))
		}
		b.unstable = !b.measure(b.byReals, 2, b.delta, kerngenNudgeReal, kerngenSlope)
	case 2:
		b.unstable = !b.measure(b.byReals, 24, 4*b.delta, kerngenNudgeReal, kerngenSlope)
		b.measure(b.byReals, 8, 8*math.Sqrt(b.rounding.unit), kerngenShakeReal, b.noise)
		b.measure(b.byIntegers, 8, b.delta, kerngenNudgeInteger, kerngenSlope)
	default:
		return false
	}
	return true
}

// kerngenNudge changes a cell by a relative amount, if it is of the right kind.
type kerngenNudge func(c kerngenCell, inBuffer bool, change float64)

func kerngenNudgeReal(c kerngenCell, _ bool, change float64) {
	if c.isFloat() {
		c.setFloat(c.value() * (1 + change))
	}
}

// kerngenShakeReal moves zeros too.
func kerngenShakeReal(c kerngenCell, inBuffer bool, change float64) {
	if c.isFloat() && c.value() == 0 {
		c.setFloat(change)
	} else {
		kerngenNudgeReal(c, inBuffer, change)
	}
}

// kerngenNudgeInteger moves elements by at least 1, short of wrapping or
// changing sign. It leaves scalars alone, as they are mostly dimensions.
func kerngenNudgeInteger(c kerngenCell, inBuffer bool, change float64) {
	if !inBuffer || c.isFloat() || c.kind == reflect.Bool {
		return
	}
	v := c.value()
	step := math.Copysign(math.Ceil(math.Abs(v*change)+0.5), change)
	if (v+step < 0) == (v < 0) && math.Abs(v+step) <= float64(c.largest()) {
		c.setBits(c.bits() + uint64(int64(step)))
	}
}

// kerngenSlope is the larger change under two opposite nudges.
func kerngenSlope(up, centre, down kerngenCell) float64 {
	return math.Max(kerngenDistance(up, centre), kerngenDistance(down, centre))
}

// noise is the second difference, in which the slope cancels and the
// source's rounding errors remain.
func (b *kerngenBound) noise(up, centre, down kerngenCell) float64 {
	noise := math.Abs(up.value() - 2*centre.value() + down.value())
	if !(noise < math.Inf(1)) {
		return 0
	}
	if centre.isFloat() {
		// Only the random part of a sum's error shows, which grows as the root
		// of its length. On repetitive data the whole grows as the length.
		noise *= math.Max(1, math.Sqrt(b.delta/b.rounding.unit)/8)
	}
	return noise
}

// measure raises each of responses to its largest under pairs of opposite
// random nudges; an input at a jump crosses it in one of each pair. It reports
// whether every run ended like the original, with the same lengths.
func (b *kerngenBound) measure(responses [][]float64, pairs int, size float64, nudge kerngenNudge, response func(up, centre, down kerngenCell) float64) (stable bool) {
	run := func(pair int, size float64) *kerngenOutcome {
		args := b.input.clone(kerngenOnHeap)
		random := kerngenRandom(b.stage<<16 + pair)
		for _, p := range kerngenParts(b.rounding.oracle.params, args) {
			for i := range p.cells() {
				nudge(p.cell(i), p.isBuffer(), size*(2*random.unit()-1))
			}
		}
		return b.rounding.oracle.call(args)
	}
	stable = true
	for pair := range pairs {
		up, down := run(pair, size), run(pair, -size)
		if up == nil || down == nil {
			return false
		}
		if up.shapeDifference(b.want) != "" || down.shapeDifference(b.want) != "" {
			stable = false
			continue
		}
		for i, cells := range responses {
			for j := range cells {
				cells[j] = math.Max(cells[j], response(up.parts[i].cell(j), b.want.parts[i].cell(j), down.parts[i].cell(j)))
			}
		}
	}
	return stable
}
