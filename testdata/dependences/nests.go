package dependences

// becomes: vectorised, for counts from 1
//
//kerngen:kernel
func forwardSubstitute(x, lower []float64, n int) {
	for i := range n {
		for j := range i {
			x[i] -= lower[i*n+j] * x[j]
		}
	}
}

// becomes: vectorised, for counts from 1
//
//kerngen:kernel
func eliminateBelow(a []int32, n, pivot int) {
	for i := pivot + 1; i < n; i++ {
		for j := i; j < n; j++ {
			a[i*n+j] -= a[pivot*n+j] * 3
		}
	}
}

// becomes: vectorised, for counts from 1
//
//kerngen:kernel
func lowerGram(gram, x []float32, n, d int) {
	for i := range n {
		for k := range d {
			for j := 0; j <= i; j++ {
				gram[i*n+j] += x[i*d+k] * x[j*d+k]
			}
		}
	}
}

// becomes: vectorised, for counts from 2
//
//kerngen:kernel
func sumDownColumns(a []int32, w, h int) {
	for x := range w {
		for y := 1; y < h; y++ {
			a[y*w+x] += a[(y-1)*w+x]
		}
	}
}

// becomes: vectorised, for counts from 2
//
//kerngen:kernel
func centreColumns(a []float32, w, h int) {
	for x := range w {
		var top float32
		for y := range h {
			top = max(top, a[y*w+x])
		}
		for y := range h {
			a[y*w+x] -= top
		}
	}
}

// becomes: scalar assembly.*\n.*rows skewed
//
//kerngen:kernel
func diffuse(a []float32, w, h int) {
	for y := 1; y < h; y++ {
		for x := 1; x < w; x++ {
			a[y*w+x] = (a[y*w+x-1] + a[(y-1)*w+x]) * 0.5
		}
	}
}

// becomes: vectorised, for counts from 1
//
//kerngen:kernel parallel
func declaredFirst(c, a, b []float32, n int) {
	var i, j, k int
	var sum float32
	for i = 0; i < n; i++ {
		for j = 0; j < n; j++ {
			sum = 0
			for k = 0; k < n; k++ {
				sum += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

// becomes: vectorised
//
//kerngen:kernel
func lastRowSum(a []int32, w, h int) int32 {
	var sum int32
	for y := range h {
		sum = 0
		for x := range w {
			sum += a[y*w+x]
		}
	}
	return sum
}

// becomes: vectorised
//
//kerngen:kernel
func correlateWanted(score, probe, signal []float32, wanted []bool) {
	for lag := range score {
		if wanted[lag] {
			var s float32
			for j, v := range probe {
				s += v * signal[lag+j]
			}
			score[lag] = s
		}
	}
}

// becomes: vectorised, for counts from 2
//
//kerngen:kernel
func identity(a []float32, n int) {
	for i := range n {
		for j := range n {
			a[j*n+i] = 0
		}
		a[i*n+i] = 1
	}
}

// A tile's guard would always fail, since the halves of one block lie between those of the next.
//
// becomes: vectorised, for counts from 1
//
//kerngen:kernel
func butterflies(z, twiddle []complex128, w int) {
	for base := 0; base+2*w <= len(z); base += 2 * w {
		for k := range w {
			a, b := z[base+k], z[base+k+w]*twiddle[k]
			z[base+k], z[base+k+w] = a+b, a-b
		}
	}
}

// becomes: vectorised, for counts from 1
//
//kerngen:kernel
func normalEquations(out, a, x []float64, w, h int) {
	for i := range h {
		var dot float64
		for j := range w {
			dot += a[i*w+j] * x[j]
		}
		for j := range w {
			out[j] += a[i*w+j] * dot
		}
	}
}
