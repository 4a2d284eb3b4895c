// Package dependences holds loops whose iterations depend on one another, by the transformation that each needs.
// A comment "// becomes: PATTERN" gives what explain must say of the kernel's first loop.
package dependences

import "math"

// becomes: vectorised
//
//kerngen:kernel
func readsLastStore(edge, level, gain []float32) {
	for i := 1; i < len(edge); i++ {
		edge[i] = level[i-1] * gain[i]
		level[i] = gain[i] + 1
	}
}

// becomes: vectorised
//
//kerngen:kernel
func readsLastStoreIfAny(out, bonus, x []int32) {
	for i := range len(x) - 1 {
		out[i] = x[i] + bonus[i]
		if x[i] > 0 {
			bonus[i+1] = x[i]
		}
	}
}

// becomes: vectorised
//
//kerngen:kernel
func prefixInPlace(x []int64) {
	for i := 1; i < len(x); i++ {
		x[i] += x[i-1]
	}
}

// becomes: vectorised
//
//kerngen:kernel
func suffixMaximum(x []int16) {
	for i := len(x) - 2; i >= 0; i-- {
		x[i] = max(x[i], x[i+1])
	}
}

// becomes: vectorised
//
//kerngen:kernel
func overwritten(dst, x []uint32) {
	for i := range len(x) - 2 {
		dst[i] = x[i] ^ 1
		dst[i+2] = x[i] + 7
	}
}

// becomes: scalar assembly
//
//kerngen:kernel
func resonator(y, x []float64, a, b float64) {
	for i := 2; i < len(y); i++ {
		y[i] = x[i] + a*y[i-1] + b*y[i-2]
	}
}

// becomes: vectorised
//
//kerngen:kernel
func foldOver(x []int32) {
	for i := range x {
		x[i] += x[len(x)-1-i]
	}
}

// becomes: vectorised
//
//kerngen:kernel
func totalInto(x []int32, at int) {
	for i := range x {
		x[at] += x[i] & 3
	}
}

// becomes: when int64\(incX\) == 1 && int64\(incY\) == 1: vectorised
//
//kerngen:kernel parallel
func stridedAxpy(y, x []float64, a float64, n, incX, incY int) {
	ix, iy := 0, 0
	for range n {
		y[iy] += a * x[ix]
		ix += incX
		iy += incY
	}
}

// becomes: vectorised
//
//kerngen:kernel
func fillPresent(dst, values []int32, present []bool) (used int) {
	for i, ok := range present {
		if ok {
			dst[i] = values[used]
			used++
		}
	}
	return used
}

// becomes: vectorised
//
//kerngen:kernel chains=1
func fillGaps(dst, x []float32) (last float32) {
	for i, v := range x {
		if v > 0 {
			last = v
		}
		dst[i] = last
	}
	return last
}

// becomes: vectorised
//
//kerngen:kernel
func hashBytes(data []byte) uint32 {
	h := uint32(5381)
	for _, c := range data {
		h = h<<5 + h + uint32(c)
	}
	return h
}

// becomes: vectorised
//
//kerngen:kernel
func rollingHashes(dst, x []uint32, base uint32) (h uint32) {
	for i, v := range x {
		h = h*base + v
		dst[i] = h
	}
	return h
}

// becomes: vectorised
//
//kerngen:kernel
func lowPass(dst, x []float32) (y float32) {
	for i, v := range x {
		y = 0.875*y + 0.125*v
		dst[i] = y
	}
	return y
}

// becomes: vectorised
//
//kerngen:kernel
func discounted(reward []float64, discount float64) {
	for i := len(reward) - 2; i >= 0; i-- {
		reward[i] += discount * reward[i+1]
	}
}

// becomes: vectorised
//
//kerngen:kernel
func ringNeighbours(dst, x []int32) {
	before, twoBefore := len(x)-1, len(x)-2
	for i := range x {
		dst[i] = x[i] - 2*x[before] + x[twoBefore]
		twoBefore, before = before, i
	}
}

// becomes: vectorised
//
//kerngen:kernel
func jumpsAhead(dst, x []int32) {
	for i, v := range x {
		if v < 0 {
			goto negative
		}
		v *= 3
		if v&1 == 0 {
			goto store
		}
	negative:
		v = 7 - v
	store:
		dst[i] = v
	}
}

// becomes: vectorised
//
//kerngen:kernel
func softClip(x []float64) {
	for i, v := range x {
		if v > 0.99 {
			x[i] = math.Tanh(v) + math.Log(v)
		}
	}
}

// becomes: vectorised
//
//kerngen:kernel
func markAbove(words []uint64, x []float32, limit float32) {
	for i, v := range x {
		if v > limit {
			words[i/64] |= 1 << (i % 64)
		}
	}
}

// becomes: vectorised
//
//kerngen:kernel
func packBits(packed, flags []uint8) (set int) {
	for i, f := range flags {
		packed[i>>3] |= f & 1 << (7 - i&7)
		set += int(f & 1)
	}
	return set
}

// becomes: vectorised
//
//kerngen:kernel
func sumPairs(dst, x []int32) {
	for i, v := range x {
		dst[i/2] += v
	}
}

// becomes: vectorised
//
//kerngen:kernel
func echo(x []int16, delay int) {
	for i := delay; i < len(x); i++ {
		x[i] += x[i-delay] >> 1
	}
}

// becomes: vectorised
//
//kerngen:kernel
func laggedXor(x []uint32) (all uint32) {
	for i := 24; i < len(x); i++ {
		x[i] = x[i-24] ^ x[i-11]
		all += x[i]
	}
	return all
}

// becomes: when int64\(channels\) == 1: vectorised
//
//kerngen:kernel
func undoDeltas(row []uint8, channels int) {
	for i := channels; i < len(row); i++ {
		row[i] += row[i-channels]
	}
}

// becomes: vectorised
//
//kerngen:kernel
func bestStretch(x []int32) (best int32) {
	var sum int32
	for _, v := range x {
		sum = max(sum+v, 0)
		best = max(best, sum)
	}
	return best
}

// becomes: vectorised
//
//kerngen:kernel
func exponentialNoise(dst []float64, state uint64) {
	for i := range dst {
		state ^= state << 13
		state ^= state >> 7
		state ^= state << 17
		dst[i] = -math.Log(float64(state>>11|1) * 0x1p-53)
	}
}
