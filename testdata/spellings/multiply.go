package spellings

import "math"

// The product of two fractions of 255, rounded.

// Slower on neon: a division by 255 takes a high product, where shifts and additions would serve.
//
//kerngen:kernel
func multiplyDivide(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8((uint32(a)*uint32(b) + 127) / 255)
	}
}

//kerngen:kernel
func multiplyShifts(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		t := uint32(a)*uint32(b) + 128
		dst[i] = uint8((t + t>>8) >> 8)
	}
}

// Slower on neon: a division by 255 takes a high product, where shifts and additions would serve.
//
//kerngen:kernel
func multiplyFloat(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8(float64(a)*float64(b)/255 + 0.5)
	}
}

// Slower on neon: a division by 255 takes a high product, where shifts and additions would serve.
//
//kerngen:kernel
func multiplyBy257(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8((int(a)*int(b) + 128) * 257 >> 16)
	}
}

// Slower on neon: a division by 255 takes a high product, where shifts and additions would serve.
//
//kerngen:kernel
func multiplyRound(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8(math.Round(float64(a) * float64(b) / 255))
	}
}
