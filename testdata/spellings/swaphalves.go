package spellings

import "math/bits"

// 16-bit words with their bytes reversed.

//kerngen:kernel
func swapHalvesLibrary(dst, x []uint16) {
	for i, v := range x {
		dst[i] = bits.ReverseBytes16(v)
	}
}

//kerngen:kernel
func swapHalvesShifts(dst, x []uint16) {
	for i, v := range x {
		dst[i] = v<<8 | v>>8
	}
}

//kerngen:kernel
func swapHalvesArithmetic(dst, x []uint16) {
	for i, v := range x {
		dst[i] = v%256*256 + v/256
	}
}

//kerngen:kernel
func swapHalvesBytes(dst, x []uint16) {
	for i, v := range x {
		lo, hi := byte(v), byte(v>>8)
		dst[i] = uint16(lo)<<8 | uint16(hi)
	}
}
