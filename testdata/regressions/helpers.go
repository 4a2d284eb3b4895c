package regressions

import (
	"math"
	"slices"
)

// The loops of these kernels lie in their helpers.

type series []float64

func (s series) dot(other series) (sum float64) {
	for i, v := range s {
		sum += v * other[i]
	}
	return sum
}

func (s series) length() float64 { return math.Sqrt(s.dot(s)) }

//kerngen:kernel
func angleCosine(a, b series) float64 {
	return a.dot(b) / (1 + a.length()*b.length())
}

type whole interface{ ~int16 | ~int32 }

func total[E whole](x []E) (len E) {
	for _, v := range x {
		len += v
	}
	return len
}

func halves[E whole](x []E) ([]E, []E) { return x[:len(x)/2], x[len(x)/2:] }

func gap[E whole](a, b []E) E { return total(a) - total[E](b) }

//kerngen:kernel types=int16,int32 parallel
func balance[T whole](x []T) T {
	a, b := halves(x)
	shift := gap(a, b) + gap(halves(x))
	for i := range x {
		x[i] -= shift
	}
	return shift
}

func countOver(x []uint8, limit uint8) (n int) {
	for _, v := range x {
		if v > limit {
			n++
		}
	}
	return n
}

// The kernel's own loop stays Go.
//
//kerngen:kernel
func medianByHalving(x []uint8) (median uint8) {
	for _, step := range slices.All([]uint8{128, 64, 32, 16, 8, 4, 2, 1}) {
		if countOver(x, median+step-1) > len(x)/2 {
			median += step
		}
	}
	return median
}

// The kernel's own loop has no count, and the helper's is inlined in it.
//
//kerngen:kernel
func medianByShifting(x []uint8) (median uint8) {
	for step := uint8(128); step > 0; step /= 2 {
		if countOver(x, median+step-1) > len(x)/2 {
			median += step
		}
	}
	return median
}

func increment[_ whole](x []int32) int {
	for i := range x {
		x[i]++
	}
	return len(x)
}

func double(x []int32) int {
	for i := range x {
		x[i] *= 2
	}
	return len(x)
}

// No copy could name the type parameter of increment.
//
//kerngen:kernel types=int32
func blankParameter[T whole](x []int32, y []T) {
	for i := range increment[T](x) {
		y[i] += T(x[i])
	}
}

//kerngen:kernel
func helpersInHeaders(x, y []int32) int {
	for i := range double(x) {
		y[i] += x[i]
	}
	for i := double(y); i > 0; i-- {
		y[i-1]--
	}
	return firstCaptured(x)
}
