package gpu

import (
	"encoding/binary"
	"math"
)

//kerngen:kernel gpu
func axpy(y, x []float32, a float32) {
	for i, v := range x {
		y[i] += float32(a * v)
	}
}

//kerngen:kernel gpu types=int32,float64
func sum[T int32 | float64](x []T) (s T) {
	for _, v := range x {
		s += v
	}
	return s
}

//kerngen:kernel gpu
func extremes(x []int16) (first, last int) {
	lo, hi := int16(math.MaxInt16), int16(math.MinInt16)
	for i, v := range x {
		if v < lo {
			lo, first = v, i
		}
		if v >= hi {
			hi, last = v, i
		}
	}
	return first, last
}

// addGathered panics at a bad index, after the stores before it.
//
//kerngen:kernel gpu
func addGathered(y, table, at []int32) {
	for i, j := range at {
		y[i] += table[j]
	}
}

//kerngen:kernel gpu
func sumUntilZero(x []int32) (s int32) {
	for _, v := range x {
		if v == 0 {
			break
		}
		s += v
	}
	return s
}

// collatzUntilZero would never end on the zero or on what follows it.
//
//kerngen:kernel gpu
func collatzUntilZero(steps []int32, x []uint64) {
	for i, v := range x {
		if v == 0 {
			return
		}
		var n int32
		for ; v != 1; n++ {
			if v&1 == 0 {
				v /= 2
			} else {
				v = 3*v + 1
			}
		}
		steps[i] = n
	}
}

// collatzTotal would never end on what follows the zero.
//
//kerngen:kernel gpu
func collatzTotal(x []uint64) (n int) {
	for _, v := range x {
		if v == 0 {
			break
		}
		steps := 0
		for ; v != 1; steps++ {
			if v&1 == 0 {
				v /= 2
			} else {
				v = 3*v + 1
			}
		}
		n += steps
	}
	return n
}

// eliminate reads an element of each row before it stores to the whole row.
//
//kerngen:kernel gpu
func eliminate(x, pivot []int32, rows, columns, at int) {
	for i := range rows {
		factor := x[i*columns+at]
		for j := range columns {
			x[i*columns+j] -= factor * pivot[j]
		}
	}
}

//kerngen:kernel gpu
func sumOrZero(x []int32) (s int32) {
	defer func() { _ = recover() }()
	for _, v := range x {
		s += v
	}
	return s
}

//kerngen:kernel gpu
func column(dst, src []int32, from, count, stride int) {
	for i := range count {
		dst[from+i*stride] = src[from+i]
	}
}

//kerngen:kernel gpu
func unaligned(dst []uint32, src []byte) {
	for i := range dst {
		dst[i] = binary.LittleEndian.Uint32(src[3*i+1:])
	}
}

//kerngen:kernel gpu
func product(c, a, b []int32, rows, columns, depth int) {
	for i := range rows {
		for k := range depth {
			for j := range columns {
				c[i*columns+j] += a[i*depth+k] * b[k*columns+j]
			}
		}
	}
}

// subtractFirst reads and writes elements on the host, between its loops.
//
//kerngen:kernel gpu
func subtractFirst(x []int32) {
	for i := range x {
		x[i]++
	}
	first := x[0]
	x[0] = 100
	for i := range x {
		x[i] -= first
	}
}

// scaleByLast only reads there.
//
//kerngen:kernel gpu
func scaleByLast(x []int32) {
	for i := range x {
		x[i]++
	}
	last := x[len(x)-1]
	for i := range x {
		x[i] *= last
	}
}

// The caller reads the slice through the result.
//
//kerngen:kernel gpu
func negated(x []int32) (same []int32) {
	for i := range x {
		x[i] = -x[i]
	}
	same = x
	return
}

//kerngen:kernel gpu
func keepPositive(dst, src []int32) {
	for i, v := range src {
		if v > 0 {
			dst[i] = v
		}
	}
}

type pair struct{ own, other int32 }

//kerngen:kernel gpu
func setOwn(pairs []pair, v int32) {
	for i := range pairs {
		pairs[i].own = v
	}
}

//kerngen:kernel gpu
func squareFewTimes(dst, counts []int64) {
	for i, count := range counts {
		s := int64(1)
		if count < 100 {
			for j := range count {
				s = s*s + j
			}
		}
		dst[i] = s
	}
}

// The first loop stores to y on the host.
//
//kerngen:kernel gpu
func seedAndIncrement(y, seeds []int32) {
	for _, y[0] = range seeds {
	}
	for i := range y {
		y[i]++
	}
}

//kerngen:kernel gpu
func bitLengths(dst, src []int32) {
	for i, v := range src {
		var n int32
		if v > 0 {
			for rest := v; rest != 0; rest >>= 1 {
				n++
			}
		}
		dst[i] = n
	}
}
