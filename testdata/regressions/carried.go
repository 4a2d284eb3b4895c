package regressions

import (
	"math"
	"math/bits"
)

// Carried values: reductions, extremes with their positions, and Booleans.

// A Boolean from the iteration before decides what is counted.
//
//kerngen:kernel
func countWords(text []byte) (words int) {
	inWord := false
	for _, c := range text {
		if c > ' ' && !inWord {
			words++
		}
		inWord = c > ' '
	}
	return words
}

// Equal elements tie, also where a long call resumes.
//
//kerngen:kernel
func farthest(x, y []float32) (best int) {
	for i := range x {
		if x[i]*x[i]+y[i]*y[i] > x[best]*x[best]+y[best]*y[best] {
			best = i
		}
	}
	return best
}

// A Boolean is carried through the lanes of the outer loop.
//
//kerngen:kernel
func allSmall(x []uint8, n, times int) bool {
	small := true
	for i := 1; i+1 < n; i++ {
		for j := 0; j+1 < times; j++ {
			small = small && x[i+3] <= 1
		}
	}
	return small
}

// Equal elements tie, although a complex product may be narrowed.
//
//kerngen:kernel
func bestAligned(x []complex64, w complex64) (best int) {
	for i := 1; i < len(x); i++ {
		if real(x[i]*w) > real(x[best]*w) {
			best = i
		}
	}
	return best
}

// The short circuit makes a prefix of the Boolean.
//
//kerngen:kernel
func anyInRow(out []bool, starts []int32, x []uint64) {
	for i := range out {
		found := false
		for j := starts[i]; j < starts[i+1]; j++ {
			found = found || x[j] > 1
		}
		out[i] = found
	}
}

// NEON has no absolute difference of 64-bit lanes.
//
//kerngen:kernel
func totalGap(a, b []uint64) (sum uint64) {
	for i := range a {
		sum += max(a[i], b[i]) - min(a[i], b[i])
	}
	return sum
}

// The sum comes first in one arm and last in the other.
//
//kerngen:kernel
func unevenArms(x, y []float64) (sum float64) {
	for i, v := range x {
		if w := y[i]; v > 0 {
			sum += v
			sum += w
		} else {
			sum += v + 1
		}
	}
	return sum
}

//kerngen:kernel
func countWithin(x []int8, lo, hi int8, y []uint16, from, to uint16) (open, closed, outside int) {
	for i, v := range x {
		if lo < v && v < hi {
			open++
		}
		if from <= y[i] && y[i] <= 40000 {
			closed++
		}
		if y[i] < 3 || y[i] >= to {
			outside++
		}
	}
	return open, closed, outside
}

//kerngen:kernel
func wideSums(a, b []int16, c []int32, d []uint32) (dot, signed int64, unsigned uint64) {
	for i := range a {
		dot += int64(a[i]) * int64(b[i])
		signed += int64(c[i])
		unsigned += uint64(d[i])
	}
	return dot, signed, unsigned
}

//kerngen:kernel chains=11
func sharedBits(a, b []uint64) (n int) {
	for i := range a {
		n += bits.OnesCount64(a[i] & b[i])
	}
	return n
}

//kerngen:kernel
func bounds(x []float64) (lo, hi, peak float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, v := range x {
		lo, hi, peak = min(lo, v), max(hi, v), math.Max(peak, math.Abs(v))
	}
	return lo, hi, peak
}

//kerngen:kernel chains=6
func cheapest(price []float32, stocked []bool, id []int16) (least float32, which int16) {
	least = 100
	for i, v := range price {
		if v < least && stocked[i] {
			least, which = v, id[i]
		}
	}
	return least, which
}

// An integer extreme under a second condition is a pick that needs no position.
//
//kerngen:kernel
func greatestWanted(x []int32, wanted []uint8) (top int32) {
	for i, v := range x {
		if wanted[i] != 0 && v > top {
			top = v
		}
	}
	return top
}

// A call takes all the iterations that it may, and its head and tail add to one lane.
//
//kerngen:kernel align=peel
func sumIterates(x []int32, steps int) (low, high int64) {
	for _, v := range x {
		for range steps {
			v = v*v + v - 1
		}
		low, high = low+int64(v&0x1ffff), high+int64(v&0x3ffff)
	}
	return low, high
}

//kerngen:kernel
func dotAndCopy(dst, x, y []float32) (s float32) {
	for i := range x {
		s += x[i] * y[i]
		dst[i] = x[i]
	}
	return s
}

// The lag is longer than the lanes that the elements alone would ask for, and its values fill less than a segment.
//
//kerngen:kernel chains=2
func narrowStateAtALag(dst, x []int64) (last int16) {
	var a, b, c, d, e int16
	for i, v := range x {
		a, b, c, d, e = b, c, d, e, max(a, int16(v))
		dst[i] = int64(d)
	}
	return a + 3*b + 7*c + 11*e
}

// One arm of three leaves the variable as the iteration before has.
//
//kerngen:kernel
func heldByLastArm(dst, x []int32) {
	var level int32
	for i := range dst {
		if x[i]&3 == 0 {
			level = 7
		} else if x[i]&3 == 1 {
			level = x[i]
		}
		dst[i] = level
	}
}
