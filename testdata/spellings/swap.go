package spellings

import "math/bits"

// Words with their bytes reversed.

//kerngen:kernel
func swapLibrary(dst, x []uint32) {
	for i, v := range x {
		dst[i] = bits.ReverseBytes32(v)
	}
}

//kerngen:kernel
func swapShifts(dst, x []uint32) {
	for i, v := range x {
		dst[i] = v<<24 | v&0xff00<<8 | v>>8&0xff00 | v>>24
	}
}

//kerngen:kernel
func swapStages(dst, x []uint32) {
	for i, v := range x {
		v = v&0x00ff00ff<<8 | v&0xff00ff00>>8
		dst[i] = bits.RotateLeft32(v, 16)
	}
}

//kerngen:kernel
func swapBytes(dst, x []uint32) {
	for i, v := range x {
		dst[i] = uint32(byte(v))<<24 + uint32(byte(v>>8))<<16 + uint32(byte(v>>16))<<8 + uint32(byte(v>>24))
	}
}

//kerngen:kernel
func swapRotations(dst, x []uint32) {
	for i, v := range x {
		dst[i] = bits.RotateLeft32(v, 8)&0x00ff00ff | bits.RotateLeft32(v, -8)&0xff00ff00
	}
}
