package trial

import (
	"math"
	"math/rand/v2"
	"reflect"

	"github.com/kerngen/kerngen/templates/compare"
)

var specialFloats = []float64{
	0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 1.5, 2.5, math.NaN(), math.Inf(1), math.Inf(-1),
	math.MaxFloat32, -math.MaxFloat32, math.MaxFloat64, 1e-40, -1e-310, 0.49999999999999994,
	1<<23 + 1, 1 << 31, -(1 << 31), 1 << 32, 1<<52 + 1, 1 << 63,
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// A filler makes the values of one argument.
type filler struct {
	r     *rand.Rand
	fill  Fill
	bound int
	// spoil plants a value that the Fill rules out, to provoke a panic.
	spoil bool
}

// write fills the elements of image.
func (f filler) write(image []byte, layout *compare.Layout) {
	count := len(image) / layout.Size
	for place, slot := range layout.Slots {
		c := newCell(slot)
		set := func(i int, bits uint64) { layout.At(image, i*len(layout.Slots)+place).SetBits(bits) }
		next := f.source(c, count)
		for i := range count {
			set(i, next())
		}
		if count == 0 {
			continue
		}
		for _, bits := range f.planted(c, count) {
			set(f.r.IntN(count), bits)
		}
	}
}

func (c cell) whole(v int) uint64 {
	if c.IsFloat() {
		return c.floatBits(float64(v))
	}
	return uint64(v)
}

// source returns a generator of the bits of successive elements.
func (f filler) source(c cell, count int) func() uint64 {
	r := f.r
	if c.Kind == reflect.Bool {
		density := pick(r, 0, 1, 16, 16, 31, 32)
		return func() uint64 { return uint64(min(1, max(0, density-r.IntN(32)))) }
	}
	switch f.fill {
	case Small, Total:
		if c.IsFloat() && r.IntN(20) == 0 {
			return func() uint64 { return c.floatBits(math.Copysign(0, -1)) }
		}
		return func() uint64 { return c.whole(r.IntN(9) - 4) }
	case Factor:
		return func() uint64 { return c.whole(r.IntN(2)*2 - 1) }
	case Rare:
		return func() uint64 { return c.whole(r.IntN(Sentinel)) }
	case Count:
		limit := pick(r, 8, 8, 33, 71)
		return func() uint64 { return uint64(r.IntN(limit)) }
	case Index:
		valueBits := 8 * len(c.Data)
		if c.IsSigned() {
			valueBits--
		}
		limit := max(1, min(f.bound, 1<<min(valueBits, 30), pick(r, 3, math.MaxInt, math.MaxInt)))
		return func() uint64 { return uint64(r.IntN(limit)) }
	case Offsets:
		at, longest := 0, pick(r, 1, 3, 2*f.bound/max(count, 1), 2*f.bound/max(count, 1))
		return func() uint64 {
			at = min(f.bound, at+r.IntN(longest+1)*min(r.IntN(6), 1))
			return uint64(at)
		}
	case Size, Stride, Step:
		return func() uint64 { return uint64(f.bound) }
	case NonZero:
		next := f.integers(c)
		return func() uint64 { return max(1, next()<<(64-8*len(c.Data))>>(64-8*len(c.Data))) }
	}
	next := f.integers
	if c.IsFloat() {
		next = f.floats
	}
	if r.IntN(12) == 0 {
		same := next(c)()
		return func() uint64 { return same }
	}
	return next(c)
}

// planted returns the few values that go at random places.
func (f filler) planted(c cell, count int) []uint64 {
	r := f.r
	switch {
	case f.fill == Factor:
		return []uint64{c.floatBits(2), c.floatBits(-0.25), c.floatBits(pick(r, 8, 0.5, 0))}
	case f.fill == Rare:
		return []uint64{c.whole(Sentinel), c.whole(Sentinel)}[:pick(r, 0, 0, 0, 1, 2)]
	case f.fill == Any && c.IsFloat() && count > 1 && r.IntN(4) == 0:
		return []uint64{c.floatBits(pick(r, specialFloats...))}
	case !f.spoil:
		return nil
	case f.fill == NonZero:
		return []uint64{0}
	case f.fill == Count:
		return []uint64{math.MaxUint64}
	case f.fill == Index:
		return []uint64{uint64(pick(r, -1, f.bound, math.MinInt32, math.MaxInt32, math.MinInt))}
	case f.fill == Offsets || f.fill == Size:
		return []uint64{uint64(pick(r, -1, 0, f.bound-1, f.bound+1, f.bound+3))}
	case f.fill == Stride:
		return []uint64{uint64(pick(r, -1, 0, 1, f.bound-1, f.bound+1, -f.bound,
			math.MaxInt, math.MinInt, math.MaxInt/2+1))}
	}
	return nil
}

func (f filler) integers(c cell) func() uint64 {
	r, width := f.r, 8*len(c.Data)
	switch r.IntN(6) {
	case 0:
		return func() uint64 { return uint64(r.IntN(8)) }
	case 1:
		return func() uint64 { return uint64(r.IntN(201) - 100) }
	case 2:
		return func() uint64 { return pick[uint64](r, 0, 1<<(width-1), 1<<r.IntN(width)) + r.Uint64N(3) - 1 }
	case 3:
		return func() uint64 { return uint64(int64(r.Uint64()) >> (63 - r.IntN(width))) }
	}
	return r.Uint64
}

func (f filler) floats(c cell) func() uint64 {
	r := f.r
	switch r.IntN(8) {
	case 0:
		return func() uint64 { return c.floatBits(pick(r, specialFloats...)) }
	case 1:
		return func() uint64 { return c.floatBits(math.Ldexp(r.Float64()-0.5, r.IntN(90)-22)) }
	case 2:
		return func() uint64 { return c.floatBits(float64(r.IntN(13)-6) / 2) }
	case 3:
		return func() uint64 { return c.floatBits(pick(r, 0, math.Copysign(0, -1), -1)) }
	case 4:
		return func() uint64 { return c.floatBits(r.Float64() * 300) }
	}
	return func() uint64 { return c.floatBits(r.Float64()*8 - 4) }
}
