package spellings

// The dot product of samples.

//kerngen:kernel
func dotPlus(x, y []int16) (s int32) {
	for i, a := range x {
		b := y[i]
		s += int32(a) * int32(b)
	}
	return s
}

//kerngen:kernel
func dotMinus(x, y []int16) (s int32) {
	for i, a := range x {
		s -= int32(a) * int32(y[i])
	}
	return -s
}

//kerngen:kernel
func dotNegated(x, y []int16) (s int32) {
	for i, a := range x {
		s += -int32(a) * int32(y[i])
	}
	return -s
}

//kerngen:kernel
func dotWide(x, y []int16) (s int32) {
	for i, a := range x {
		b := y[i]
		s += int32(int(a) * int(b))
	}
	return s
}

//kerngen:kernel
func dotUnsigned(x, y []int16) (s int32) {
	var u uint32
	for i, a := range x {
		u += uint32(a) * uint32(y[i])
	}
	return int32(u)
}

//kerngen:kernel
func dotSkipZero(x, y []int16) (s int32) {
	for i, a := range x {
		b := y[i]
		if a != 0 {
			s += int32(a) * int32(b)
		}
	}
	return s
}

//kerngen:kernel
func dotTemporary(x, y []int16) (s int32) {
	for i, a := range x {
		b := y[i]
		p := int64(a) * int64(b)
		s = int32(int64(s) + p)
	}
	return s
}
