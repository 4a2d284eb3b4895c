package ops

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/verify/interp"
)

const (
	// edges is how many values of a kind are paired with each other at the start of the first two pools.
	edges = 16
	// lanesTested is how many elements of its pools a case goes through, unless that takes under leastTrials.
	lanesTested = 3 * edges * edges
	leastTrials = 8
	// poolLength leaves room for the widest group of fields.
	poolLength = leastTrials * 64 * 16
)

// pool describes an array of operands.
type pool struct {
	kind     ir.Kind
	position int // among a case's operands
	// If lo < hi, the elements lie between them, and are integers unless fractions is set.
	lo, hi    int64
	fractions bool
	signs     bool // the signs come in the patterns of signAt
}

// edgesOf returns the values of a kind at which operations tend to go wrong, the most telling first.
func edgesOf(k ir.Kind) (all []int64) {
	if k.IsFloat() {
		largest, smallest := math.MaxFloat64, math.SmallestNonzeroFloat64
		if k == ir.F32 {
			largest, smallest = math.MaxFloat32, math.SmallestNonzeroFloat32
		}
		for _, x := range []float64{0, 1, math.Inf(1), math.NaN(), largest, smallest, 2.5, 1.0 / 3,
			0.5, 1.5, 127.5, 255.5, 256, 32767.5, 65535.5, 0x1p23 - 0.5, 0x1p31 - 128, 0x1p31, 0x1p51 - 1, 0x1p52 + 1} {
			all = append(all, k.Encode(x), k.Encode(math.Copysign(x, -1)))
		}
		return all
	}
	top, half := int64(1)<<(k.Bits()-1), int64(1)<<(k.Bits()/2)
	all = []int64{0, 1, -1, 2, -2, top, top - 1, top + 1, half, half - 1, -half, half / 2, half/2 - 1, -half / 2,
		-half/2 - 1, 0x5555_5555_5555_5555}
	for bit := range k.Bits() {
		// The last two lie just over a tie when they are rounded to float32 and to float64.
		power := uint64(1) << bit
		all = append(all, 1<<bit, 1<<bit-1, -1<<bit, int64(power|power>>24|1), int64(power|power>>53|1))
	}
	return all
}

func randomValue(r *rand.Rand, k ir.Kind) int64 {
	if k.IsFloat() && r.IntN(4) > 0 {
		return k.Encode(math.Ldexp(r.NormFloat64(), r.IntN(24)-4))
	}
	return int64(r.Uint64()) >> (r.IntN(2) * r.IntN(64))
}

// signAt reports whether element i of a pool of signs is negative. Each 64 have one
// pattern: half, none, all, a few, most, only the last, all but the last, only the first.
func signAt(r *rand.Rand, i int) bool {
	eighths, lane := r.IntN(8), i%64
	return []bool{eighths < 4, false, true, eighths < 1, eighths < 7, lane == 63, lane != 63, lane == 0}[i/64%8]
}

// confine moves a value into the pool's range, if it has one.
func (p pool) confine(r *rand.Rand, x int64) int64 {
	if p.lo >= p.hi {
		return x
	}
	between := p.lo + int64(r.Uint64N(uint64(p.hi-p.lo)))
	other := []int64{p.lo, p.hi, between, between}[r.IntN(4)]
	if !p.kind.IsFloat() {
		if x < p.lo || x > p.hi {
			return other
		}
		return x
	}
	for _, f := range []float64{p.kind.Decode(x), p.kind.Decode(p.kind.Encode(float64(other)))} {
		if float64(p.lo) <= f && f <= float64(p.hi) && (p.fractions || f == math.Trunc(f)) {
			return p.kind.Encode(f)
		}
	}
	return 0
}

var pools sync.Map

// bytes returns the pool's elements, which are the same in every run.
func (p pool) bytes() []byte {
	if known, ok := pools.Load(p); ok {
		return known.([]byte)
	}
	r, special, size := rand.New(rand.NewPCG(uint64(p.kind), uint64(p.position))), edgesOf(p.kind), p.kind.Size()
	data := make([]byte, poolLength*size)
	for i, cell := range slices.Collect(slices.Chunk(data, size)) {
		x := randomValue(r, p.kind)
		switch {
		case p.signs:
			x = x&p.kind.Greatest() | p.kind.Least()*ir.Truth(signAt(r, i))
		case i < edges*edges && p.position < 2:
			x = special[(i+p.position*(i/edges))%edges]
		case i-edges*edges < len(special) && p.position == 0:
			x = special[i-edges*edges]
		case r.IntN(2) == 0:
			x = special[r.IntN(len(special))]
		}
		interp.Encode(cell, p.confine(r, p.kind.Wrap(x)))
	}
	pools.Store(p, data)
	return data
}
