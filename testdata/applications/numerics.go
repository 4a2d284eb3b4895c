package applications

import "math"

// Matrices, statistics and machine learning.

// Statistics: the entropy of a distribution.
//
//kerngen:kernel
func entropy(p []float32) (h float32) {
	for _, v := range p {
		if v > 0 {
			h -= v * float32(math.Log2(float64(v)))
		}
	}
	return h
}

// Routing: one min-plus step of all-pairs shortest paths.
//
//kerngen:kernel
func minPlus(dst, a, b []int32, n int) {
	for i := range n {
		for k := range n {
			for j := range n {
				dst[i*n+j] = min(dst[i*n+j], a[i*n+k]+b[k*n+j])
			}
		}
	}
}

// Clustering: the squared distance between every pair of points.
//
//kerngen:kernel
func allDistances(dst, points []float32, n, dim int) {
	for i := range n {
		for j := range n {
			var sum float32
			for k := range dim {
				d := points[i*dim+k] - points[j*dim+k]
				sum += d * d
			}
			dst[i*n+j] = sum
		}
	}
}

// Teaching: a matrix product on slices of slices.
//
//kerngen:kernel
func product(c, a, b [][]float64) {
	for i := range c {
		for j := range c[i] {
			var sum float64
			for k := range b {
				sum += a[i][k] * b[k][j]
			}
			c[i][j] = sum
		}
	}
}

// Number theory: Euclid's algorithm on many pairs.
//
//kerngen:kernel
func divisors(dst, a, b []uint16) {
	for i := range dst {
		x, y := a[i], b[i]
		for y != 0 {
			x, y = y, x%y
		}
		dst[i] = x
	}
}

// Machine learning: normalise each row by its own largest value.
//
//kerngen:kernel
func scaleRows(m []float32, rows, cols int) {
	for r := range rows {
		row := m[r*cols : (r+1)*cols]
		top := float32(1)
		for _, v := range row {
			top = max(top, v)
		}
		for c := range row {
			row[c] /= top
		}
	}
}

// Language models: expand 4-bit codes through a table of floats, and map bytes through another.
//
//kerngen:kernel
func expandCodes(dst []float32, codes []byte, levels *[16]float32, classes *[256]byte) {
	for i, c := range codes {
		dst[i] = levels[classes[c]&15]
	}
}

// Neural networks: start each row from a bias, and clear its padding.
//
//kerngen:kernel
func biasRows(dst, bias, x []int32, stride int) {
	for r, v := range x {
		row := dst[r*stride:][:stride]
		n := copy(row, bias)
		for j := range row[:n] {
			row[j] += v
		}
		clear(row[n:])
	}
}
