package spellings

// The greater of two samples.

//kerngen:kernel
func greatestBuiltin(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = max(a, b)
	}
}

//kerngen:kernel
func greatestSignMask(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		d := int32(a) - int32(b)
		dst[i] = a - int16(d&(d>>31))
	}
}

//kerngen:kernel
func greatestSum(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = a + b - min(a, b)
	}
}

//kerngen:kernel
func greatestFloat(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = int16(max(float32(a), float32(b)))
	}
}
