package spellings

import "math"

// The sign of words.

//kerngen:kernel
func signClamp(dst, x []int32) {
	for i, v := range x {
		dst[i] = max(-1, min(v, 1))
	}
}

//kerngen:kernel
func signSwitch(dst, x []int32) {
	for i, v := range x {
		switch {
		case v > 0:
			dst[i] = 1
		case v < 0:
			dst[i] = -1
		default:
			dst[i] = 0
		}
	}
}

//kerngen:kernel
func signDifference(dst, x []int32) {
	for i, v := range x {
		dst[i] = int32(b2i(v > 0) - b2i(v < 0))
	}
}

//kerngen:kernel
func signShifts(dst, x []int32) {
	for i, v := range x {
		dst[i] = v>>31 | int32(uint32(-v)>>31)
	}
}

//kerngen:kernel
func signNonzero(dst, x []int32) {
	for i, v := range x {
		if v != 0 {
			v = v>>31 | 1
		}
		dst[i] = v
	}
}

// Slower on avx2, avx512, neon: Copysign keeps it in floats.
//
//kerngen:kernel
func signFloat(dst, x []int32) {
	for i, v := range x {
		if f := float64(v); f != 0 {
			v = int32(math.Copysign(1, f))
		}
		dst[i] = v
	}
}
