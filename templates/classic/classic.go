// Package classic holds five small kernels, each limited by a different part of
// the CPU. Generated with every variant, they show what chains, alignment and
// the kind of code are each worth:
//
//	go test -run '^$' -bench . ./out/classic
package classic

// add adds src to dst, element by element. It panics if src is the shorter.
// With one operation for three accesses, it is bound by memory.
//
//kerngen:kernel
func add(dst, src []float64) {
	for i := range dst {
		dst[i] += src[i]
	}
}

// sum returns the sum of x. As one chain of additions it is bound by their
// latency, and as several by the rate of loads.
//
//kerngen:kernel
func sum(x []float64) (s float64) {
	for _, v := range x {
		s += v
	}
	return s
}

// intSum returns the sum of x, wrapping on overflow.
//
//kerngen:kernel
func intSum(x []int32) (s int32) {
	for _, v := range x {
		s += v
	}
	return s
}

// hornerDataFirst sets y[i] to the polynomial with the coefficients coef,
// constant term first, at x[i]. It finishes one point before starting the next,
// so only independent points can fill the multiply-add units.
//
//kerngen:kernel
func hornerDataFirst(y, x, coef []float64) {
	for i, v := range x {
		var r float64
		for j := len(coef) - 1; j >= 0; j-- {
			r = r*v + coef[j]
		}
		y[i] = r
	}
}

// hornerCoefFirst computes what [HornerDataFirst] does, provided that y does not
// overlap x. It applies one coefficient to every point before the next, which
// streams all the data once for each unless the loops are tiled.
//
//kerngen:kernel
func hornerCoefFirst(y, x, coef []float64) {
	for i := range x {
		y[i] = 0
	}
	for j := len(coef) - 1; j >= 0; j-- {
		for i, v := range x {
			y[i] = y[i]*v + coef[j]
		}
	}
}
