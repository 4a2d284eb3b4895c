package codegen

// Values are computed in the narrowest lanes that serve.

// avx2,avx512: "VPMULLW" "VPSRLW" -"VPADD[DQ]"
// neon: "umlal .*8h"
//
//kerngen:kernel
func byRange(dst []uint16, x, y []uint8) {
	for i := range dst {
		dst[i] = uint16((int(x[i])*77 + int(y[i])*150) >> 3)
	}
}

// avx2,avx512: "VPADDB" -"VPADD[WDQ]" -crossings
// neon: "add .*16b" -"zip"
//
//kerngen:kernel
func byBitsUsed(dst, x, y []uint8) {
	for i := range dst {
		dst[i] = uint8(int(x[i]) + int(y[i]) - 7)
	}
}

// avx2,avx512: "VPCMP(GT)?B" -crossings
// neon: "cmgt .*16b"
//
//kerngen:kernel
func narrowComparison(dst []bool, x, y []int8) {
	for i := range dst {
		dst[i] = int(x[i]) < int(y[i])
	}
}

// avx2,avx512: "VCVTDQ2PS" -"VPADDQ"
// neon: "scvtf .*4s"
//
//kerngen:kernel
func narrowToFloat(dst []float32, x []int16) {
	for i, v := range x {
		dst[i] = float32(int(v) - 3)
	}
}

// avx2,avx512: "VPCMP(GT)?D" -"VPCMP(GT)?Q"
// neon: "cmgt .*4s" -"cm.*2d"
//
//kerngen:kernel
func comparedIndex(x []float32, from int) {
	for i := range x {
		if i >= from {
			x[i] = 1
		} else {
			x[i] = 2
		}
	}
}

// avx2,avx512: "VCVTDQ2PS" -"VPADDQ"
// neon: "scvtf .*4s"
//
//kerngen:kernel
func indexToFloat(x []float32) {
	for i := range x {
		x[i] = float32(i)
	}
}

// avx2: "VCVTDQ2PD" -"VPADDQ"
//
//kerngen:kernel
func rampToFloat(x []float64, start int) {
	for i := range x {
		x[i] = float64(start + 3*i)
	}
}

// One load widens for both fields.
//
// avx2,avx512: "VPMOVZXBD .*\(" "VPSRLD" -"VEXTRACTI"
//
//kerngen:kernel chains=1
func bitFields(high, low []int32, x []uint8) {
	for i, v := range x {
		high[i], low[i] = int32(v>>4), int32(v&15)
	}
}

type weighted struct {
	weight float32
	count  uint8
}

// The byte is cut from a word of its struct.
//
// avx2,avx512: "VPAND" -"VPSHUFB|VPMOVZX" -laneLoads
//
//kerngen:kernel
func smallField(dst []float32, x []weighted) {
	for i, v := range x {
		dst[i] = v.weight * float32(v.count)
	}
}

// Both rounds of packing share one permutation on AVX2.
//
// avx2,avx512: "VPACKSSDW" "VPACKUSWB" -"VPM(IN|AX)"
// avx2: "VPERM"<=1
// neon: "sqxtn" "sqxtun" -"sm(in|ax)"
//
//kerngen:kernel chains=1
func saturatingPack(dst []uint8, x []int32) {
	for i, v := range x {
		dst[i] = uint8(max(0, min(v, 255)))
	}
}

// Packing is the lower clamp.
//
// avx2,avx512: "VMINPS" "VPACKUSWB" -"VMAXPS"
//
//kerngen:kernel chains=1
func floatToByte(dst []uint8, x []float32) {
	for i, v := range x {
		dst[i] = uint8(min(max(v, 0), 255))
	}
}

// The amount is clamped in front of the loop.
//
// avx2,avx512: "VPADDW" "VPACKUSWB" -"VPADD[DQ]"
// neon: "sqxtun" -"add.*2d"
//
//kerngen:kernel
func wideOffset(x []uint8, by int) {
	for i, v := range x {
		x[i] = uint8(min(max(int(v)+by, 0), 255))
	}
}
