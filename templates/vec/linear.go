package vec

// polynomial sets dst[i] to the polynomial with the coefficients coef, constant
// term first, at x[i].
//
//kerngen:kernel
func polynomial[T Float](dst, x, coef []T) {
	for i := range dst {
		v := x[i]
		var r T
		for j := len(coef) - 1; j >= 0; j-- {
			r = r*v + coef[j]
		}
		dst[i] = r
	}
}

// convolve sets dst[i] to the sum of x[i+j] * taps[j], so x needs len(dst) +
// len(taps) - 1 elements. As in neural networks, the taps are not reversed.
//
//kerngen:kernel
func convolve[T Float](dst, x, taps []T) {
	for i := range dst {
		var s T
		for j, tap := range taps {
			s += x[i+j] * tap
		}
		dst[i] = s
	}
}

// matVec sets dst to the product of a and x, where a is a row-major matrix of
// len(dst) by len(x).
//
//kerngen:kernel
func matVec[T Float](dst, a, x []T) {
	n := len(x)
	for r := range dst {
		var s T
		for i, v := range x {
			s += a[r*n+i] * v
		}
		dst[r] = s
	}
}

// matMul sets dst to the product of a and b. All are row-major: dst is rows by
// cols, a is rows by depth, and b is depth by cols.
//
//kerngen:kernel
func matMul[T Float](dst, a, b []T, rows, cols, depth int) {
	for i := range rows {
		for j := range cols {
			var s T
			for k := range depth {
				s += a[i*depth+k] * b[k*cols+j]
			}
			dst[i*cols+j] = s
		}
	}
}
