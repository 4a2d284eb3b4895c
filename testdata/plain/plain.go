// Package plain holds kernels that get no fast path, each with the note that gen prints.
package plain

//kerngen:kernel
func short(x *[4]int32) {
	for i := range x { // plain at 2: no code is expected to beat Go's own
		x[i]++
	}
}

// The two indices are one, spelt in two ways.
//
//kerngen:kernel
func storeAndRead(out, x, y []int32, shifted bool, by int) {
	for i := range x {
		j, extra := i, 0
		if shifted {
			j, extra = j+by, by
		}
		out[j] = x[i] // plain at 3: an iteration may use an element that another stores here
		y[i] = out[i+extra]
	}
}

// That the indices are one shows only after the first store has been forwarded.
//
//kerngen:kernel
func storeAndReadPastZero(a, offsets []int32) (s int32) {
	for i := range a {
		offsets[i] = 0
		a[i] = 7 // plain at 3: used again under an index spelt differently
		s += a[i+int(offsets[i])]
	}
	return s
}
