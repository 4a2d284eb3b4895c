package vec

import "math"

// sum returns the sum of x.
//
//kerngen:kernel
func sum[T Float](x []T) (s T) {
	for _, v := range x {
		s += v
	}
	return s
}

// mean returns the arithmetic mean of x, or NaN if x is empty.
//
//kerngen:kernel
func mean[T Float](x []T) (s T) {
	for _, v := range x {
		s += v
	}
	return s / T(len(x))
}

// variance returns the mean squared deviation of x from its mean, or NaN if x is
// empty.
//
//kerngen:kernel
func variance[T Float](x []T) (s T) {
	var m T
	for _, v := range x {
		m += v
	}
	m /= T(len(x))
	for _, v := range x {
		s += (v - m) * (v - m)
	}
	return s / T(len(x))
}

// least returns the least element of x, passing over NaN. With none, it returns
// +Inf.
//
//kerngen:kernel name=Min
func least[T Float](x []T) T {
	best := T(math.Inf(1))
	for _, v := range x {
		if v < best {
			best = v
		}
	}
	return best
}

// greatest returns the greatest element of x, passing over NaN. With none, it
// returns -Inf.
//
//kerngen:kernel name=Max
func greatest[T Float](x []T) T {
	best := T(math.Inf(-1))
	for _, v := range x {
		if v > best {
			best = v
		}
	}
	return best
}

// argMin returns the index of the first least element of x, passing over NaN. It
// returns 0 if no element is below +Inf, and -1 if x is empty.
//
//kerngen:kernel
func argMin[T Float](x []T) int {
	at, best := min(len(x)-1, 0), T(math.Inf(1))
	for i, v := range x {
		if v < best {
			at, best = i, v
		}
	}
	return at
}

// argMax returns the index of the first greatest element of x, passing over NaN.
// It returns 0 if no element is above -Inf, and -1 if x is empty.
//
//kerngen:kernel
func argMax[T Float](x []T) int {
	at, best := min(len(x)-1, 0), T(math.Inf(-1))
	for i, v := range x {
		if v > best {
			at, best = i, v
		}
	}
	return at
}

// cumSum sets dst[i] to the sum of x[0] to x[i].
//
//kerngen:kernel
func cumSum[T Float](dst, x []T) {
	var s T
	for i := range dst {
		s += x[i]
		dst[i] = s
	}
}
