package harness

import (
	"math"
	"reflect"
)

// kerngenRounding is what the source shows of its arithmetic on small inputs.
type kerngenRounding struct {
	oracle     *kerngenOracle
	unit       float64            // error allowed for one operation; float64 has bits to spare
	huge       float64            // beyond this, a product may overflow
	realInputs bool               // some argument holds a float
	scale      map[string]float64 // largest ordinary value of each output
	exact      bool               // on small whole numbers it does not round
}

func kerngenCalibrate(o *kerngenOracle, inputs *kerngenSupply) *kerngenRounding {
	r := &kerngenRounding{oracle: o, unit: 0x1p-44, huge: 0x1p500, scale: map[string]float64{}}
	if !o.inexact() {
		return r
	}
	single := o.single
	for seed := range 4 {
		_, outcome := o.run(inputs.args(0, kerngenSample{n: 19, style: kerngenRandomData, seed: seed}))
		if outcome == nil {
			break
		}
		for _, p := range outcome.parts {
			r.scale[p.name] = math.Max(r.scale[p.name], kerngenMagnitude(&p))
			for _, slot := range p.layout.slots {
				single = single || slot.kind == reflect.Float32
				r.realInputs = r.realInputs || !p.result && slot.kind >= reflect.Float32
			}
		}
	}
	if single {
		r.unit, r.huge = 0x1p-24, 0x1p60
	}
	r.exact = single && !o.math && !o.products && o.depth < 2 && !inputs.supplier.IsValid() && r.exactOnWholeNumbers(inputs)
	return r
}

// kerngenMagnitude returns the largest finite float in a part, without its sign.
func kerngenMagnitude(p *kerngenPart) (largest float64) {
	for i := range p.cells() {
		if c := p.cell(i); c.isFloat() {
			if v := math.Abs(c.value()); v > largest && !math.IsInf(v, 0) {
				largest = v
			}
		}
	}
	return largest
}

// kerngenOnGrid reports whether v is a multiple of 1/16 below limit.
func kerngenOnGrid(v, limit float64) bool { return math.Abs(v) < limit && v*16 == math.Trunc(v*16) }

// exactOnWholeNumbers reports whether whole numbers give outputs that have
// bits to spare and lie at no jump, so that no order of operations rounds.
func (r *kerngenRounding) exactOnWholeNumbers(inputs *kerngenSupply) bool {
	exact := true
	for seed := 0; seed < 16 && exact; seed++ {
		trial := kerngenTrial{n: 61, args: inputs.args(0, kerngenSample{n: 61, style: kerngenWhole, seed: seed})}
		input, outcome := r.oracle.run(trial.args)
		if outcome == nil {
			return false
		}
		b := r.bound(trial, input, outcome)
		b.refine()
		outcome.eachOutput(input, func(part, cell int) {
			c := outcome.parts[part].cell(cell)
			exact = exact && !b.unstable && b.byReals[part][cell] < 1.0/32 && (!c.isFloat() || kerngenOnGrid(c.value(), 1<<12))
		})
	}
	return exact
}

// bound returns the tolerance for one trial.
func (r *kerngenRounding) bound(trial kerngenTrial, input *kerngenImage, want *kerngenOutcome) *kerngenBound {
	o, terms := r.oracle, 1.0
	if o.regroups || o.products || o.depth > 1 {
		terms = float64(trial.n)
		if o.depth > 1 {
			terms *= terms
		}
		for _, p := range input.parts {
			terms = math.Max(terms, float64(p.length))
		}
	}
	operations := terms + float64(o.roundings) + 8
	if o.math {
		operations += 32
	}
	// Shorter sums are bounded tightly enough without relying on exactness.
	exact := r.exact && trial.whole && terms > 1000
	return &kerngenBound{rounding: r, input: input, want: want, delta: operations * r.unit, exact: exact}
}
