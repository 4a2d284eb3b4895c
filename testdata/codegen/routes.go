package codegen

// How the lanes of an access reach memory.

// avx2,avx512: "VMULPS" -"VPBROADCAST"
// neon: "fmul" -laneLoads
//
//kerngen:kernel
func invariantLoad(x []float32, gain *float32) {
	for i := range x {
		x[i] *= *gain
	}
}

// avx2,avx512: "VMOVDQU"<=1 instructions<=6
// neon: "FMOVQ"<=2
//
//kerngen:kernel chains=1
func forwarded(dst, x []int32) {
	for i, v := range x {
		dst[i] = v + 1
		dst[i] *= dst[i]
	}
}

// avx2: "VPSHUFB|VPERM" -laneLoads
// avx512: "VPERMD" -laneLoads
// neon: "tbl" -laneLoads
//
//kerngen:kernel
func reverse(dst, x []float32) {
	for i, v := range x {
		dst[len(x)-1-i] = v
	}
}

// The two reversals cancel.
//
// avx2,avx512: "VMULPS" -"VPSHUF" -crossings
// neon: "fmul" -"tbl"
//
//kerngen:kernel
func backward(dst, x []float32) {
	for i := len(x) - 1; i >= 0; i-- {
		dst[i] = 2 * x[i]
	}
}

// avx2: "VSHUFPS" -"VPERM" -laneLoads
// avx512: "VPERMT2D" -laneLoads
// neon: "uzp1" "uzp2" -laneLoads
//
//kerngen:kernel
func loadPairs(dst, x []float32) {
	for i := range dst {
		dst[i] = x[2*i] * x[2*i+1]
	}
}

// avx2,avx512: "VPSHUFB" -"VPERM" -laneLoads
// neon: "VLD3"
//
//kerngen:kernel
func loadTriples(dst, x []uint8) {
	for i := range dst {
		dst[i] = x[3*i] + x[3*i+1] ^ x[3*i+2]
	}
}

// avx2,avx512: -laneLoads
// neon: "VLD4"
//
//kerngen:kernel
func loadOneField(dst []float32, x [][4]float32) {
	for i := range dst {
		dst[i] = x[i][2]
	}
}

// avx2: "VPBLENDD" -laneLoads -"VMOVDQU X"
// avx512: "VPERMT2D" -"VPSCATTER"
// neon: "VST3"
//
//kerngen:kernel
func storeTriples(dst [][3]float32, x, y, z []float32) {
	for i := range dst {
		dst[i] = [3]float32{x[i], y[i], z[i]}
	}
}

// avx2: "VPUNPCKLDQ" -laneLoads
// avx512: "VPERMT2D" -"VPSCATTER"
// neon: "zip1" -laneLoads
//
//kerngen:kernel exclusive
func storeOneFieldExclusive(dst [][2]float32, x []float32) {
	for i, v := range x {
		dst[i][1] = v
	}
}

// avx2,avx512: "VPACKUSWB" -laneLoads
// neon: -laneLoads
//
//kerngen:kernel
func addChroma(dst, luma []uint8, chroma []int16) {
	for x, l := range luma {
		switch v := int32(l) + int32(chroma[x/2]); {
		case v < 0:
			dst[x] = 0
		case v > 255:
			dst[x] = 255
		default:
			dst[x] = uint8(v)
		}
	}
}

// avx2,avx512: "VPMOVZXBQ" -laneLoads
//
//kerngen:kernel
func bitmap(dst []int32, set []byte) {
	for i := range dst {
		dst[i] = int32(set[i/8] >> (i % 8) & 1)
	}
}

// The instruction pays only where it has a mask to obey.
//
// avx512: "VPSCATTERDD"
//
//kerngen:kernel chains=1
func scatter(dst, x []float32, index []int32) {
	for i, v := range x {
		if v > 0 {
			dst[index[i]] = v
		}
	}
}
