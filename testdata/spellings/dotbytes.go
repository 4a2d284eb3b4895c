package spellings

// The dot product of signed bytes.

//kerngen:kernel
func dotBytesPlus(x, y []int8) (s int) {
	for i, a := range x {
		b := y[i]
		s += int(a) * int(b)
	}
	return s
}

//kerngen:kernel
func dotBytesMinus(x, y []int8) (s int) {
	for i, a := range x {
		s -= int(a) * int(y[i])
	}
	return -s
}

//kerngen:kernel
func dotBytesNarrow(x, y []int8) (s int) {
	for i, a := range x {
		b := y[i]
		s += int(int16(a) * int16(b))
	}
	return s
}

//kerngen:kernel
func dotBytesFloat(x, y []int8) (s int) {
	for i, a := range x {
		b := y[i]
		s += int(float64(a) * float64(b))
	}
	return s
}

//kerngen:kernel
func dotBytesWords(x, y []int8) (s int) {
	for i, a := range x {
		b := y[i]
		s = s + int(int32(b)*int32(a))
	}
	return s
}
