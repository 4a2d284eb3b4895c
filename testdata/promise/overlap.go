// Package promise holds kernels that test the edges of kerngen's promise, with
// the right values: overlapping arguments, memory that is another's, and floats.
package promise

// The inner loops are short enough to be written out, which leaves their loads a fixed address.

//kerngen:kernel
func bank(out, next, prev, x []float32) {
	for j, in := range x {
		var s float32
		for k := range 32 {
			v := 0.5*prev[k] + in
			next[k] = v
			s += v
		}
		out[j] = s
	}
}

//kerngen:kernel
func ragged(dst, src []int32, n, m int) (r int32) {
	for range n {
		r = r*3 + 1
		for k := range m&7 + 32 {
			dst[k] = src[k] + r
		}
	}
	return r
}

//kerngen:kernel
func addRows(out []int32, m [][]int32) {
	for i := range m {
		for j := range out {
			out[j] += m[i][j]
		}
	}
}

// The inner loop stores one value to one element.
//
//kerngen:kernel
func tangle(dst, a, b []int32, m int) (c, sum int) {
	for i := range m {
		for range m&7 + 32 {
			dst[c] = b[3*i] * b[i+8]
		}
		if a[c] < b[i+i] {
			c++
		}
	}
	for _, v := range a {
		sum += int(v)
	}
	return c, sum
}

// C needs padding between these results.
//
//kerngen:kernel isa=cvector,cscalar
func argmax(x []float32) (top float32, at int) {
	for i, v := range x {
		if v > top {
			top, at = v, i
		}
	}
	return top, at
}

//kerngen:kernel isa=cvector,cscalar
func highWord(dst []uint32, a []int8, p uint8) {
	for i := range dst {
		dst[i] = uint32(int64(p) * int64(a[i]) >> 32)
	}
}

//kerngen:kernel
func sumColumn(weights []int32, rows [][]int32, n, column int) (s int32) {
	for j := range n {
		for _, w := range weights {
			s += w * rows[j][column]
		}
	}
	return s
}

//kerngen:kernel
func sumPrefixes(x []int32, counts []int) (s int32) {
	for _, n := range counts {
		for j := range n {
			s += x[j]
		}
	}
	return s
}
