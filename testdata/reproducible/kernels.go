// Package reproducible holds kernels whose results depend on how they round.
package reproducible

import "math"

//kerngen:kernel reproducible
func sum(x []float64) (s float64) {
	for _, v := range x {
		s += v
	}
	return s
}

//kerngen:kernel reproducible
func dot(x, y []float32) (s float32) {
	for i := range x {
		s += x[i] * y[i]
	}
	return s
}

//kerngen:kernel reproducible
func exp(dst, x []float64) {
	for i, v := range x {
		dst[i] = math.Exp(v*0.7 + 0.1)
	}
}

//kerngen:kernel reproducible
func sumExp(x []float32) (s float32) {
	for _, v := range x {
		s += float32(math.Exp(float64(v)))
	}
	return s*0.1 - s/11
}

// Vectors load every other element together with the one after it.
//
//kerngen:kernel reproducible
func sumEven(x []float32) (s float32) {
	for i := range (len(x) + 1) / 2 {
		s += x[2*i]
	}
	return s
}

// A filter that has its output to itself may end its main loop early.
//
//kerngen:kernel reproducible exclusive
func sumAndKeep(kept, x []float32) (s float32) {
	n := 0
	for _, v := range x {
		if s += v; v > 0 {
			kept[n] = v
			n++
		}
	}
	return s
}
