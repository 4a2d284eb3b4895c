// Package kernels is the user's package of the end-to-end tests.
package kernels

import (
	"math"
	"runtime"
)

//kerngen:kernel
func axpy(y, x []float32, a float32) {
	for i := range y {
		y[i] += a * x[i]
	}
}

// Celsius is a type of the user's own.
type Celsius float32

// total returns the sum of x.
//
//kerngen:kernel types=int16,float64,Celsius
func total[T ~int16 | ~int64 | ~float32 | ~float64](x []T) (s T) {
	for _, v := range x {
		s += v
	}
	return s
}

//kerngen:kernel
func firstAbove(x []int32, limit int32) int {
	for i, v := range x {
		if v > limit {
			return i
		}
	}
	return -1
}

//kerngen:kernel
func rowSums(sums, a []int32, cols int) {
	for r := range sums {
		var s int32
		for _, v := range a[r*cols : (r+1)*cols] {
			s += v
		}
		sums[r] = s
	}
}

// soften mixes package math with a platform constant that is read before the loop.
//
//kerngen:kernel
func soften(x []float64) {
	negate := runtime.GOOS == "plan9"
	for i, v := range x {
		if negate {
			v = -v
		}
		x[i] = math.Exp(v)
	}
}
