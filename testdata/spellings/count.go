package spellings

// How many bytes equal one.

//kerngen:kernel
func countBranch(x []byte, c byte) (n int) {
	for _, v := range x {
		if v == c {
			n++
		}
	}
	return n
}

//kerngen:kernel
func countContinue(x []byte, c byte) (n int) {
	for _, v := range x {
		if v != c {
			continue
		}
		n++
	}
	return n
}

//kerngen:kernel
func countHelper(x []byte, c byte) (n int) {
	for _, v := range x {
		n += b2i(v^c == 0)
	}
	return n
}

//kerngen:kernel
func countBorrow(x []byte, c byte) (n int) {
	for _, v := range x {
		n += int((uint32(v^c) - 1) >> 31)
	}
	return n
}

//kerngen:kernel
func countMin(x []byte, c byte) (n int) {
	for _, v := range x {
		n += 1 - int(min(v^c, 1))
	}
	return n
}

// Slower on avx2: the comparison is inverted.
//
//kerngen:kernel
func countDown(x []byte, c byte) (n int) {
	n = len(x)
	for _, v := range x {
		if v != c {
			n--
		}
	}
	return n
}

//kerngen:kernel
func countNarrow(x []byte, c byte) (n int) {
	var k uint32
	for _, v := range x {
		if v == c {
			k++
		}
	}
	return int(k)
}

//kerngen:kernel
func countSwitch(x []byte, c byte) (n int) {
	for _, v := range x {
		switch v {
		case c:
			n += 1
		}
	}
	return n
}

//kerngen:kernel
func countDifference(x []byte, c byte) (n int) {
	for _, v := range x {
		if int(v)-int(c) == 0 {
			n = n + 1
		}
	}
	return n
}
