package spellings

// ASCII in lower case.

//kerngen:kernel
func lowerRange(dst, x []byte) {
	for i, c := range x {
		if c >= 'A' && c <= 'Z' {
			c += 32
		}
		dst[i] = c
	}
}

//kerngen:kernel
func lowerShifted(dst, x []byte) {
	for i, c := range x {
		dst[i] = c | byte(b2i(c-65 < 26))<<5
	}
}

//kerngen:kernel
func lowerInt(dst, x []byte) {
	for i, c := range x {
		if d := int(c) - 'A'; 0 <= d && d < 26 {
			dst[i] = byte('a' + d)
		} else {
			dst[i] = c
		}
	}
}
