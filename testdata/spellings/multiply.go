package spellings

// The product of two fractions of 255, rounded.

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

//kerngen:kernel
func multiplyFloat(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8(float64(a)*float64(b)/255 + 0.5)
	}
}

//kerngen:kernel
func multiplyBy257(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8((int(a)*int(b) + 128) * 257 >> 16)
	}
}
