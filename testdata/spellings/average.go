package spellings

import "math"

// The average of bytes, rounded up.

//kerngen:kernel
func averageShift(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8((uint16(a) + uint16(b) + 1) >> 1)
	}
}

//kerngen:kernel
func averageDivide(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8((int(a) + int(b) + 1) / 2)
	}
}

//kerngen:kernel
func averageBits(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = (a | b) - (a^b)>>1
	}
}

//kerngen:kernel
func averageHalves(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = a/2 + b/2 + (a|b)&1
	}
}

//kerngen:kernel
func averageFloat(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8((float32(a)+float32(b))*0.5 + 0.5)
	}
}

//kerngen:kernel
func averageRound(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8(math.Round((float64(a) + float64(b)) / 2))
	}
}

//kerngen:kernel
func averageRemainder(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		t := int(a) + int(b)
		dst[i] = uint8(t/2 + t%2)
	}
}
