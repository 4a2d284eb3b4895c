package spellings

import "math/bits"

// How many bits differ between bytes.

//kerngen:kernel
func hammingLibrary(x, y []byte) (n int) {
	for i, a := range x {
		v := a ^ y[i]
		n += bits.OnesCount8(v)
	}
	return n
}

//kerngen:kernel
func hammingShift(x, y []byte) (n int) {
	for i, a := range x {
		v := a ^ y[i]
		for v > 0 {
			n += int(v & 1)
			v >>= 1
		}
	}
	return n
}

//kerngen:kernel
func hammingTests(x, y []byte) (n int) {
	for i, a := range x {
		v := a ^ y[i]
		for b := 0; b < 8; b++ {
			if v&(1<<b) != 0 {
				n++
			}
		}
	}
	return n
}

//kerngen:kernel
func hammingMultiply(x, y []byte) (n int) {
	for i, a := range x {
		v := a ^ y[i]
		n += int(uint32(v) * 0x08040201 >> 3 & 0x11111111 * 0x11111111 >> 28)
	}
	return n
}

//kerngen:kernel
func hammingNibbles(x, y []byte) (n int) {
	for i, a := range x {
		v := a ^ y[i]
		n += bits.OnesCount8(v&15) + bits.OnesCount8(v>>4)
	}
	return n
}
