package spellings

// Which bytes are ASCII letters.

//kerngen:kernel
func lettersRanges(dst []bool, x []byte) {
	for i, c := range x {
		dst[i] = 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	}
}

//kerngen:kernel
func lettersFolded(dst []bool, x []byte) {
	for i, c := range x {
		dst[i] = (c|0x20)-'a' < 26
	}
}

//kerngen:kernel
func lettersCleared(dst []bool, x []byte) {
	for i, c := range x {
		u := c &^ 0x20
		dst[i] = u >= 'A' && u <= 'Z'
	}
}

//kerngen:kernel
func lettersNegated(dst []bool, x []byte) {
	for i, c := range x {
		dst[i] = !(c < 'A' || c > 'z' || c > 'Z' && c < 'a')
	}
}
