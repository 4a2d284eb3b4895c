package vmath

import (
	"math"
	"math/rand/v2"
	"testing"
)

func special(x float64) bool { return x == 0 || math.IsInf(x, 0) || math.IsNaN(x) }

// TestSpecialArguments requires package math's very bits for special arguments
// and for results of 0, ±1, ±Inf and NaN, and a near result at other extremes.
func TestSpecialArguments(t *testing.T) {
	var edges []float64
	for _, x := range []float64{
		0, math.Inf(1), math.NaN(), 1, 2, 3, 0.5, 0.5 - 0x1p-25, 0.5 - 0x1p-54, 30, 710, 800, 1.5e9, 1e30, 1e300,
		0x1p23 + 1, 0x1p52 + 1, 0x1p-126, 0x1p-149, 0x1p-1022, 0x1p-1074, math.MaxFloat32, math.MaxFloat64,
	} {
		edges = append(edges, x, -x)
	}
	for _, f := range functions() {
		seconds := edges
		if f.unary {
			seconds = []float64{1}
		}
		for _, x := range edges {
			for _, y := range seconds {
				x, y := f.narrow(x), f.narrow(y)
				got, ok := f.call(x, y)
				want := f.narrow(f.std(x, y))
				limit := float64(maxULP)
				if special(x) || special(y) || special(want) || math.Abs(want) == 1 || f.name == "Round" {
					limit = 0
				}
				// Package math's own error can pass the limit, so the true value may decide.
				if ok && f.fromStd(got, want) > limit && (limit == 0 || f.fromExact(got, x, y) > limit) {
					t.Errorf("%s(%v, %v) = %v, want %v", &f, x, y, got, want)
				}
			}
		}
	}
}

func TestCommonBoundariesStayVectorised(t *testing.T) {
	inf := math.Inf(1)
	cases := map[string][][2]float64{
		"Exp": {{-inf}, {-1e9}}, "Exp2": {{-inf}}, "Expm1": {{0}, {-inf}}, "Log": {{1}}, "Log1p": {{0}},
		"Sin": {{0}, {math.Pi / 2}}, "Cos": {{0}, {math.Pi}}, "Sincos.cos": {{0}}, "Tan": {{0}},
		"Asin": {{0}, {1}}, "Acos": {{1}, {-1}}, "Atan": {{0}, {1}, {inf}}, "Atan2": {{0, 0}, {0, -1}, {1, 0}, {1, 1}},
		"Tanh": {{0}, {inf}}, "Erf": {{0}, {inf}}, "Erfc": {{0}, {inf}, {-inf}},
		"Pow": {{0, 2.2}, {0.3, 1}, {-2, 3}, {5, 0}}, "Cbrt": {{0}, {27}, {-1000}}, "Hypot": {{0, 0}, {3, 4}},
		"Log2": {{1024}, {0.125}}, "Log10": {{1}, {10}, {100}, {1e6}},
	}
	for _, f := range functions() {
		for _, c := range cases[f.name] {
			x, y := f.narrow(c[0]), f.narrow(c[1])
			got, ok := f.call(x, y)
			if want := f.narrow(f.std(x, y)); !ok || got != want {
				t.Errorf("%s(%v, %v) = %v, %v, want %v, true", &f, x, y, got, ok, want)
			}
		}
	}
}

// Rounding the sum to float64 first gets the near-ties here wrong.
func TestFMA32RoundsOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		scale := []int{0, 60, -126, -140}[r.IntN(4)]
		c := float32(math.Ldexp(2*r.Float64()-1, scale))
		halfULP := (float64(math.Nextafter32(c, 2*c)) - float64(c)) / 2
		nudge := math.Ldexp(1, -10-r.IntN(14))
		a := float32(math.Copysign(0x1p-40*(1+nudge), r.Float64()-0.5))
		b := float32(0x1p40 * halfULP * (1 - nudge))
		exact := add(mul(num(float64(a)), num(float64(b))), num(float64(c)))
		if want, _ := exact.Float32(); fma32(a, b, c) != want {
			t.Fatalf("fma32(%x, %x, %x) = %x, want %x", a, b, c, fma32(a, b, c), want)
		}
	}
}
