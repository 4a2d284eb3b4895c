package spellings

// How many bytes exceed a level that is an int.

// Slower on avx512: one more instruction covers a negative level.
//
//kerngen:kernel
func countAboveWide(x []byte, t int) (n int) {
	for _, v := range x {
		if int(v) > t {
			n++
		}
	}
	return n
}

//kerngen:kernel
func countAboveNarrowed(x []byte, t int) (n int) {
	if t < 0 {
		return len(x)
	}
	level := byte(min(t, 255))
	for _, v := range x {
		if v > level {
			n++
		}
	}
	return n
}
