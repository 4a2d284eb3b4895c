// Package machine holds the kernels by which kerngen profile finds a machine's limits.
package machine

// peak is bound by the multiply-add units alone.
//
//kerngen:kernel
func peak(x []float64, a float64) {
	for i, r := range x {
		for range 256 {
			r = r*0.5 + a
		}
		x[i] = r
	}
}

// read is bound by loads.
//
//kerngen:kernel chains=8
func read(x []int64) (s int64) {
	for _, v := range x {
		s += v
	}
	return s
}

// update is bound by loads and stores together, which some caches serve faster than loads alone.
//
//kerngen:kernel chains=4
func update(dst, src []int64) {
	for i := range dst {
		dst[i] += src[i]
	}
}
