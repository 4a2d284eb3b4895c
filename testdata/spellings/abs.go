package spellings

import "math"

// The absolute value of words.

//kerngen:kernel
func absBranch(dst, x []int32) {
	for i, v := range x {
		if v < 0 {
			v = -v
		}
		dst[i] = v
	}
}

//kerngen:kernel
func absMax(dst, x []int32) {
	for i, v := range x {
		dst[i] = max(v, -v)
	}
}

//kerngen:kernel
func absSignMask(dst, x []int32) {
	for i, v := range x {
		m := v >> 31
		dst[i] = (v ^ m) - m
	}
}

//kerngen:kernel
func absTimesMinusOne(dst, x []int32) {
	for i, v := range x {
		if v <= 0 {
			v *= -1
		}
		dst[i] = v
	}
}

//kerngen:kernel
func absComplement(dst, x []int32) {
	for i, v := range x {
		if v < 0 {
			v = ^v + 1
		}
		dst[i] = v
	}
}

//kerngen:kernel
func absWide(dst, x []int32) {
	for i, v := range x {
		dst[i] = int32(abs(int64(v)))
	}
}

//kerngen:kernel
func absFloat(dst, x []int32) {
	for i, v := range x {
		dst[i] = int32(int64(math.Abs(float64(v))))
	}
}

//kerngen:kernel
func absTimesSign(dst, x []int32) {
	for i, v := range x {
		dst[i] = v * (v>>31 | 1)
	}
}

//kerngen:kernel
func absTwice(dst, x []int32) {
	for i, v := range x {
		dst[i] = v - (v+v)&(v>>31)
	}
}

//kerngen:kernel
func absUnsigned(dst, x []int32) {
	for i, v := range x {
		u := uint32(v)
		if u >= 1<<31 {
			u = -u
		}
		dst[i] = int32(u)
	}
}
