package spellings

// Bytes combined with a key that repeats.

//kerngen:kernel
func ringRemainder(dst, x, key []byte) {
	for i, v := range x {
		dst[i] = v ^ key[i%len(key)]
	}
}

//kerngen:kernel
func ringReset(dst, x, key []byte) {
	j := 0
	for i, v := range x {
		dst[i] = v ^ key[j]
		j++
		if j == len(key) {
			j = 0
		}
	}
}

//kerngen:kernel
func ringAtLeast(dst, x, key []byte) {
	j := 0
	for i, v := range x {
		dst[i] = v ^ key[j]
		j++
		if j >= len(key) {
			j = 0
		}
	}
}

//kerngen:kernel
func ringNext(dst, x, key []byte) {
	j := 0
	for i, v := range x {
		dst[i] = v ^ key[j]
		j = (j + 1) % len(key)
	}
}

//kerngen:kernel
func ringBefore(dst, x, key []byte) {
	j := 0
	for i, v := range x {
		if j == len(key) {
			j = 0
		}
		dst[i] = v ^ key[j]
		j++
	}
}
