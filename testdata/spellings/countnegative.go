package spellings

// How many words are negative.

//kerngen:kernel
func countNegativeBranch(x []int32) (n int) {
	for _, v := range x {
		if v < 0 {
			n++
		}
	}
	return n
}

//kerngen:kernel
func countNegativeSignBit(x []int32) (n int) {
	for _, v := range x {
		n += int(uint32(v) >> 31)
	}
	return n
}

//kerngen:kernel
func countNegativeSignMask(x []int32) (n int) {
	for _, v := range x {
		n -= int(v >> 31)
	}
	return n
}

//kerngen:kernel
func countNegativeTest(x []int32) (n int) {
	for _, v := range x {
		if uint32(v)&0x80000000 != 0 {
			n++
		}
	}
	return n
}

//kerngen:kernel
func countNegativeAtMost(x []int32) (n int) {
	for _, v := range x {
		n += b2i(v <= -1)
	}
	return n
}

//kerngen:kernel
func countNegativeFloat(x []int32) (n int) {
	for _, v := range x {
		if float64(v) < 0 {
			n++
		}
	}
	return n
}
