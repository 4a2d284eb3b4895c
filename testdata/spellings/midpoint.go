package spellings

import "math"

// The average of bytes, rounded down.

//kerngen:kernel
func midpointShift(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8((uint(a) + uint(b)) >> 1)
	}
}

//kerngen:kernel
func midpointDivide(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8((int(a) + int(b)) / 2)
	}
}

//kerngen:kernel
func midpointBits(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = a&b + (a^b)>>1
	}
}

//kerngen:kernel
func midpointOffset(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = min(a, b) + (max(a, b)-min(a, b))/2
	}
}

//kerngen:kernel
func midpointFloor(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8(math.Floor(0.5*float64(a) + 0.5*float64(b)))
	}
}
