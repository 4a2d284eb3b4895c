package check

import (
	"math"
	"math/rand/v2"

	"github.com/kerngen/kerngen/internal/ir"
)

var specialFloats = []float64{0, math.Copysign(0, -1), 1, -1, 0.5, 2.5, math.NaN(), math.Inf(1), math.Inf(-1),
	math.MaxFloat32, -math.MaxFloat32, 1e-40, 1<<23 + 1, 1 << 31, -(1 << 31), 1 << 32, 255.5, 256}

// numbers returns a source of values of a kind, all in one style.
func (s sketch) numbers(k ir.Kind, r *rand.Rand) func() int64 {
	usual := s.integers(k, r)
	if k.IsFloat() {
		next := s.floats(r)
		usual = func() int64 { return k.Encode(next()) }
	}
	// Exits and checks need a value that stands out, at a random place.
	rarity := pick(r, math.MaxInt32, math.MaxInt32, 50, 10)
	return func() int64 {
		switch {
		case r.IntN(rarity) > 0:
			return k.Wrap(usual())
		case k.IsFloat() && r.IntN(2) == 0:
			return k.Encode(pick(r, specialFloats[:9]...))
		}
		return s.nearConstant(k, r)
	}
}

// nearConstant returns a constant of the site, or a neighbour of one, where comparisons change their minds.
func (s sketch) nearConstant(k ir.Kind, r *rand.Rand) int64 {
	constants := []int64{0}
	for _, v := range s.site.Func.Body.Each(ir.OpConst) {
		if v.Kind() == k || v.Kind().IsInt() && k.IsInt() {
			constants = append(constants, v.Imm)
		}
	}
	if k.IsFloat() {
		return pick(r, constants...)
	}
	return k.Wrap(pick(r, constants...) + pick[int64](r, 0, 0, 1, -1))
}

func (s sketch) floats(r *rand.Rand) func() float64 {
	if s.exact {
		return pick(r,
			func() float64 { return float64(r.IntN(9) - 4) },
			func() float64 { return float64(r.IntN(9) - 4) },
			func() float64 { return float64(1 + r.IntN(100)) },
			func() float64 { return pick[float64](r, 1, 1, -1, -1, 2, 0.5) },
			func() float64 { return pick(r, 0, math.Copysign(0, -1), -1) })
	}
	return pick(r,
		func() float64 { return r.Float64()*8 - 4 },
		func() float64 { return r.Float64() * 300 },
		func() float64 { return math.Ldexp(r.Float64()-0.5, r.IntN(90)-22) },
		func() float64 { return pick(r, specialFloats...) })
}

func (s sketch) integers(k ir.Kind, r *rand.Rand) func() int64 {
	offset := int64(0)
	return pick(r,
		func() int64 { return r.Int64N(2) },
		func() int64 { return r.Int64N(8) },
		func() int64 { return 1 + r.Int64N(7) },
		func() int64 { return r.Int64N(min(s.sizes[0], s.sizes[1])) }, // indices
		func() int64 { return r.Int64N(s.sizes[0]) },
		func() int64 { offset += r.Int64N(s.sizes[1] + 1); return offset }, // of rows
		func() int64 { return r.Int64N(201) - 100 },
		func() int64 { return pick(r, 0, k.Least(), k.Greatest(), 1<<r.Int64N(k.Bits())) + r.Int64N(3) - 1 },
		func() int64 { return pick(r, k.Least(), k.Greatest()) }, // the most that narrow sums must hold
		func() int64 { return int64(r.Uint64()) >> (63 - r.Int64N(k.Bits())) },
		func() int64 { return int64(r.Uint64()) },
		func() int64 { return int64(r.Uint64()) })
}
