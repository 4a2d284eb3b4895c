package codegen

// Values that pass from each iteration to the next.

// avx2: "VPADDD" "VPSHUFB" -"VPALIGNR"
// avx512: "VPADDD" -laneLoads
// neon: "add .*4s" -laneLoads
//
//kerngen:kernel
func prefixSum(dst, x []int32) {
	var s int32
	for i, v := range x {
		s += v
		dst[i] = s
	}
}

// avx2,avx512: "VADDPS" maskTests<=1
// neon: "fadd .*4s" maskTests<=1
//
//kerngen:kernel
func runningSum(dst, x []float32) {
	var s float32
	for i, v := range x {
		s += v
		dst[i] = s
	}
}

// avx2,avx512: "VADDPS"
// neon: "fadd .*4s"
//
//kerngen:kernel chains=1
func conditionalRunningSum(dst, x []float32) {
	var s float32
	for i, v := range x {
		if v > 0 {
			s += v
			dst[i] = s
		}
	}
}

// avx2,avx512: "VMAXPS" -"VCMP"
//
//kerngen:kernel
func runningPeak(dst, x []float32, top float32) {
	for i, v := range x {
		if v > top {
			top = v
		}
		dst[i] = top
	}
}

// avx2: "VPALIGNR"
// avx512: "VALIGND"
// neon: "ext"
//
//kerngen:kernel
func previous(dst, x []int32, before int32) {
	for i, v := range x {
		dst[i], before = v-before, v
	}
}

// AVX2 goes through a buffer, since its masked store is slow.
//
// avx2: "VPERMD" -"VPMASKMOV" -laneLoads
// avx512: "VPCOMPRESSD Z\d+, K\d, Z"
// neon: "tbl" -"RBIT"
//
//kerngen:kernel
func filter(dst, x []int32) (n int) {
	for _, v := range x {
		if v > 0 {
			dst[n] = v
			n++
		}
	}
	return n
}

// There is no buffer to flush, and no mask on the store.
//
// avx2: "VPERMD" "J"<=1
// avx512: "VPCOMPRESSD" -"VMOVDQU32 .*K"
// neon: "tbl" "B[A-Z][A-Z] L"<=1
//
//kerngen:kernel exclusive
func filterExclusive(dst, x []int32) (n int) {
	for _, v := range x {
		if v > 0 {
			dst[n] = v
			n++
		}
	}
	return n
}

// avx512ext: "VPCOMPRESSB" -laneLoads
//
//kerngen:kernel
func filterBytes(dst, x []byte) (n int) {
	for _, c := range x {
		if c != ' ' {
			dst[n] = c
			n++
		}
	}
	return n
}

// avx2: "VPADDB" "VPSHUFB" -laneLoads
// avx512: "VPADDB" -laneLoads
// neon: "add .*16b" -laneLoads
//
//kerngen:kernel
func undoDeltasOfRGB(row []uint8) {
	for i := 3; i < len(row); i++ {
		row[i] += row[i-3]
	}
}

// avx512: "VPADDD" "VALIGND"
//
//kerngen:kernel
func totalsOfGroups(dst, x, keys []int32) {
	var s int32
	for i, v := range x {
		if keys[i] == 0 {
			s = 0
		}
		s += v
		dst[i] = s
	}
}

// avx2,avx512: "VPMINSD"
//
//kerngen:kernel
func distances(dst, costs []int32) {
	var d int32
	for i, cost := range costs {
		d = min(d+1, cost)
		dst[i] = d
	}
}

// avx512ext: "VPCOMPRESSB"
//
//kerngen:kernel
func stuffBytes(dst, src []uint8) (n int) {
	for _, c := range src {
		dst[n] = c
		if n++; c == 0xff {
			dst[n] = 0
			n++
		}
	}
	return n
}
