package vmath

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestPowRoughRoundsLikePow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100000 {
		x, y := math.Exp(8*random.NormFloat64()), 3*random.NormFloat64()
		if random.IntN(4) == 0 {
			x, y = 1+random.NormFloat64()/8, math.Round(100*y)
		}
		got, ok := PowRough64(x, y)
		want := math.Pow(x, y)
		usual := math.Abs(want) > 1e-30 && math.Abs(want) < 1e30
		if usual && !ok || ok && math.Abs(got-want) > 0x1p-25*math.Abs(want) {
			t.Fatalf("PowRough64(%v, %v) = %v, %v; want %v to half a float32 ULP", x, y, got, ok, want)
		}
	}
}
