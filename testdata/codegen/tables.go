package codegen

// Look-ups.

// avx2,avx512: "VPSHUFB" -laneLoads -maskTests
// neon: "tbl" -laneLoads -maskTests
//
//kerngen:kernel
func hexDigits(dst, x []byte) {
	for i, v := range x {
		dst[i] = "0123456789abcdef"[v&15]
	}
}

// avx2,avx512: "VPSHUFB" -laneLoads
//
//kerngen:kernel chains=1
func expandCodes(dst []float32, codes []byte, levels *[16]float32, classes *[256]byte) {
	for i, c := range codes {
		dst[i] = levels[classes[c]&15]
	}
}

// A slice is as good as an array if its index has few bits.
//
// avx2,avx512: "VPSHUFB" -laneLoads -maskTests
// neon: "tbl" -laneLoads -maskTests
//
//kerngen:kernel
func lookUpInSlice(dst, x, alphabet []byte) {
	for i, v := range x {
		dst[i] = alphabet[v>>3]
	}
}

// Indices are checked in their own width, and read two to a load.
//
// avx2: "VPCMPGTD" -"VPCMPGTQ" "SARQ" -"VPGATHER" -"VMOVDQU Y\d+, \d*\((SP|R14)\)"
// avx512: "VPCMPUD" -"VPGATHER"
// neon: "cmhi .*4s" -"cm.*2d" "ASR" "zip1" -selects
//
//kerngen:kernel
func gather(dst, table []float32, index []int32) {
	for i, at := range index {
		dst[i] = table[at]
	}
}

// The shift is done in integer registers, where the indices are needed.
//
// avx2: "SHRQ" -"VPSRLD|VEXTRACTI"
// neon: "LSR" -"ushr|umov"
//
//kerngen:kernel chains=1
func computedIndex(dst []float32, table *[1024]float32, x []uint32) {
	for i, v := range x {
		dst[i] = table[v>>22]
	}
}

// One load fetches both.
//
// avx2: "VPBROADCASTQ" laneLoads<=8
// avx512: "VPBROADCASTQ" laneLoads<=16
// neon: "FMOVD" laneLoads<=4
//
//kerngen:kernel chains=1
func neighbours(dst, table []float32, index []int32) {
	for i, at := range index {
		dst[i] = table[int(at)+1] - table[at]
	}
}
