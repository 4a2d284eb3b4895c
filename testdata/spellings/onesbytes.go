package spellings

import "math/bits"

// The set bits of each byte.

//kerngen:kernel
func onesBytesLibrary(dst, x []uint8) {
	for i, v := range x {
		dst[i] = uint8(bits.OnesCount8(v))
	}
}

//kerngen:kernel
func onesBytesWide(dst, x []uint8) {
	for i, v := range x {
		dst[i] = uint8(bits.OnesCount(uint(v)))
	}
}

//kerngen:kernel
func onesBytesFields(dst, x []uint8) {
	for i, v := range x {
		v = v&0x55 + v>>1&0x55
		v = v&0x33 + v>>2&0x33
		dst[i] = v&15 + v>>4
	}
}

//kerngen:kernel
func onesBytesLoop(dst, x []uint8) {
	for i, v := range x {
		var n uint8
		for b := range 8 {
			n += v >> b & 1
		}
		dst[i] = n
	}
}

//kerngen:kernel
func onesBytesKernighan(dst, x []uint8) {
	for i, v := range x {
		n := uint8(0)
		for v > 0 {
			v &= v - 1
			n++
		}
		dst[i] = n
	}
}
