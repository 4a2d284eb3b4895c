package spellings

import "math"

// Floats with the negative ones made zero. The spellings differ on NaN and on the sign of zero.

//kerngen:kernel
func reluBelow(dst, x []float32) {
	for i, v := range x {
		if v < 0 {
			v = 0
		}
		dst[i] = v
	}
}

//kerngen:kernel
func reluAbove(dst, x []float32) {
	for i, v := range x {
		if v > 0 {
			dst[i] = v
		} else {
			dst[i] = 0
		}
	}
}

//kerngen:kernel
func reluAtMost(dst, x []float32) {
	for i, v := range x {
		if v <= 0 {
			v = 0
		}
		dst[i] = v
	}
}

//kerngen:kernel
func reluAtLeast(dst, x []float32) {
	for i, v := range x {
		if v >= 0 {
			dst[i] = v
		} else {
			dst[i] = 0
		}
	}
}

//kerngen:kernel
func reluBuiltin(dst, x []float32) {
	for i, v := range x {
		dst[i] = max(v, 0)
	}
}

//kerngen:kernel
func reluMath(dst, x []float32) {
	for i, v := range x {
		dst[i] = float32(math.Max(0, float64(v)))
	}
}

//kerngen:kernel
func reluNegated(dst, x []float32) {
	for i, v := range x {
		if !(v > 0) {
			v = 0
		}
		dst[i] = v
	}
}
