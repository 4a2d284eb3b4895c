package spellings

import "math"

// The absolute difference of bytes.

//kerngen:kernel
func absDiffBranch(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		if a > b {
			dst[i] = a - b
		} else {
			dst[i] = b - a
		}
	}
}

//kerngen:kernel
func absDiffExtremes(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = max(a, b) - min(a, b)
	}
}

//kerngen:kernel
func absDiffAtMostMinusOne(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		d := int(a) - int(b)
		if d <= -1 {
			d = -d
		}
		dst[i] = uint8(d)
	}
}

//kerngen:kernel
func absDiffSignMask(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		d := int32(a) - int32(b)
		m := d >> 31
		dst[i] = uint8((d ^ m) - m)
	}
}

//kerngen:kernel
func absDiffFloat(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8(math.Abs(float64(a) - float64(b)))
	}
}

//kerngen:kernel
func absDiffSwap(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		if a < b {
			a, b = b, a
		}
		dst[i] = a - b
	}
}

//kerngen:kernel
func absDiffNegate(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		d := a - b
		if a < b {
			d = -d
		}
		dst[i] = d
	}
}

//kerngen:kernel
func absDiffMaxOfBoth(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8(max(int(a)-int(b), int(b)-int(a)))
	}
}

//kerngen:kernel
func absDiffSqrt(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		d := float64(a) - float64(b)
		dst[i] = uint8(math.Sqrt(d * d))
	}
}

//kerngen:kernel
func absDiffSaturated(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = (max(a, b) - b) | (max(a, b) - a)
	}
}

//kerngen:kernel
func absDiffXor(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		d := int16(a) - int16(b)
		dst[i] = uint8(d>>15 ^ (d + d>>15))
	}
}
