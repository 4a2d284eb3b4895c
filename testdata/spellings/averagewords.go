package spellings

import "math"

// The average of 16-bit words, rounded up.

//kerngen:kernel
func averageWordsShift(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint16((uint32(a) + uint32(b) + 1) >> 1)
	}
}

//kerngen:kernel
func averageWordsDivide(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint16((1 + int(a) + int(b)) / 2)
	}
}

//kerngen:kernel
func averageWordsBits(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = (a | b) - (a^b)>>1
	}
}

//kerngen:kernel
func averageWordsFloat(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint16(math.Ceil((float64(a) + float64(b)) / 2))
	}
}

//kerngen:kernel
func averageWordsHalves(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = a>>1 + b>>1 + (a|b)&1
	}
}
