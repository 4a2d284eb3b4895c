package harness

import (
	"math"
	"reflect"
)

// kerngenFormat describes float32 or float64.
type kerngenFormat struct {
	size        int     // in bytes
	unit        float64 // the largest relative error of a rounding
	least, most float64 // of the positive, finite values
}

var (
	kerngenSingle = kerngenFormat{4, 0x1p-24, math.SmallestNonzeroFloat32, math.MaxFloat32}
	kerngenDouble = kerngenFormat{8, 0x1p-53, math.SmallestNonzeroFloat64, math.MaxFloat64}
)

// kerngenFormatOf is that of a float cell.
func kerngenFormatOf(c kerngenCell) *kerngenFormat {
	if c.Kind == reflect.Float32 {
		return &kerngenSingle
	}
	return &kerngenDouble
}

func kerngenFinite(v float64) bool { return v-v == 0 }

// kerngenClamp is faster than math.Max and math.Min.
func kerngenClamp(v, low, high float64) float64 {
	if v < low {
		return low
	} else if v > high {
		return high
	}
	return v
}

// ulp is the unit in the last place of a finite v.
func (f *kerngenFormat) ulp(v float64) float64 {
	power := math.Float64frombits(math.Float64bits(v) & (0x7ff << 52))
	return kerngenClamp(power*(2*f.unit), f.least, f.most)
}

// grow changes the magnitude of a finite v, short of overflowing or changing its sign.
func (f *kerngenFormat) grow(v, change float64) float64 {
	return math.Copysign(kerngenClamp(math.Abs(v)+change, 0, f.most), v)
}

// exactProduct reports whether p, the rounded product of a and b, lost nothing.
func (f *kerngenFormat) exactProduct(a, b, p float64) bool {
	if f == &kerngenSingle {
		return a*b == p
	}
	return a == 0 || b == 0 || math.Abs(p) > 0x1p-960 && math.FMA(a, b, -p) == 0 // a smaller error could underflow
}
