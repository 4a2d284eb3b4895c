package vec

import "math"

// add sets dst[i] to x[i] + y[i].
//
//kerngen:kernel
func add[T Float](dst, x, y []T) {
	for i := range dst {
		dst[i] = x[i] + y[i]
	}
}

// sub sets dst[i] to x[i] - y[i].
//
//kerngen:kernel
func sub[T Float](dst, x, y []T) {
	for i := range dst {
		dst[i] = x[i] - y[i]
	}
}

// mul sets dst[i] to x[i] * y[i].
//
//kerngen:kernel
func mul[T Float](dst, x, y []T) {
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

// div sets dst[i] to x[i] / y[i].
//
//kerngen:kernel
func div[T Float](dst, x, y []T) {
	for i := range dst {
		dst[i] = x[i] / y[i]
	}
}

// addScalar sets dst[i] to x[i] + a.
//
//kerngen:kernel
func addScalar[T Float](dst, x []T, a T) {
	for i := range dst {
		dst[i] = x[i] + a
	}
}

// scale sets dst[i] to x[i] * a.
//
//kerngen:kernel
func scale[T Float](dst, x []T, a T) {
	for i := range dst {
		dst[i] = x[i] * a
	}
}

// axpy adds a * x[i] to dst[i].
//
//kerngen:kernel
func axpy[T Float](dst, x []T, a T) {
	for i := range dst {
		dst[i] += a * x[i]
	}
}

// mulAdd sets dst[i] to x[i]*y[i] + z[i].
//
//kerngen:kernel
func mulAdd[T Float](dst, x, y, z []T) {
	for i := range dst {
		dst[i] = x[i]*y[i] + z[i]
	}
}

// neg sets dst[i] to -x[i].
//
//kerngen:kernel
func neg[T Float](dst, x []T) {
	for i := range dst {
		dst[i] = -x[i]
	}
}

// abs sets dst[i] to the absolute value of x[i].
//
//kerngen:kernel
func abs[T Float](dst, x []T) {
	for i := range dst {
		dst[i] = T(math.Abs(float64(x[i])))
	}
}

// sqrt sets dst[i] to the square root of x[i].
//
//kerngen:kernel
func sqrt[T Float](dst, x []T) {
	for i := range dst {
		dst[i] = T(math.Sqrt(float64(x[i])))
	}
}

// minimum sets dst[i] to the lesser of x[i] and y[i], or to NaN if either is NaN.
//
//kerngen:kernel
func minimum[T Float](dst, x, y []T) {
	for i := range dst {
		dst[i] = min(x[i], y[i])
	}
}

// maximum sets dst[i] to the greater of x[i] and y[i], or to NaN if either is NaN.
//
//kerngen:kernel
func maximum[T Float](dst, x, y []T) {
	for i := range dst {
		dst[i] = max(x[i], y[i])
	}
}

// clamp sets dst[i] to x[i] limited to the range from lo to hi. NaN stays NaN.
//
//kerngen:kernel
func clamp[T Float](dst, x []T, lo, hi T) {
	for i := range dst {
		v := x[i]
		if v < lo {
			v = lo
		}
		if v > hi {
			v = hi
		}
		dst[i] = v
	}
}

// floor sets dst[i] to x[i] rounded down.
//
//kerngen:kernel
func floor[T Float](dst, x []T) {
	for i := range dst {
		dst[i] = T(math.Floor(float64(x[i])))
	}
}

// ceil sets dst[i] to x[i] rounded up.
//
//kerngen:kernel
func ceil[T Float](dst, x []T) {
	for i := range dst {
		dst[i] = T(math.Ceil(float64(x[i])))
	}
}

// round sets dst[i] to the integer nearest x[i], rounding halves away from zero.
//
//kerngen:kernel
func round[T Float](dst, x []T) {
	for i := range dst {
		dst[i] = T(math.Round(float64(x[i])))
	}
}
