package spellings

// How many bytes are ASCII white space.

//kerngen:kernel
func spacesRange(x []byte) (n int) {
	for _, c := range x {
		if c == ' ' || c >= '\t' && c <= '\r' {
			n++
		}
	}
	return n
}

//kerngen:kernel
func spacesSwitch(x []byte) (n int) {
	for _, c := range x {
		switch c {
		case ' ', '\t', '\n', '\v', '\f', '\r':
			n++
		}
	}
	return n
}

//kerngen:kernel
func spacesBitSet(x []byte) (n int) {
	for _, c := range x {
		if c <= 32 && uint64(1)<<c&0x100003e00 != 0 {
			n++
		}
	}
	return n
}
