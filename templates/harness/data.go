package harness

import (
	"math"
	"reflect"
)

// kerngenSample picks one set of arguments among those that a recipe allows.
type kerngenSample struct {
	n        int
	style    kerngenStyle
	seed     int
	tailSeed int // changes only the second half of each buffer
	slack    int // capacity beyond the length of each slice
}

// kerngenStyle is a distribution of values.
type kerngenStyle string

const (
	kerngenRandomData kerngenStyle = "random values"
	kerngenWhole      kerngenStyle = "small whole numbers"
	kerngenPositive   kerngenStyle = "positive values"
	kerngenBroad      kerngenStyle = "values of mixed size"
	kerngenNeedle     kerngenStyle = "one value with rare exceptions" // so that searches run far
	kerngenUniform    kerngenStyle = "one value"
	kerngenMixed      kerngenStyle = "a mixture of constants"
	kerngenSpecial    kerngenStyle = "special values"
	kerngenExtreme    kerngenStyle = "extreme values"
)

// kerngenSpecials starts with NaN, the infinities and the zeros.
var kerngenSpecials = []float64{
	math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1),
	math.MaxFloat32, -math.MaxFloat64, math.SmallestNonzeroFloat32, -math.SmallestNonzeroFloat64, 1e30, -1e-30,
}

// kerngenRandom is the SplitMix64 generator, which costs nothing to seed.
type kerngenRandom uint64

func (r *kerngenRandom) next() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (r *kerngenRandom) below(n int) int { return int(r.next() % uint64(n)) }
func (r *kerngenRandom) unit() float64   { return float64(r.next()>>11) / (1 << 53) }

// fill sets every cell of a buffer.
func (b *kerngenBuilder) fill(p *kerngenPart) {
	var reals, integers kerngenContent
	for _, slot := range p.layout.Slots {
		if slot.Kind >= reflect.Float32 {
			reals = kerngenContent(b.option(p.name, kerngenRealData))
		} else {
			integers = kerngenContent(b.option(p.name, kerngenIntegerData))
		}
	}
	count, fresh := p.cells(), p.cells()
	if b.n > kerngenLongest/8 && reals != kerngenSorted && integers != kerngenSorted && p.length > kerngenPeriod {
		fresh = kerngenPeriod * len(p.layout.Slots)
	}
	for i := range fresh {
		r := &b.head
		if 2*i >= count {
			r = &b.tail
		}
		// Odd seeds make exceptions rare, so that one NaN does not hide all else.
		rare := r.below(count) == 0
		extreme := b.style == kerngenSpecial || b.style == kerngenExtreme
		special := extreme && (rare || b.seed%2 == 0 && r.below(4) == 0)
		if b.style == kerngenNeedle && !rare || b.style == kerngenUniform {
			background := kerngenRandom(b.seed)
			r = &background
		}
		switch c, position := p.cell(i), (float64(i)+r.unit())/float64(count); {
		case c.Kind == reflect.Bool:
			c.SetBits(r.next() & 1)
		case c.IsFloat() && special && b.style == kerngenSpecial:
			c.SetFloat(kerngenSpecials[r.below(5)])
		case c.IsFloat() && special:
			c.SetFloat(kerngenSpecials[r.below(len(kerngenSpecials))])
		case c.IsFloat():
			c.SetFloat(b.real(r, reals, position))
		case special && integers == kerngenAnything && !b.mayCount(c):
			c.SetBits([]uint64{0, 1, math.MaxUint64, c.Largest(), c.Largest() + 1}[r.below(5)])
		case special && rare && integers == kerngenIndices && c.IsSigned():
			c.SetBits(uint64([]int{-1, b.n}[r.below(2)]))
		default:
			c.SetBits(b.integer(r, c, integers, position))
		}
	}
	for done := kerngenPeriod * p.layout.Size; fresh < count && done < len(p.data); {
		done += copy(p.data[done:], p.data[:done])
	}
}

// kerngenPeriod is the prime with which the longest inputs repeat, since copying is faster than filling.
const kerngenPeriod = 4099

// whole reports whether floats are to have few bits.
func (s kerngenSample) whole() bool {
	return s.style == kerngenWhole || s.style == kerngenNeedle || s.style == kerngenUniform
}

// mayCount reports whether a large value in c could keep an inner loop busy.
func (b *kerngenBuilder) mayCount(c kerngenCell) bool { return b.nested && len(c.Data) > 2 }

func (b *kerngenBuilder) real(r *kerngenRandom, content kerngenContent, position float64) float64 {
	whole := b.whole()
	switch {
	case content == kerngenSorted:
		return position
	case content == kerngenSmall:
		return float64(1 + r.below(3))
	case content == kerngenIndices && whole:
		return float64(1+r.below(3)) / 4
	case content == kerngenIndices || b.style == kerngenPositive:
		return (1 + 1022*r.unit()) / 1024
	case whole:
		return float64(r.below(7) - 3)
	case b.style == kerngenBroad:
		return math.Ldexp(2*r.unit()-1, r.below(8)-4)
	}
	return 2*r.unit() - 1
}

func (b *kerngenBuilder) integer(r *kerngenRandom, c kerngenCell, content kerngenContent, position float64) uint64 {
	limit := math.Min(float64(b.n), float64(c.Largest()))
	switch {
	case content == kerngenSorted:
		return uint64(position * limit)
	case content == kerngenIndices:
		return uint64(r.unit() * limit)
	case content == kerngenSmall:
		return uint64(1 + r.below(3))
	case b.style == kerngenPositive:
		return uint64(1 + r.below(127))
	}
	bits := 8 * len(c.Data)
	switch {
	case b.style == kerngenWhole:
		bits = 3
	case b.mayCount(c):
		bits = 11
	case b.style == kerngenBroad:
		bits = 1 + r.below(bits)
	}
	if c.IsSigned() {
		return uint64(int64(r.next()) >> (64 - bits))
	}
	return r.next() >> (64 - bits)
}
