// Package kernels reaches each kind of AVX-512 instruction that kerngen emits.
package kernels

import "math/bits"

//kerngen:kernel reproducible
func dot(x, y []float32) (s float32) {
	for i := range x {
		s += x[i] * y[i]
	}
	return s
}

// The unrolling takes registers 16 to 31, and the total then uses parts of them.
//
//kerngen:kernel chains=16
func sumAndLeast(x []int16) (sum, least int16) {
	for _, v := range x {
		sum += v
		least = min(least, v)
	}
	return sum, least
}

//kerngen:kernel
func dotBytes(x, y []int8) (s int32) {
	for i := range x {
		s += int32(x[i]) * int32(y[i])
	}
	return s
}

//kerngen:kernel
func countBits(x []uint64) (n int) {
	for _, v := range x {
		n += bits.OnesCount64(v) + bits.LeadingZeros64(v)
	}
	return n
}

//kerngen:kernel
func dropSpaces(dst, src []byte) (n int) {
	for _, c := range src {
		if c != ' ' {
			dst[n] = c
			n++
		}
	}
	return n
}

// With this many chains, some indices lie in registers 16 to 31.
//
//kerngen:kernel chains=12
func move(dst, src []int64, to, from []int32) {
	for i := range to {
		dst[to[i]] = src[from[i]]
	}
}

//kerngen:kernel exact
func scaleChosen(dst []float64, x []int64, chosen []bool, shift uint8) {
	for i, v := range x {
		if chosen[i] {
			dst[i] = float64(max(v*v, v>>shift))
		}
	}
}

//kerngen:kernel
func firstAbove(x []float32, limit float32) int {
	for i, v := range x {
		if v > limit {
			return i
		}
	}
	return -1
}

//kerngen:kernel
func runningTotal(x []uint8) {
	var total uint8
	for i, v := range x {
		total += v
		x[i] = total
	}
}

//kerngen:kernel
func reversePairs(dst []uint16, src [][2]uint16) {
	for i := range dst {
		dst[len(dst)-1-i] = src[i][0] ^ src[i][1]
	}
}

// The table fits the registers, but its index does not fit a byte.
//
//kerngen:kernel
func lookUpNineBits(out []uint8, x []uint16, table *[512]uint8) {
	for i, v := range x {
		out[i] = table[v&511]
	}
}
