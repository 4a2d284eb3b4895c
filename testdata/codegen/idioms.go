package codegen

import "math"

// Integer operations that Go can only spell the long way.

// avx2,avx512: "VPMAXUB" "VPMINUB" -"VPABS"
// neon: "uabd .*16b"
//
//kerngen:kernel
func absDiffWide(dst, x, y []uint8) {
	for i := range dst {
		d := int(x[i]) - int(y[i])
		if d < 0 {
			d = -d
		}
		dst[i] = uint8(d)
	}
}

// avx2,avx512: "VPMAXUW" "VPMINUW" -selects
// neon: "uabd" -selects
//
//kerngen:kernel
func absDiffBranch(dst, x, y []uint16) {
	for i := range dst {
		if x[i] > y[i] {
			dst[i] = x[i] - y[i]
		} else {
			dst[i] = y[i] - x[i]
		}
	}
}

// avx2,avx512: "VPABSD"
// neon: "abs"
//
//kerngen:kernel
func absolute(x []int32) {
	for i, v := range x {
		if v < 0 {
			v = -v
		}
		x[i] = v
	}
}

// avx2,avx512: "VPAVGB"
// neon: "urhadd"
//
//kerngen:kernel
func average(dst, x, y []uint8) {
	for i := range dst {
		dst[i] = uint8((int(x[i]) + int(y[i]) + 1) >> 1)
	}
}

// avx2,avx512: "VPMULHW" -"VPMULLD"
// neon: "smull .*4h" "uzp2" -"sshr"
//
//kerngen:kernel
func highProduct(dst, x, y []int16) {
	for i := range dst {
		dst[i] = int16(int32(x[i]) * int32(y[i]) >> 16)
	}
}

// The gain has room to move left, so the result is the upper half of a product.
//
// avx2,avx512: "VPMULHW" -"VPMULLD"
//
//kerngen:kernel
func scaledProduct(dst, x []int16, gain []uint8) {
	for i := range dst {
		dst[i] = int16(int32(x[i]) * int32(gain[i]) >> 10)
	}
}

// avx2,avx512: "VPADDUSB" -"VPMIN"
// neon: "uqadd"
//
//kerngen:kernel
func saturatingSum(dst, x, y []uint8) {
	for i := range dst {
		dst[i] = uint8(min(int(x[i])+int(y[i]), 255))
	}
}

// avx2,avx512: "VPSUBSW" -"VPM(IN|AX)" -selects
// neon: "sqsub" -selects
//
//kerngen:kernel
func saturatingDifference(dst, x, y []int16) {
	for i := range dst {
		d := int32(x[i]) - int32(y[i])
		if d > math.MaxInt16 {
			d = math.MaxInt16
		} else if d < math.MinInt16 {
			d = math.MinInt16
		}
		dst[i] = int16(d)
	}
}

// avx2,avx512: "VPMINSD" "VPMAXSD" -selects
// neon: "smin" "smax" -selects
//
//kerngen:kernel
func clampByBranches(x []int32) {
	for i, v := range x {
		if v < -100 {
			v = -100
		} else if v > 100 {
			v = 100
		}
		x[i] = v
	}
}

// avx2,avx512: "VPMINSD" -selects
// neon: "smin" -selects
//
//kerngen:kernel
func clampThatConverts(dst []uint8, x []int32) {
	for i, v := range x {
		b := uint8(255)
		if v < 255 {
			b = uint8(v)
		}
		dst[i] = b
	}
}

// avx2,avx512: "VPCMP"<=1
// neon: "cm"<=1
//
//kerngen:kernel chains=1
func inInterval(x []int32, lo, hi int32) (n int32) {
	for _, v := range x {
		if lo <= v && v < hi {
			n++
		}
	}
	return n
}

// avx2,avx512: "VPCMP"<=1
// neon: "cm"<=1
//
//kerngen:kernel chains=1
func outsideInterval(x []byte) {
	for i, c := range x {
		if c < '0' || c > '9' {
			c = ' '
		}
		x[i] = c
	}
}

// avx2,avx512: "VPADDD"<=1 "VPMULLD"<=1 -"VPSUB|VPAND"
//
//kerngen:kernel chains=1
func foldedConstants(x []int32) {
	for i, v := range x {
		x[i] = (v+1+2)*3*5 + (v - v) + v&0
	}
}

// Each family of testdata/spellings is as fast as its best. These hold the best to its instructions.

// avx2,avx512: "VPSHUFB" -"VPS[LR]L"
// neon: "rev32|tbl" -"shl"
//
//kerngen:kernel
func swapByShifts(x []uint32) {
	for i, v := range x {
		x[i] = v<<24 | v&0xff00<<8 | v>>8&0xff00 | v>>24
	}
}

// avx2,avx512: "VPADDSW" -selects
// neon: "sqadd" -selects
//
//kerngen:kernel
func saturateBySigns(dst, x, y []int16) {
	for i := range dst {
		t := x[i] + y[i]
		if (x[i]^t)&(y[i]^t) < 0 {
			t = x[i]>>15 ^ math.MaxInt16
		}
		dst[i] = t
	}
}
