package spellings

// How many bytes are ASCII digits.

//kerngen:kernel
func digitsRange(x []byte) (n int) {
	for _, c := range x {
		if c >= '0' && c <= '9' {
			n++
		}
	}
	return n
}

//kerngen:kernel
func digitsWrapped(x []byte) (n int) {
	for _, c := range x {
		if c-'0' <= 9 {
			n++
		}
	}
	return n
}

//kerngen:kernel
func digitsSwitch(x []byte) (n int) {
	for _, c := range x {
		switch c {
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
			n++
		}
	}
	return n
}

//kerngen:kernel
func digitsWide(x []byte) (n int) {
	for _, c := range x {
		if uint(int(c)-'0') < 10 {
			n++
		}
	}
	return n
}

//kerngen:kernel
func digitsNibbles(x []byte) (n int) {
	for _, c := range x {
		if c>>4 == 3 && c&15 < 10 {
			n++
		}
	}
	return n
}

//kerngen:kernel
func digitsXor(x []byte) (n int) {
	for _, c := range x {
		if c^0x30 < 10 {
			n++
		}
	}
	return n
}

//kerngen:kernel
func digitsSkip(x []byte) (n int) {
	for _, c := range x {
		if c < 48 || c > 57 {
			continue
		}
		n++
	}
	return n
}
