package spellings

import "math"

// Floats clamped between -1 and 1.

// Slower on neon: a comparison and a choice keep a signalling NaN, which FMIN does not.
//
//kerngen:kernel
func clipTwoIfs(dst, x []float32) {
	for i, v := range x {
		if v < -1 {
			v = -1
		}
		if v > 1 {
			v = 1
		}
		dst[i] = v
	}
}

// Slower on neon: a comparison and a choice keep a signalling NaN, which FMIN does not.
//
//kerngen:kernel
func clipHelper(dst, x []float32) {
	for i, v := range x {
		dst[i] = clamp(v, -1, 1)
	}
}

// Slower on neon: a comparison and a choice keep a signalling NaN, which FMIN does not.
//
//kerngen:kernel
func clipInclusive(dst, x []float32) {
	for i, v := range x {
		if v >= 1 {
			v = 1
		} else if v <= -1 {
			v = -1
		}
		dst[i] = v
	}
}

//kerngen:kernel
func clipBuiltins(dst, x []float32) {
	for i, v := range x {
		dst[i] = min(max(v, -1), 1)
	}
}

//kerngen:kernel
func clipMath(dst, x []float32) {
	for i, v := range x {
		dst[i] = float32(math.Max(-1, math.Min(1, float64(v))))
	}
}

// Slower on avx2, avx512, neon: it is not seen to be a clamp.
//
//kerngen:kernel
func clipMagnitude(dst, x []float32) {
	for i, v := range x {
		if math.Abs(float64(v)) > 1 {
			v = float32(math.Copysign(1, float64(v)))
		}
		dst[i] = v
	}
}
