package spellings

// The sign of words.

//kerngen:kernel
func signClamp(dst, x []int32) {
	for i, v := range x {
		dst[i] = max(-1, min(v, 1))
	}
}

//kerngen:kernel
func signSwitch(dst, x []int32) {
	for i, v := range x {
		switch {
		case v > 0:
			dst[i] = 1
		case v < 0:
			dst[i] = -1
		default:
			dst[i] = 0
		}
	}
}

//kerngen:kernel
func signDifference(dst, x []int32) {
	for i, v := range x {
		dst[i] = int32(b2i(v > 0) - b2i(v < 0))
	}
}

//kerngen:kernel
func signShifts(dst, x []int32) {
	for i, v := range x {
		dst[i] = v>>31 | int32(uint32(-v)>>31)
	}
}

//kerngen:kernel
func signNonzero(dst, x []int32) {
	for i, v := range x {
		if v != 0 {
			v = v>>31 | 1
		}
		dst[i] = v
	}
}
