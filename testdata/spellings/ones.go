package spellings

import "math/bits"

// The set bits of all words.

//kerngen:kernel
func onesLibrary(x []uint64) (n int) {
	for _, v := range x {
		n += bits.OnesCount64(v)
	}
	return n
}

//kerngen:kernel
func onesMultiply(x []uint64) (n int) {
	for _, v := range x {
		v -= v >> 1 & 0x5555555555555555
		v = v&0x3333333333333333 + v>>2&0x3333333333333333
		v = (v + v>>4) & 0x0f0f0f0f0f0f0f0f
		n += int(v * 0x0101010101010101 >> 56)
	}
	return n
}

//kerngen:kernel
func onesHalves(x []uint64) (n int) {
	for _, v := range x {
		n += bits.OnesCount32(uint32(v)) + bits.OnesCount32(uint32(v>>32))
	}
	return n
}

// Slower on avx2, avx512, neon: each word is inverted.
//
//kerngen:kernel
func onesZeros(x []uint64) (n int) {
	n = 64 * len(x)
	for _, v := range x {
		n -= bits.OnesCount64(^v)
	}
	return n
}

//kerngen:kernel
func onesShifts(x []uint64) (n int) {
	for _, v := range x {
		v = v&0x5555555555555555 + v>>1&0x5555555555555555
		v = v&0x3333333333333333 + v>>2&0x3333333333333333
		v = (v + v>>4) & 0x0f0f0f0f0f0f0f0f
		v += v >> 8
		v += v >> 16
		v += v >> 32
		n += int(v & 127)
	}
	return n
}

//kerngen:kernel
func onesKernighan(x []uint64) (n int) {
	for _, v := range x {
		for ; v != 0; v &= v - 1 {
			n++
		}
	}
	return n
}
