package spellings

// The saturating difference of unsigned 16-bit words.

//kerngen:kernel
func subSatWordsMax(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint16(max(int(a)-int(b), 0))
	}
}

//kerngen:kernel
func subSatWordsBranch(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		if a >= b {
			dst[i] = a - b
		} else {
			dst[i] = 0
		}
	}
}

//kerngen:kernel
func subSatWordsLarger(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = max(a, b) - b
	}
}

//kerngen:kernel
func subSatWordsWide(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		d := int32(a) - int32(b)
		if d <= 0 {
			dst[i] = 0
		} else {
			dst[i] = uint16(d)
		}
	}
}

//kerngen:kernel
func subSatWordsMask(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = (a - b) & -uint16(b2i(a > b))
	}
}
