package fields

import (
	"math"
	"math/bits"
)

// Each of these has a cheaper form than the obvious one.

//kerngen:kernel
func rotateLetters(text []byte) {
	for i, c := range text {
		if 'a' <= c && c <= 'z' {
			text[i] = 'a' + (c-'a'+13)%26
		} else if 'A' <= c && c <= 'Z' {
			text[i] = 'A' + (c-'A'+13)%26
		}
	}
}

//kerngen:kernel
func stableSigmoid(out, x []float32) {
	for i, v := range x {
		if v >= 0 {
			out[i] = 1 / (1 + float32(math.Exp(float64(-v))))
		} else {
			e := float32(math.Exp(float64(v)))
			out[i] = e / (1 + e)
		}
	}
}

//kerngen:kernel
func countWithin(x []int8, lo, hi int8, y []uint16, from, to uint16) (open, closed, outside int) {
	for i, v := range x {
		if lo < v && v < hi {
			open++
		}
		if from <= y[i] && y[i] <= 40000 {
			closed++
		}
		if y[i] < 3 || y[i] >= to {
			outside++
		}
	}
	return open, closed, outside
}

//kerngen:kernel
func echo(out, ring, small []int32, at, mask int) {
	for i := range out {
		out[i] = ring[(at+i)%len(ring)] + small[(at+i)&mask]
	}
}

//kerngen:kernel
func ramp(out []float32, from int) {
	for i := range out {
		out[i] = float32(from - 3*i)
	}
}

//kerngen:kernel
func wideSums(a, b []int16, c []int32, d []uint32) (dot, signed int64, unsigned uint64) {
	for i := range a {
		dot += int64(a[i]) * int64(b[i])
		signed += int64(c[i])
		unsigned += uint64(d[i])
	}
	return dot, signed, unsigned
}

//kerngen:kernel chains=11
func sharedBits(a, b []uint64) (n int) {
	for i := range a {
		n += bits.OnesCount64(a[i] & b[i])
	}
	return n
}

//kerngen:kernel
func bounds(x []float64) (lo, hi, peak float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, v := range x {
		lo, hi, peak = min(lo, v), max(hi, v), math.Max(peak, math.Abs(v))
	}
	return lo, hi, peak
}

//kerngen:kernel chains=6
func cheapest(price []float32, stocked []bool, id []int16) (least float32, which int16) {
	least = 100
	for i, v := range price {
		if v < least && stocked[i] {
			least, which = v, id[i]
		}
	}
	return least, which
}

//kerngen:kernel
func halve(out, x []int32) {
	for i := range out {
		out[i] = x[i] >> 1
	}
}

//kerngen:kernel
func powers(fifth, root, bent, x []float64) {
	for i, v := range x {
		fifth[i], root[i], bent[i] = math.Pow(v, 5), math.Pow(v, -0.5), math.Pow(v, 1.5)
	}
}

type account struct {
	balance  int64
	branch   int32
	currency int8
	frozen   bool
}

//kerngen:kernel
func openBalance(accounts []account, rates *[256]int64) (sum int64) {
	for i := range accounts {
		if a := &accounts[i]; !a.frozen && a.currency > -3 {
			sum += a.balance * rates[uint8(a.currency)]
			a.branch++
		}
	}
	return sum
}

//kerngen:kernel
func spans(out []int16, at []int32, marks []int16) {
	for i, k := range at {
		out[i] = marks[int(k)+1] - marks[k]
	}
}

//kerngen:kernel
func eliminate(a, pivot []int32, j int) {
	n := len(pivot)
	for i := range len(a) / max(n, 1) {
		row := a[i*n : (i+1)*n]
		row[j] *= 3
		factor := row[j]
		for k := range n {
			row[k] -= factor * pivot[k]
		}
	}
}

//kerngen:kernel
func instants(seconds []float64, nanos int64) {
	for i := range seconds {
		seconds[i] = float64(nanos + int64(i)*1000)
	}
}
