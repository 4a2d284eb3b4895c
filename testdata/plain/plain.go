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

// Lanes would all wait for the longest walk.
//
//kerngen:kernel
func walkLengths(steps []int32, starts []uint64) {
	for i, v := range starts {
		var n int32
		for ; v > 1; n++ {
			if v&1 == 0 {
				v /= 2
			} else {
				v = 3*v + 1 // plain at 5: each iteration needs this value
			}
		}
		steps[i] = n
	}
}

// One of its bounds allows ten iterations at most.
//
//kerngen:kernel
func oneVarint(x []byte) (v uint64) {
	i := 0
	for shift := 0; i < len(x) && shift < 64; shift += 7 { // plain at 2: no code is expected to beat Go's own
		v |= uint64(x[i]&127) << shift
		if x[i] < 128 {
			break
		}
		i++
	}
	return v
}
