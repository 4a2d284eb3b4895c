package codegen

// The points are the lanes, and each coefficient is loaded once for all chains.
//
// avx2,avx512: "VFMADD">=8 "VPBROADCASTQ"<=1
// neon: "fmla">=8
//
//kerngen:kernel
func outerLanes(y, x, coef []float64) {
	for i, v := range x {
		var r float64
		for _, c := range coef {
			r = r*v + c
		}
		y[i] = r
	}
}

// avx2,avx512: "VFMADD">=8 "VPBROADCASTQ"<=1
// neon: "fmla">=8
//
//kerngen:kernel
func interchanged(y, x, coef []float64) {
	for _, c := range coef {
		for i, v := range x {
			y[i] = y[i]*v + c
		}
	}
}

// The rows also share the steps that fold their lanes.
//
// avx2,avx512: "VFMADD">=4 -maskTests
// neon: "fmla">=4 -maskTests
// avx2,avx512,neon routine: "// .*tiles of"
// avx2 routine: "VSHUFPS"
//
//kerngen:kernel
func rowsShareLoads(y, a, x []float32) {
	n := len(x)
	for r := range y {
		var s float32
		for j, v := range a[r*n : (r+1)*n] {
			s += v * x[j]
		}
		y[r] = s
	}
}

// avx2,avx512: "VFMADD">=12 -maskTests
// neon: "fmla .*\]">=8
// avx2,avx512,neon routine: "// pack b"
//
//kerngen:kernel
func tiled(c, a, b []float32, n int) {
	for i := range n {
		for j := range n {
			var s float32
			for k := range n {
				s += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = s
		}
	}
}

// The tile starts as zeros in registers, and is stored once.
//
// avx2,avx512: "VFMADD">=8 "VMOVDQU(64)? [YZ]\d+, "<=8 -maskTests
// neon: "fmla .*\]">=8
// avx2,avx512,neon routine: "// .*tiles of" "// pack b"
//
//kerngen:kernel rows=4 chains=2
func joined(c, a, b []float32, n int) {
	for i := range n {
		for j := range n {
			c[i*n+j] = 0
		}
		for k := range n {
			for j := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

// avx2,avx512: "VFMADD">=4 "J"<=1 -"VPBROADCAST"
// neon: "fmla">=4 -laneLoads
//
//kerngen:kernel
func unrolled(dst, x []float32, taps *[4]float32) {
	for i := range dst {
		var s float32
		for k := range 4 {
			s += taps[k] * x[i+k]
		}
		dst[i] = s
	}
}

// The index is an induction of both loops, so rows are independent.
//
// avx2,avx512,neon: -laneLoads -maskTests
// avx2,avx512,neon routine: "// .*tiles of"
//
//kerngen:kernel
func advancedByInnerLoop(y, a []int32, n int) {
	at := 0
	for r := range y {
		var s int32
		for range n {
			s += a[at]
			at++
		}
		y[r] = s
	}
}

// A masked gather would cost as much as a whole one.
//
// avx2,avx512 routine: "// .*scalar tail"
//
//kerngen:kernel
func sparseRows(y, x []float32, column []int32, start []int) {
	for r := range y {
		var s float32
		for k := start[r]; k < start[r+1]; k++ {
			s += x[column[k]]
		}
		y[r] = s
	}
}

// Each row is checked at both ends, in front of its loop.
//
// avx2,avx512,neon: -laneLoads -maskTests
//
//kerngen:kernel
func raggedRows(y, x []int32, start []int) {
	for r := range y {
		var s int32
		for k := start[r]; k < start[r+1]; k++ {
			s += x[k]
		}
		y[r] = s
	}
}

// avx2,avx512: "VFMADD">=2 maskTests<=1
// avx512: "VPSUBD .*K" -selects
// neon: "fmla">=2 maskTests<=1
//
//kerngen:kernel
func divergent(steps []int32, x []float32) {
	for i, v := range x {
		var n int32
		for ; n < 100 && v < 4; n++ {
			v = v*v + 0.3
		}
		steps[i] = n
	}
}
