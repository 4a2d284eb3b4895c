package spellings

// Samples halved, towards zero.

//kerngen:kernel
func halveShifts(dst, x []int16) {
	for i, v := range x {
		dst[i] = (v + int16(uint16(v)>>15)) >> 1
	}
}

//kerngen:kernel
func halveDivide(dst, x []int16) {
	for i, v := range x {
		dst[i] = v / 2
	}
}

//kerngen:kernel
func halveFloat(dst, x []int16) {
	for i, v := range x {
		dst[i] = int16(float32(v) * 0.5)
	}
}
