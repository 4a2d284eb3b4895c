package spellings

// ASCII in upper case.

//kerngen:kernel
func upperRange(dst, x []byte) {
	for i, c := range x {
		if 'a' <= c && c <= 'z' {
			c -= 'a' - 'A'
		}
		dst[i] = c
	}
}

//kerngen:kernel
func upperWrapped(dst, x []byte) {
	for i, c := range x {
		if c-'a' < 26 {
			c &^= 0x20
		}
		dst[i] = c
	}
}

//kerngen:kernel
func upperOutside(dst, x []byte) {
	for i, c := range x {
		if c < 'a' || c > 'z' {
			dst[i] = c
		} else {
			dst[i] = c - 'a' + 'A'
		}
	}
}

//kerngen:kernel
func upperRune(dst, x []byte) {
	for i, c := range x {
		r := rune(c)
		if r >= 'a' && r <= 'z' {
			r ^= 32
		}
		dst[i] = byte(r)
	}
}

//kerngen:kernel
func upperSignMasks(dst, x []byte) {
	for i, c := range x {
		v := int32(c)
		dst[i] = byte(v - (('a'-1-v)&(v-'z'-1))>>31&32)
	}
}

//kerngen:kernel
func upperProduct(dst, x []byte) {
	for i, c := range x {
		dst[i] = c - byte(32*b2i(c > 96)*b2i(c < 123))
	}
}

//kerngen:kernel
func upperSwitch(dst, x []byte) {
	for i, c := range x {
		switch {
		case c < 'a':
		case c <= 'z':
			c -= 32
		}
		dst[i] = c
	}
}

//kerngen:kernel
func upperModulo(dst, x []byte) {
	for i, c := range x {
		if c >= 97 && c < 97+26 {
			c = c%32 + 64
		}
		dst[i] = c
	}
}
