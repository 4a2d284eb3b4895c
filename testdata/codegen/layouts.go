package codegen

import "math"

// Superwords compute on interleaved fields as they lie, and even-odd splitting on those lanes apart.

// The products are also taken in float32.
//
// avx2,avx512: "VMULPS" -crossings -"VCVTPS2PD"
// neon: "fmul .*4s" -"fcvtl"
//
//kerngen:kernel
func heterodyne(signal, oscillator []complex64) {
	for i := range signal {
		signal[i] *= oscillator[i]
	}
}

// avx2,avx512: "VADDPS" -crossings -"VPSHUF|VPBLEND"
// neon: "fadd" -"VLD3"
//
//kerngen:kernel
func centroid(points [][3]float32) (x, y, z float32) {
	for _, p := range points {
		x, y, z = x+p[0], y+p[1], z+p[2]
	}
	return x, y, z
}

// avx2,avx512: "VPMULLW" -crossings
//
//kerngen:kernel
func dimPixels(dst, src []byte, gain uint8) (left int) {
	for len(src) >= 4 && len(dst) >= 4 {
		dim := uint16(gain)
		dst[0], dst[1], dst[2], dst[3] = byte(uint16(src[2])*dim>>8), src[1], byte(uint16(src[0])*dim>>8), src[3]
		dst, src = dst[4:], src[4:]
	}
	return len(src) + cap(dst)
}

// avx2,avx512: "VPMULLW" -crossings -"VPACK"
//
//kerngen:kernel
func blend(dst, x, y, alpha []uint8) {
	for i := range dst {
		a := uint16(alpha[i])
		dst[i] = uint8((uint16(x[i])*a + uint16(y[i])*(255-a)) >> 8)
	}
}

// avx2,avx512: "VMULPS" -crossings -"VPACK"
//
//kerngen:kernel
func brainFloats(dst, x, y []uint16) {
	for i := range dst {
		p := math.Float32frombits(uint32(x[i])<<16) * math.Float32frombits(uint32(y[i])<<16)
		dst[i] = uint16(math.Float32bits(p) >> 16)
	}
}

// avx512: "VMOVDQU8 Z\d+, K" -"VPSHUFB" -"VPERM"
//
//kerngen:kernel
func invertKeepingAlpha(pixels []uint8) {
	for i := 0; i+4 <= len(pixels); i += 4 {
		pixels[i], pixels[i+1], pixels[i+2] = ^pixels[i], ^pixels[i+1], ^pixels[i+2]
	}
}

// avx2: "VINSERTI128" "VSHUFPS" -laneLoads
// avx512: "VINSERTI32X4" "VSHUFPS" -laneLoads
// neon: "uzp1" -laneLoads
//
//kerngen:kernel
func transposeSquare(dst, src []float32, n int) {
	for i := range n {
		for j := range n {
			dst[i*n+j] = src[j*n+i]
		}
	}
}

// avx512: "VALIGND">=6
//
//kerngen:kernel
func threePoints(dst, x []float64) {
	for i := 1; i < len(x)-1; i++ {
		dst[i] = x[i] + x[i-1] + x[i+1]
	}
}

// avx2,avx512: "VPSUBD" -"VPMULLD"
//
//kerngen:kernel
func storeOverwritten(dst, x, y []int32) {
	for i := range len(dst) - 2 {
		dst[i+2] = x[i] * y[i]
		dst[i] = x[i] - y[i]
	}
}
