// Package neon holds kernels that reach what is particular to arm64.
package neon

import "math/bits"

//kerngen:kernel
func swapPairs(dst, src []int16) {
	for i := range len(src) / 2 {
		dst[2*i], dst[2*i+1] = src[2*i+1], src[2*i]
	}
}

type pixel struct{ r, g, b uint8 }

//kerngen:kernel
func luma(gray []uint8, pixels []pixel) {
	for i, p := range pixels {
		gray[i] = uint8((77*uint32(p.r) + 150*uint32(p.g) + 29*uint32(p.b) + 128) >> 8)
	}
}

//kerngen:kernel
func rotateQuads(dst, src [][4]float64) {
	for i, q := range src {
		dst[i] = [4]float64{q[1], q[2], q[3], q[0]}
	}
}

//kerngen:kernel
func dotBytes(x, y []int8) (sum int32) {
	for i := range x {
		sum += int32(x[i]) * int32(y[i])
	}
	return sum
}

// dotLowBytes has products that fill only part of a register.
//
//kerngen:kernel
func dotLowBytes(x, y []int32) (sum int32) {
	for i := range x {
		sum += int32(int16(x[i])) * int32(int8(y[i]))
	}
	return sum
}

//kerngen:kernel
func countBits(x []uint64) (n int) {
	for _, word := range x {
		n += bits.OnesCount64(word)
	}
	return n
}

// truncate meets NaN and values out of range, which arm64 saturates.
//
//kerngen:kernel
func truncate(wide []int32, narrow []int8, x []float64, y []float32) {
	for i := range x {
		wide[i], narrow[i] = int32(x[i])^int32(y[i]), int8(x[i])^int8(y[i])
	}
}

//kerngen:kernel
func clamp(x, low, high []float32) {
	for i := range x {
		x[i] = max(low[i], min(x[i], high[i]))
	}
}

//kerngen:kernel
func keepPositive(dst, src []int16) (n int) {
	for _, v := range src {
		if v > 0 {
			dst[n] = v
			n++
		}
	}
	return n
}

// spill needs a frame too large for a short displacement.
//
//kerngen:kernel chains=16
func spill(x []uint8, w []int64) (a, b, c, d int64) {
	for i, v := range x {
		a += w[i] * int64(v)
		b ^= w[i] + int64(v)
		c = max(c, w[i]-int64(v))
		d |= w[i] & int64(v)
	}
	return a, b, c, d
}

// far has displacements that no instruction holds.
//
//kerngen:kernel
func far(dst, src []uint8) {
	for i := 300; i < len(dst); i++ {
		dst[i] = src[i-300] + src[i+257] + src[i+4099] + src[i+70001]
	}
}
