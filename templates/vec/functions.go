package vec

import "math"

// exp sets dst[i] to e to the power x[i].
//
//kerngen:kernel
func exp[T Float](dst, x []T) {
	for i := range dst {
		dst[i] = T(math.Exp(float64(x[i])))
	}
}

// log sets dst[i] to the natural logarithm of x[i].
//
//kerngen:kernel
func log[T Float](dst, x []T) {
	for i := range dst {
		dst[i] = T(math.Log(float64(x[i])))
	}
}

// sin sets dst[i] to the sine of x[i] radians.
//
//kerngen:kernel
func sin[T Float](dst, x []T) {
	for i := range dst {
		dst[i] = T(math.Sin(float64(x[i])))
	}
}

// cos sets dst[i] to the cosine of x[i] radians.
//
//kerngen:kernel
func cos[T Float](dst, x []T) {
	for i := range dst {
		dst[i] = T(math.Cos(float64(x[i])))
	}
}

// tanh sets dst[i] to the hyperbolic tangent of x[i].
//
//kerngen:kernel
func tanh[T Float](dst, x []T) {
	for i := range dst {
		dst[i] = T(math.Tanh(float64(x[i])))
	}
}

// pow sets dst[i] to x[i] to the power y[i].
//
//kerngen:kernel
func pow[T Float](dst, x, y []T) {
	for i := range dst {
		dst[i] = T(math.Pow(float64(x[i]), float64(y[i])))
	}
}

// sigmoid sets dst[i] to the logistic function of x[i], 1 / (1 + exp(-x[i])).
//
//kerngen:kernel
func sigmoid[T Float](dst, x []T) {
	for i := range dst {
		dst[i] = 1 / (1 + T(math.Exp(float64(-x[i]))))
	}
}

// softmax sets dst[i] to exp(x[i]), scaled so that dst sums to 1. Large elements
// do not overflow.
//
//kerngen:kernel
func softmax[T Float](dst, x []T) {
	top := T(math.Inf(-1))
	for i := range dst {
		if x[i] > top {
			top = x[i]
		}
	}
	var s T
	for i := range dst {
		dst[i] = T(math.Exp(float64(x[i] - top)))
		s += dst[i]
	}
	s = 1 / s
	for i := range dst {
		dst[i] *= s
	}
}
