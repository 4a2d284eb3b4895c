package spellings

// Bytes clamped between two others, which are in order.

//kerngen:kernel
func limitBuiltins(dst, x []uint8, p, q uint8) {
	lo, hi := min(p, q), max(p, q)
	for i, v := range x {
		dst[i] = min(max(v, lo), hi)
	}
}

// Slower on avx2, avx512: the bounds are not known to be in order.
//
//kerngen:kernel
func limitElseIf(dst, x []uint8, p, q uint8) {
	lo, hi := min(p, q), max(p, q)
	for i, v := range x {
		if v < lo {
			v = lo
		} else if v > hi {
			v = hi
		}
		dst[i] = v
	}
}

// Slower on avx2, avx512: the bounds are not known to be in order.
//
//kerngen:kernel
func limitInts(dst, x []uint8, p, q uint8) {
	lo, hi := min(p, q), max(p, q)
	for i, v := range x {
		dst[i] = uint8(clamp(int(v), int(lo), int(hi)))
	}
}
