package codegen

// Branches become selects, and stores under them predicated stores.

// avx2,avx512: "VDIVPS"<=1
// neon: "fdiv"<=1
//
//kerngen:kernel chains=1
func likeArms(x, y []float32) {
	for i, v := range x {
		if v < 0 {
			x[i] = v / y[i]
		} else {
			x[i] = y[i] / v
		}
	}
}

// avx2,avx512: "VDIVPS"<=1
// neon: "fdiv"<=1
//
//kerngen:kernel chains=1
func likeArmsBehindElse(x, y []float32) {
	for i, v := range x {
		if v < 0 {
			v = 2 / y[i]
		} else if v > 9 {
			v = 3 / y[i]
		}
		x[i] = v
	}
}

// This adds y[i] or zero, which needs no blend.
//
// avx2,avx512,neon: -selects
//
//kerngen:kernel
func chosenOperand(x, y []int32) {
	for i, v := range x {
		if y[i] > 9 {
			v += y[i]
		}
		x[i] = v
	}
}

// avx2,avx512,neon: -selects
// avx2: -"VPXOR"
//
//kerngen:kernel
func choiceOfZero(x, y []float32) {
	for i, v := range x {
		if !(y[i] < 1) {
			v = 0
		}
		x[i] = v
	}
}

// The select takes the negations, by changing its arms over.
//
// avx2: "VPCMPEQD" -"VPXOR"
// neon: "cmeq" -"mvn"
//
//kerngen:kernel
func negatedConditions(dst, x, y []int32) {
	for i, v := range x {
		if v != 3 && y[i] != 5 {
			v = y[i]
		}
		dst[i] = v
	}
}

// A blend reads the sign itself.
//
// avx2: "VBLENDVPS" -"VPCMP"
//
//kerngen:kernel
func choiceBySign(dst, x, y, sign []int32) {
	for i := range dst {
		a, b := x[i], y[i]
		if sign[i] < 0 {
			a = b
		}
		dst[i] = a
	}
}

// The cases cover every value, so the store needs no mask.
//
// avx2,avx512,neon: -maskTests
// avx512: -"VMOVDQU32 .*K"
//
//kerngen:kernel
func everyCaseStores(dst, x []int32) {
	for i, v := range x {
		switch {
		case v == 3:
			dst[i] = 10
		case v == 5 || v == 9:
			dst[i] = 20
		default:
			dst[i] = 30
		}
	}
}

// avx2: "VBLENDVPS" -"VPMASKMOV"
// avx512: "VMOVDQU32 .*K" -maskTests
// neon: selects -laneLoads
//
//kerngen:kernel
func storeWhatIsRead(x []float32) {
	for i := range x {
		if x[i] < 0 {
			x[i] = 1
		}
	}
}

// AVX2 stores whole vectors where it can, since its masked store is slow.
//
// avx2: maskTests "VMOVDQU Y" "VPMASKMOVD"
// avx512: "VMOVDQU32 .*K" -maskTests
//
//kerngen:kernel
func storeSome(dst, x []int32) {
	for i, v := range x {
		if v > 0 {
			dst[i] = v
		}
	}
}

// avx2: "VBLENDVPS" -"VPMASKMOV" -maskTests
// neon: selects -"umov"
//
//kerngen:kernel exclusive
func storeSomeExclusive(dst, x []int32) {
	for i, v := range x {
		if v > 0 {
			dst[i] = v
		}
	}
}

// Neither divisor is zero, so nothing is checked.
//
// avx2,avx512,neon: -maskTests
//
//kerngen:kernel
func chosenDivisor(dst, x []int32) {
	for i, v := range x {
		d := int32(3)
		if v > 0 {
			d = 5
		}
		dst[i] = v / d
	}
}

func order(x, y int32) int32 {
	if x == 0 {
		return 7
	}
	if x < y {
		return -1
	}
	return 1
}

// avx2: -"VPXOR|VPAND"
// neon: -"mvn|and|bic"
//
//kerngen:kernel
func earlyReturns(x, y []int32) {
	for i, v := range x {
		x[i] = order(v, y[i])
	}
}

// The chains share one test.
//
// avx2,avx512,neon: maskTests<=1
//
//kerngen:kernel chains=4
func search(x []byte, c byte) int {
	for i, v := range x {
		if v == c {
			return i
		}
	}
	return -1
}

// The guard checks that the count is not negative.
//
// avx2,avx512,neon: "CMP"<=1 -"TEST" -maskTests
//
//kerngen:kernel
func fixedCheck(x []int32, by int) {
	for i := range x {
		x[i] <<= by
	}
}

// Both arms assign the temporary, so no iteration hands it on.
//
// avx2,neon routine: -"// .*scalar tail"
//
//kerngen:kernel
func temporaryOfBothArms(dst []float32, raw []int16) {
	var level int16
	for i := range dst {
		if raw[i] == -32768 {
			level = 32767
		} else {
			level = raw[i]
		}
		dst[i] = float32(level)
	}
}
