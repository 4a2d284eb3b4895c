package codegen

import (
	"math"
	"math/bits"
)

// Reductions by addition and multiplication.

// Enough chains hide the latency of an addition.
//
// avx2,avx512: "VADDPS \d*\(">=8 -"VMOV"
// neon: "fadd">=8
// avx2,avx512,neon routine: "// .*again, in order"
//
//kerngen:kernel
func sum(x []float32) (s float32) {
	for _, v := range x {
		s += v
	}
	return s
}

// avx2,avx512: "VFMADD">=8
// neon: "fmla">=8
//
//kerngen:kernel
func sumOfSquares(x []float32) (s float32) {
	for _, v := range x {
		s += v * v
	}
	return s
}

// It cannot be done again, so it keeps a scaled copy.
//
// avx2,avx512: "VADDPS" "VFMADD"
//
//kerngen:kernel
func sumBesideStore(dst, x []float32) (s float32) {
	for i, v := range x {
		dst[i] = v
		s += v
	}
	return s
}

// No part of this one exceeds the whole, so it needs no copy.
//
// avx2,avx512: "VADDPS" -"VFMADD"
// neon: "fadd" -"fmla"
//
//kerngen:kernel
func risingSumBesideStore(dst, x []float32) (s float32) {
	for i, v := range x {
		dst[i] = v
		s += float32(math.Abs(float64(v)))
	}
	return s
}

// avx2,avx512: "VPADDD" -"VMOV"
// neon: "add" -"FSTPQ|FMOVQ F"
//
//kerngen:kernel
func sumInMemory(total *int32, x []int32) {
	for _, v := range x {
		*total += v
	}
}

// avx2,avx512: "VMULPD">=4
// neon: "fmul">=4
//
//kerngen:kernel
func product(x []float64) float64 {
	p := 1.0
	for _, v := range x {
		p *= v
	}
	return p
}

// The chains are added as bytes, and widened once.
//
// avx2,avx512: "VPSUBB" "VPSADBW"<=1
// neon: "uadalp"<=1
// neondot: "udot"<=1
//
//kerngen:kernel chains=4
func countBytes(x []byte, c byte) (n int) {
	for _, v := range x {
		if v == c {
			n++
		}
	}
	return n
}

// avx2: "VPSUBB" -"VPAND"
// neon: "sub" -"and"
//
//kerngen:kernel
func countInMemory(n *int, x []byte) {
	for _, v := range x {
		if v == 0 {
			*n++
		}
	}
}

// avx2,avx512: "VPSADBW" -crossings
// neon: "uadalp"
// neondot: "udot"
//
//kerngen:kernel
func sumBytes(x []uint8) (s int) {
	for _, v := range x {
		s += int(v)
	}
	return s
}

// avx2,avx512: "VPSADBW" -"VPMAXUB|VPABS"
// neon: "uabd" "uadalp"
// neondot: "uabd" "udot"
//
//kerngen:kernel
func sumOfDifferences(x, y []uint8) (s int) {
	for i := range x {
		if d := int(x[i]) - int(y[i]); d < 0 {
			s -= d
		} else {
			s += d
		}
	}
	return s
}

// The words and their upper halves are added apart, in 32 bits.
//
// avx2,avx512: "VPSRAD" -"VPADDQ"
// neon: "ssra"
//
//kerngen:kernel
func sumWords(x []int32) (s int64) {
	for _, v := range x {
		s += int64(v)
	}
	return s
}

// avx2,avx512: "VPMADDWD" -"VPMULL"
// avx512ext: "VPDPBUSD"
// neon: "smull" "sadalp"
// neondot: "sdot"
//
//kerngen:kernel
func dotBytes(x, y []int8) (s int32) {
	for i := range x {
		s += int32(x[i]) * int32(y[i])
	}
	return s
}

// avx2,avx512: "VPMADDWD" -crossings
// avx512ext: "VPDPWSSD"
// neon: "smlal" -"addp"
//
//kerngen:kernel
func dotSamples(x, y []int16) (s int32) {
	for i := range x {
		s += int32(x[i]) * int32(y[i])
	}
	return s
}

// avx2,avx512: "VPMADDWD" -"VPADDQ"
// neon: "smlal .*4s"
//
//kerngen:kernel
func dotSamplesWide(x, y []int16) (s int64) {
	for i := range x {
		s += int64(x[i]) * int64(y[i])
	}
	return s
}

// Harley and Seal's method counts one vector for every eight.
//
// avx2,avx512: "VPSADBW"<=1
// avx512ext: "VPOPCNTQ"
// neon: "cnt" "[su]adalp"
//
//kerngen:kernel chains=8
func countBits(x []uint64) (n int) {
	for _, v := range x {
		n += bits.OnesCount64(v)
	}
	return n
}

// avx2,avx512: "VFMADD" -"VPERM" -"VSHUFPS" -"VPBLEND"
//
//kerngen:kernel
func dotUnrolledByFive(x, y []float32) (s float32) {
	for i := 0; i+5 <= len(x); i += 5 {
		s += x[i]*y[i] + x[i+1]*y[i+1] + x[i+2]*y[i+2] + x[i+3]*y[i+3] + x[i+4]*y[i+4]
	}
	return s
}
