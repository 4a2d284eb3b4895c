package codegen

import "math"

// avx2,avx512: "VFMADD" -"VMULPS"
// neon: "fmla" -"fmul"
//
//kerngen:kernel
func fused(y, x []float32, a float32) {
	for i := range y {
		y[i] += a * x[i]
	}
}

// avx2,avx512: "VFNMADD" "VFMSUB" -"VPXOR"
// neon: "fmls"
//
//kerngen:kernel
func fusedNegations(x, y, z []float64) {
	for i := range x {
		x[i], y[i] = z[i]-x[i]*z[i], y[i]*z[i]-z[i]
	}
}

// avx2,avx512: "VMULPS" -"VFN?M"
//
//kerngen:kernel exact
func unfusedIfExact(y, x []float32, a float32) {
	for i := range y {
		y[i] += a * x[i]
	}
}

// avx2,avx512: "VSUBPS" -"VFN?M"
// neon: "fsub" -"fml"
//
//kerngen:kernel
func unfusedDifference(dst, a, b, c, d []float32) {
	for i := range dst {
		dst[i] = a[i]*b[i] - c[i]*d[i]
	}
}

// avx2,avx512: "VSQRTPS" -"VCVT"
// neon: "fsqrt .*4s"
//
//kerngen:kernel
func singleRoot(x []float32) {
	for i, v := range x {
		x[i] = float32(math.Sqrt(float64(v)))
	}
}

// avx2,avx512: "V(ROUND|RNDSCALE)PS" -"VCVT"
// neon: "frintm .*4s"
//
//kerngen:kernel
func singleFloor(x []float32) {
	for i, v := range x {
		x[i] = float32(math.Floor(float64(v)))
	}
}

// avx2,avx512: "VCMPPS" -"VCVT"
// neon: "fabd .*4s" -"fcvtl"
//
//kerngen:kernel
func singleComparison(x, y []float32) (n int32) {
	for i := range x {
		if math.Abs(float64(x[i]-y[i])) > 0.5 {
			n++
		}
	}
	return n
}

// avx2,avx512: "VFMADD\d+PS" -"VCVTPS2PD"
// neon: "fmla .*4s" -"fcvtl"
//
//kerngen:kernel
func singleExp(x []float32) {
	for i, v := range x {
		x[i] = float32(math.Exp(float64(v)))
	}
}

// avx2,avx512: "VMINPS" -selects
//
//kerngen:kernel
func minByBranch(x, y []float32) {
	for i, v := range x {
		if y[i] < v {
			v = y[i]
		}
		x[i] = v
	}
}

// No sign of zero is at stake, and no infinity.
//
// avx2,avx512: "VMINPD"<=1 -"VCMP|VPOR"
// neon: "fmin" -selects
//
//kerngen:kernel chains=1
func minOfConstant(x []float64) {
	for i, v := range x {
		x[i] = math.Min(v, 1)
	}
}

// avx2,avx512: "VMINPS"<=2 -selects
// neon: "fmin"
//
//kerngen:kernel chains=1
func strictMin(x, y []float32) {
	for i := range x {
		x[i] = min(x[i], y[i])
	}
}

// avx2,avx512: "VCMPPD"<=1
// neon: "fcm"<=1
//
//kerngen:kernel chains=1
func needlessNaNTest(x []float64) (n int) {
	for _, v := range x {
		if !math.IsNaN(v) && v < 1 {
			n++
		}
	}
	return n
}

// The check of Log's argument cuts this arm in two. What the first part makes is not made again outside it.
//
// avx2: "VDIVPD"<=2
//
//kerngen:kernel chains=1
func armAroundCheck(x []float64) {
	for i, v := range x {
		if v > 1 {
			v = math.Log(1 + math.Tanh(v))
		}
		x[i] = v
	}
}
