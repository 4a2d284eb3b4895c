package spellings

import "math"

// Bytes plus a constant, saturating.

//kerngen:kernel
func brightenMin(dst, x []uint8) {
	for i, v := range x {
		dst[i] = uint8(min(int(v)+40, 255))
	}
}

//kerngen:kernel
func brightenBranch(dst, x []uint8) {
	for i, v := range x {
		if v > 215 {
			dst[i] = 255
		} else {
			dst[i] = v + 40
		}
	}
}

//kerngen:kernel
func brightenWrapped(dst, x []uint8) {
	for i, v := range x {
		t := v + 40
		if t < v {
			t = 255
		}
		dst[i] = t
	}
}

//kerngen:kernel
func brightenFloat(dst, x []uint8) {
	for i, v := range x {
		dst[i] = uint8(math.Min(float64(v)+40.0, 255.0))
	}
}
