package codegen

import "math/bits"

// Operations that some target has one instruction for, and the short expansions of the others.

// avx512: "VPROLD"
//
//kerngen:kernel
func rotate(x []uint32) {
	for i, v := range x {
		x[i] = bits.RotateLeft32(v, 7)
	}
}

// avx512: "VPTERNLOG" -"VPXOR|VPAND"
//
//kerngen:kernel
func threeWayLogic(x, y, z []uint32) {
	for i := range x {
		x[i] ^= y[i] & z[i]
	}
}

// neon: "orn"
//
//kerngen:kernel
func orNot(x, y []uint32) {
	for i := range x {
		x[i] |= ^y[i]
	}
}

// avx512: "VPTESTMB"
// neon: "cmtst"
//
//kerngen:kernel
func testBits(dst []bool, x, y []uint8) {
	for i := range dst {
		dst[i] = x[i]&y[i] != 0
	}
}

// avx512: "KUNPCK" -"VPACK"
//
//kerngen:kernel
func narrowedMask(dst []bool, x []int32) {
	for i, v := range x {
		dst[i] = v > 7
	}
}

// avx2,avx512: "VPSHUFB" -"VPS[LR]L"
// neon: "rev32"
//
//kerngen:kernel
func swapBytes(x []uint32) {
	for i, v := range x {
		x[i] = bits.ReverseBytes32(v)
	}
}

// AVX2 reads the exponent of a float.
//
// avx2: "VCVTDQ2PS" -"VPSHUFB"
// avx512: "VPLZCNTD"
// neon: "clz"
//
//kerngen:kernel
func leadingZeros(x []uint32) {
	for i, v := range x {
		x[i] = uint32(bits.LeadingZeros32(v))
	}
}

// avx512: "VPLZCNTD" -"VPSHUFB"
// neon: "cnt"
//
//kerngen:kernel
func trailingZeros(x []uint32) {
	for i, v := range x {
		x[i] = uint32(bits.TrailingZeros32(v))
	}
}

// avx2,avx512: "VPSHUFB" "VPMADDUBSW" "VPMADDWD"
// avx512ext: "VPOPCNTD"
// neon: "cnt" "uaddlp"
// neondot: "cnt" "udot"
//
//kerngen:kernel
func onesCount(x []uint32) {
	for i, v := range x {
		x[i] = uint32(bits.OnesCount32(v))
	}
}

// avx2: "VPMULUDQ" -laneLoads
// avx512: "VPMULLQ" "VPSRAQ" "VPMINSQ"
// neon: "rev64" "umlal"
//
//kerngen:kernel
func wideOperations(x, y []int64) {
	for i := range x {
		x[i] = min(x[i]*y[i]>>3, y[i])
	}
}

// avx2: "VADDPD" -laneLoads
// avx512: "VCVTQQ2PD"
// neon: "scvtf"
//
//kerngen:kernel
func wideToFloat(dst []float64, x []int64) {
	for i, v := range x {
		dst[i] = float64(v)
	}
}

// avx2,avx512: "VPMULLW"<=2 -crossings
// neon: "mul .*16b"
//
//kerngen:kernel chains=1
func byteProduct(x, y []uint8) {
	for i := range x {
		x[i] *= y[i]
	}
}

// avx2,avx512: "VPSRLW" "VPAND" -"VPSLL|VPOR"
// neon: "ushr .*16b"
//
//kerngen:kernel
func byteShift(x []uint8) {
	for i := range x {
		x[i] >>= 3
	}
}

// avx2: "VPSLLVD" -crossings
// avx512: "VPSLLVW"
// neon: "ushl .*8h"
//
//kerngen:kernel
func varyingShift(x, by []uint16) {
	for i := range x {
		x[i] <<= by[i] & 15
	}
}

// neon: "mla" -"mul"
//
//kerngen:kernel
func multiplyAccumulate(sum, x, y []int32) {
	for i := range sum {
		sum[i] += x[i] * y[i]
	}
}

// neon: "usra"
//
//kerngen:kernel
func shiftAccumulate(sum, x []uint32) {
	for i := range sum {
		sum[i] += x[i] >> 4
	}
}

// avx2,avx512: "VPMOVZXBW .*\(" -"VEXTRACTI"
// neon: "uaddl " "uaddl2"
//
//kerngen:kernel
func wideningSum(dst []uint16, x, y []uint8) {
	for i := range dst {
		dst[i] = uint16(x[i]) + uint16(y[i])
	}
}

// neon: "smlal " "smlal2" "saddw " "saddw2" -"sxtl"
//
//kerngen:kernel
func wideningAccumulate(sum []int32, x, y, z []int16) {
	for i := range sum {
		sum[i] = sum[i] + int32(x[i])*int32(y[i]) + int32(z[i])
	}
}

// neon: "shrn " "shrn2"
//
//kerngen:kernel
func narrowingShift(dst []uint16, x []uint32) {
	for i, v := range x {
		dst[i] = uint16(v >> 4)
	}
}

// avx2,avx512: "VPACKUSDW" -"VPAND"
// neon: "addhn " "addhn2"
//
//kerngen:kernel
func narrowingSum(dst []uint16, x, y []uint32) {
	for i := range dst {
		dst[i] = uint16((x[i] + y[i]) >> 16)
	}
}

// Only the shift and what is carried need the upper bits of their registers.
//
// avx2 routine: "LEAQ \(\w+\)\(\w+\*4\)" "MOVLQSX"<=3 -"IMUL"
//
//kerngen:kernel chains=1
func scalarWrapsOnce(out, x []int32, h int32) {
	for i, v := range x {
		h = (h*5+v)>>3 ^ (h - v)
		out[i] = h + 7
	}
}
