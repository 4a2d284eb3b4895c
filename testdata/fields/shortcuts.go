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

// The row and the column meet on the diagonal.
//
//kerngen:kernel
func symmetric(out, x []float32, n, dims int) {
	for i := range n {
		for j := 0; j <= i; j++ {
			var dot float32
			for k := range dims {
				dot += x[i*dims+k] * x[j*dims+k]
			}
			out[i*n+j], out[j*n+i] = dot, -dot
		}
	}
}

// Both fields are cut from lanes as wide as the result's.
//
//kerngen:kernel
func unpackHalves(out []float32, packed []uint16, signed []int8) {
	for i, h := range packed {
		size := math.Float32frombits(uint32(h&0x7fff)<<13) * 0x1p112
		out[i] = size*float32(signed[i]>>2&-3) + float32(h>>12^5)
	}
}

//kerngen:kernel
func adjustContrast(dst, src []uint8, gain, offset int16) {
	for i, v := range src {
		dst[i] = uint8(min(max((int(v)-128)*int(gain)>>8+int(offset), 0), 255))
	}
}

// Some factors just have room to move left, and some lack a bit.
//
//kerngen:kernel
func scaledProducts(out [][4]int32, small []int8, large []int16, bytes []uint8, words []uint16) {
	for i := range out {
		s, l, b, w := int32(small[i]), int32(large[i]), uint32(bytes[i]), uint32(words[i])
		out[i] = [4]int32{s*l>>8 ^ l*s>>7, s * l >> 15, int32(w*b>>8 ^ b*w>>7), int32(b)*l>>9 ^ int32(b)*l>>8 ^ s*int32(w)>>12}
	}
}

// The limits lie inside, across and outside the range of each sum.
//
//kerngen:kernel
func clampedSums(out [][4]int32, a, b []uint8, c, d []int16) {
	for i := range out {
		sum, gap, wide := int32(a[i])+int32(b[i]), int32(a[i])-int32(b[i]), int32(c[i])-int32(d[i])
		out[i] = [4]int32{min(max(sum, 16), 235) ^ min(sum, 256), max(gap, 3) ^ max(gap, -1), max(min(sum, -5), -10), min(max(wide, -100), 32767) ^ max(wide, 0)}
	}
}
