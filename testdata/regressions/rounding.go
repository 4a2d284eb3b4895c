package regressions

import "math"

// Rounding: products that must not be fused, and functions that must give the same bits everywhere.

func polynomial(x float32) float32 { return (x*0.3+0.7)*x + 0.1 }

// The scalar code of a reproducible kernel must not be fused either.
//
//kerngen:kernel reproducible
func weighted(x []float32, w float32) (sum float32) {
	for _, v := range x {
		v *= w
		sum += polynomial(v + 1)
	}
	return sum*w + 1
}

// A product ends the init statement, which is moved.
//
//kerngen:kernel reproducible
func addProduct(x []float32, a, b float32) {
	for i, product := 0, a*b; i < len(x); i++ {
		x[i] += product
	}
}

// The conversion rounds whichever product the branch has chosen.
//
//kerngen:kernel
func roundChosen(out, x, y, z []float32, a, b float32) {
	for i, v := range x {
		product := v * a
		if y[i] > 0 {
			product = v * b
		}
		out[i] = float32(product) + z[i]
	}
}

// Package math, at the end of a short call, would take this root in another way.
//
//kerngen:kernel reproducible
func halfPower(out, x []float64) {
	for i, v := range x {
		out[i] = math.Pow(v, 2.5)
	}
}

//kerngen:kernel
func movingAverage(dst, x []float32, a, b, y float32) {
	for i, v := range x {
		y = a*y + b*v
		dst[i] = y
	}
}

// Only contraction makes this a linear recurrence, which must then be checked like any other.
//
//kerngen:kernel chains=1
func subtractedFeedback(dst, x []float32, a, y float32) {
	for i, v := range x {
		y = v - a*y
		dst[i] = y
	}
}

// Within one iteration this looks like a running sum, but its terms come from its own results.
//
//kerngen:kernel
func secondOrder(p, x []float32) {
	for i := 2; i < len(p); i++ {
		p[i] = p[i-1] + x[i] - p[i-2]
	}
}

// The first store is overwritten, which must not change how the sum is grouped.
//
//kerngen:kernel reproducible
func sumBesideDeadStore(d, x, y []float32, n int) (s float32) {
	for i := range n {
		d[i+2] = x[i] * y[i]
		d[i] = x[i] - y[i]
		s += x[i]
	}
	return s
}
