package spellings

import "math"

// Bytes plus any amount, clamped.

//kerngen:kernel
func adjustBuiltins(dst, x []uint8, by int16) {
	for i, v := range x {
		dst[i] = uint8(min(max(int32(v)+int32(by), 0), 255))
	}
}

//kerngen:kernel
func adjustBranches(dst, x []uint8, by int16) {
	for i, v := range x {
		t := int(v) + int(by)
		if t < 0 {
			t = 0
		}
		if t >= 256 {
			t = 255
		}
		dst[i] = uint8(t)
	}
}

//kerngen:kernel
func adjustFloat(dst, x []uint8, by int16) {
	for i, v := range x {
		dst[i] = uint8(math.Max(0, math.Min(255, float64(v)+float64(by))))
	}
}
