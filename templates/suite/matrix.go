package suite

// matMul sets c to the product of a and b, all n by n.
//
//kerngen:kernel parallel gpu
func matMul(c, a, b []float64, n int) {
	for i := range n {
		for j := range n {
			var s float64
			for k := range n {
				s += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = s
		}
	}
}

// gemm sets c to alpha*a*b + beta*c, wrapping on overflow. The matrix c is rows
// by cols, a is rows by depth, and b is depth by cols.
//
//kerngen:kernel parallel gpu
func gemm(c, a, b []int32, rows, cols, depth int, alpha, beta int32) {
	for i := 0; i < rows; i++ {
		row := c[i*cols : (i+1)*cols]
		for j := range row {
			row[j] *= beta
		}
		for k := 0; k < depth; k++ {
			scaled := alpha * a[i*depth+k]
			for j := range row {
				row[j] += scaled * b[k*cols+j]
			}
		}
	}
}

// gesummv sets y to alpha*a*x + beta*b*x, wrapping on overflow. The matrices a
// and b are len(y) by len(x).
//
//kerngen:kernel parallel gpu
func gesummv(y, a, b, x []int32, alpha, beta int32) {
	n := len(x)
	for i := range y {
		var ax, bx int32
		for j, v := range x {
			ax += a[i*n+j] * v
			bx += b[i*n+j] * v
		}
		y[i] = alpha*ax + beta*bx
	}
}

// sparseMul sets y to the product of a sparse matrix and x. Row r has the
// entries values[rowStart[r]:rowStart[r+1]], in the columns that cols gives at
// the same indices.
//
//kerngen:kernel parallel gpu
func sparseMul(y, x, values []float64, cols, rowStart []int32) {
	for r := range y {
		var s float64
		for k := rowStart[r]; k < rowStart[r+1]; k++ {
			s += values[k] * x[cols[k]]
		}
		y[r] = s
	}
}
