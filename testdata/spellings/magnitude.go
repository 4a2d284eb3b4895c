package spellings

// The sum of the absolute values of samples.

//kerngen:kernel
func magnitudeHelper(x []int16) (s int) {
	for _, v := range x {
		s += abs(int(v))
	}
	return s
}

//kerngen:kernel
func magnitudeBranch(x []int16) (s int) {
	for _, v := range x {
		if v < 0 {
			s -= int(v)
		} else {
			s += int(v)
		}
	}
	return s
}

//kerngen:kernel
func magnitudeMask(x []int16) (s int) {
	for _, v := range x {
		w := int32(v)
		s += int(w ^ w>>31 - w>>31)
	}
	return s
}
