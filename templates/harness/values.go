package harness

import (
	"math"
	"reflect"
	"strconv"
	"strings"
)

// kerngenValue is a number for a cell of any kind.
type kerngenValue struct {
	real    float64
	integer uint64
}

func kerngenValueOf(v float64) kerngenValue {
	if !(math.Abs(v) < 1<<63) {
		return kerngenValue{v, 1<<63 - 1}
	}
	return kerngenValue{v, uint64(int64(v))}
}

// kerngenSet gives a cell a value, or for a step of 1 or -1 its neighbour.
func kerngenSet(c kerngenCell, v kerngenValue, step int) {
	switch towards := math.Inf(step); {
	case c.Kind == reflect.Bool:
		c.SetBits((v.integer + uint64(step)) & 1)
	case !c.IsFloat():
		c.SetBits(v.integer + uint64(step))
	case step == 0:
		c.SetFloat(v.real)
	case c.Kind == reflect.Float32:
		c.SetFloat(float64(math.Nextafter32(float32(v.real), float32(towards))))
	default:
		c.SetFloat(math.Nextafter(v.real, towards))
	}
}

// values parses the kernel's constants.
func (t kerngenTraits) values() (values []kerngenValue) {
	for _, text := range strings.Fields(t.constants) {
		real, _ := strconv.ParseFloat(text, 64) // kerngen wrote it
		v := kerngenValueOf(real)
		if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
			v.integer = uint64(integer)
		} else if integer, err := strconv.ParseUint(text, 10, 64); err == nil {
			v.integer = integer
		}
		values = append(values, v)
	}
	return values
}

// valuesWith adds the scalars among some arguments.
func (t kerngenTraits) valuesWith(parts []kerngenPart) []kerngenValue {
	values := t.values()
	for _, p := range parts {
		if p.cells() == 1 && !p.isMany() {
			values = append(values, kerngenValueOf(p.cell(0).Value()))
		}
	}
	return values
}

// free reports whether a recipe leaves the contents of a buffer open. Others hold indices, or the like.
func (r kerngenRecipe) free(p *kerngenPart) bool {
	return p.isMany() && r[kerngenKnob{p.name, kerngenIntegerData}] == int(kerngenAnything)
}

// mix fills buffers with the kernel's constants, its scalar arguments, and what simple arithmetic makes
// of them. That meets conditions on several elements at once, and those such as 4*v+1 == 1001.
func (b *kerngenBuilder) mix(t kerngenTraits, parts []kerngenPart) {
	values := append(t.valuesWith(parts), kerngenValue{})
	if t.math && b.seed%8 == 0 {
		for _, v := range []float64{0.5, 1, 2.5, math.Pi / 2, math.Pi, 100 * math.Pi} {
			values = append(values, kerngenValueOf(v))
		}
	}
	for _, p := range parts {
		for i := 0; i < p.cells() && b.recipe.free(&p); i++ {
			r := &b.head
			if 2*i >= p.cells() {
				r = &b.tail
			} else if b.seed%8 >= 4 {
				continue // so that a search gets to the second half
			}
			cell, v := p.cell(i), kerngenDerive(r, values, []int{0, 0, 1, 2}[b.seed%4])
			switch step, raw := []int{0, 0, 0, 0, 1, -1}[r.below(6)], b.seed%4 == 1; {
			case raw && len(cell.Data) == 1:
				// The kernel may read words, in either byte order.
				word := kerngenRandom(b.seed + b.tailSeed*(2*i/p.cells()) + i/8<<8)
				v = values[word.below(len(values))]
				cell.SetBits(v.integer >> (8 * (i%8 ^ []int{0, 1, 3, 7}[word.below(4)])))
			case raw && cell.IsFloat() && v.integer > 1<<22:
				cell.SetBits(v.integer + uint64(step)) // or the bits of a float
			case cell.IsFloat() || !b.mayCount(cell) || math.Abs(v.real) < 1<<11:
				kerngenSet(cell, v, step)
			}
		}
	}
}

// kerngenDerive combines random values with some number of operations.
func kerngenDerive(r *kerngenRandom, values []kerngenValue, operations int) kerngenValue {
	v := values[r.below(len(values))]
	for range operations {
		a, b := v.real, values[r.below(len(values))].real
		next := []float64{-a, a + b, a - b, a * b, a / b, a * math.Exp2(b), math.Sqrt(a)}[r.below(7)]
		if kerngenFinite(next) {
			v = kerngenValueOf(next)
		}
	}
	return v
}
