package spellings

// The sum of the bytes above a level.

//kerngen:kernel
func sumAboveBranch(x []byte, t byte) (s int) {
	for _, v := range x {
		if v > t {
			s += int(v)
		}
	}
	return s
}

//kerngen:kernel
func sumAboveProduct(x []byte, t byte) (s int) {
	for _, v := range x {
		s += int(v) * b2i(v > t)
	}
	return s
}

//kerngen:kernel
func sumAboveMask(x []byte, t byte) (s int) {
	for _, v := range x {
		s += int(v) & ((int(t) - int(v)) >> 63)
	}
	return s
}

//kerngen:kernel
func sumAboveZeroed(x []byte, t byte) (s int) {
	for _, v := range x {
		if v <= t {
			v = 0
		}
		s += int(v)
	}
	return s
}
