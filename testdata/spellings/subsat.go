package spellings

import "math"

// The saturating difference of bytes.

//kerngen:kernel
func subSatMax(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8(max(int(a)-int(b), 0))
	}
}

//kerngen:kernel
func subSatBranch(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		if a > b {
			dst[i] = a - b
		} else {
			dst[i] = 0
		}
	}
}

//kerngen:kernel
func subSatMin(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = a - min(a, b)
	}
}

//kerngen:kernel
func subSatSignMask(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		d := int32(a) - int32(b)
		dst[i] = uint8(d &^ (d >> 31))
	}
}

//kerngen:kernel
func subSatFloat(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8(math.Max(0, float64(a)-float64(b)))
	}
}

//kerngen:kernel
func subSatBorrow(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		d := a - b
		if d > a {
			d = 0
		}
		dst[i] = d
	}
}
