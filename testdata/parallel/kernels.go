// Package p has a kernel for each way in which state crosses the blocks of a split loop.
package p

import "math"

//kerngen:kernel types=float32,int8
func total[T float32 | int8](x []T) (sum, least T) {
	least = 100
	for _, v := range x {
		sum, least = sum+v, min(least, v)
	}
	return sum, least
}

//kerngen:kernel
func extremes(x []int16) (first, last, lastOdd int) {
	var high, low int16
	for i, v := range x {
		if v > high {
			first, high = i, v
		}
		if v <= low {
			last, low = i, v
		}
		if v&1 == 1 {
			lastOdd = i
		}
	}
	return first, last, lastOdd
}

//kerngen:kernel
func lookupMax(x []float32) (best int) {
	for i := range x {
		if x[i] > x[best] {
			best = i
		}
	}
	return best
}

//kerngen:kernel
func secondDifference(dst, src []int32) int32 {
	var one, two int32
	for i, v := range src {
		dst[i] = v - 2*one + two
		one, two = v, one
	}
	return two
}

type tally struct {
	sum   int64
	peak  int32
	where int
}

//kerngen:kernel
func tallyGrid(cells []int32, width, height int) (t tally) {
	for y := range height {
		for x := range width {
			v := cells[y*width+x]
			t.sum += int64(v)
			if v > t.peak {
				t.peak, t.where = v, y*width+x
			}
		}
	}
	return t
}

//kerngen:kernel
func decode(dst, table []float32, codes []int32) (n int, negative bool) {
	const rounds = 1
	limit := int32(1 << 20)
	at := -1
all:
	for range rounds {
		for i, code := range codes {
			if code < 0 {
				negative = true
				break all
			}
			if code > limit {
				return at + i, false
			}
			dst[i] = table[code]
			n++
		}
	}
	return n, negative
}

//kerngen:kernel
func find(s []byte, c byte) int {
	for i := range s {
		if s[i] == c {
			return i
		}
	}
	return -1
}

//kerngen:kernel
func exps(x []float64) {
	for i := len(x) - 1; i >= 0; i-- {
		x[i] = math.Exp(x[i])
	}
}

//kerngen:kernel
func collatz(steps []int32, width, height int) {
	for y := range height {
		for x := range width {
			n, v := int32(0), uint32(y*width+x)
			for ; v > 1 && n < 200; n++ {
				if v&1 == 0 {
					v >>= 1
				} else {
					v = 3*v + 1
				}
			}
			steps[y*width+x] = n
		}
	}
}

//kerngen:kernel
func horner(y, x, coef []int32) {
	for _, c := range coef {
		for i, v := range x {
			y[i] = y[i]*v + c
		}
	}
}

//kerngen:kernel
func butterflies(x []int32, gap int) {
	for base := 0; base+2*gap <= len(x) && gap > 0; base += 2 * gap {
		for i := base; i < base+gap; i++ {
			x[i], x[i+gap] = x[i]+x[i+gap], x[i]-x[i+gap]
		}
	}
}

//kerngen:kernel
func lastByCounting(x []uint) uint {
	at := -1
	for range x {
		at++
	}
	return x[at]
}

type wideRow [200_000]int32

// Workers must share an array whose type is a type parameter.
//
//kerngen:kernel parallel types=wideRow threshold=1ns
func countUp[A ~[200_000]int32](x []int32) (last int32) {
	var row A
	for i, v := range x {
		row[i] = v + 1
	}
	return row[max(len(x), 1)-1]
}

//kerngen:kernel
func rowSums(sums []int32, rows [][]int32, width int) {
	for i := range sums {
		var s int32
		for j := range width {
			s += rows[i][j]
		}
		sums[i] = s
	}
}

//kerngen:kernel
func keepPositive(dst, src []int32) {
	for i, v := range src {
		if v > 0 {
			dst[i] = v
		}
	}
}

//kerngen:kernel
func copyAndSum(dst, src []float32) (s float32) {
	for i, v := range src {
		dst[i] = v
		s += v
	}
	return s
}

// The index stays in range although the counter wraps.
//
//kerngen:kernel
func lastSet(x []int32, seq, base uint32, n int) int {
	last := -1
	for range n {
		if at := int(seq - base); x[at] != 0 {
			last = at
		}
		seq++
	}
	return last
}

//kerngen:kernel
func fillWithTotal(a, b []int32) (s int32) {
	var i int
	var v int32
	for i, v = range a {
		s += v
	}
	for i = 0; i < len(b); i++ {
		b[i] = s
	}
	return s
}

// Only the look-ahead has a routine.
//
//kerngen:kernel
func slideUnlessMarked(rows, steps []int32, marks []uint8, on bool) {
	for i, mark := range marks {
		if on && mark == 39 {
			return
		}
		for j := 1; j < len(steps); j++ {
			rows[i*len(steps)+j] = rows[i*len(steps)+j-1]/(steps[j]|1) + 1
		}
	}
}
