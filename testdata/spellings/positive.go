package spellings

// Words with the negative ones made zero.

//kerngen:kernel
func positiveMax(dst, x []int32) {
	for i, v := range x {
		dst[i] = max(v, 0)
	}
}

//kerngen:kernel
func positiveMask(dst, x []int32) {
	for i, v := range x {
		dst[i] = v & ^(v >> 31)
	}
}

//kerngen:kernel
func positiveProduct(dst, x []int32) {
	for i, v := range x {
		dst[i] = v * int32(b2i(v >= 1))
	}
}

//kerngen:kernel
func positiveHalved(dst, x []int32) {
	for i, v := range x {
		dst[i] = int32((int64(v) + abs(int64(v))) >> 1)
	}
}

//kerngen:kernel
func positiveZeroed(dst, x []int32) {
	for i, v := range x {
		if v>>31 != 0 {
			v = 0
		}
		dst[i] = v
	}
}
