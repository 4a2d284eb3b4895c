package spellings

import "math"

// The absolute difference of 16-bit words.

//kerngen:kernel
func absDiffWordsExtremes(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = max(a, b) - min(a, b)
	}
}

//kerngen:kernel
func absDiffWordsHelper(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint16(abs(int32(a) - int32(b)))
	}
}

//kerngen:kernel
func absDiffWordsMask(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		m := uint16((int32(a) - int32(b)) >> 16)
		dst[i] = (a - b + m) ^ m
	}
}

//kerngen:kernel
func absDiffWordsFloat(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint16(math.Abs(float64(int(a) - int(b))))
	}
}

//kerngen:kernel
func absDiffWordsWrapped(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		d := a - b
		if d > a {
			d = ^d + 1
		}
		dst[i] = d
	}
}
