package spellings

import "math"

// The saturating sum of unsigned 16-bit words.

//kerngen:kernel
func addSatWordsMin(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint16(min(uint32(a)+uint32(b), 65535))
	}
}

//kerngen:kernel
func addSatWordsWrapped(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		t := a + b
		if t < a {
			t = math.MaxUint16
		}
		dst[i] = t
	}
}

//kerngen:kernel
func addSatWordsRoom(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		if a > math.MaxUint16-b {
			dst[i] = math.MaxUint16
		} else {
			dst[i] = a + b
		}
	}
}

//kerngen:kernel
func addSatWordsCarry(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		t := uint32(a) + uint32(b)
		if t>>16 != 0 {
			t = 0xffff
		}
		dst[i] = uint16(t)
	}
}

//kerngen:kernel
func addSatWordsFloat(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint16(math.Min(float64(a)+float64(b), math.MaxUint16))
	}
}

//kerngen:kernel
func addSatWordsMask(dst, x, y []uint16) {
	for i := range dst {
		a, b := x[i], y[i]
		t := int32(a) + int32(b)
		dst[i] = uint16(t | (65535-t)>>31)
	}
}
