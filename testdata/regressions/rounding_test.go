package regressions

import (
	"math"
	"slices"
	"testing"
)

func TestChosenProductIsRounded(t *testing.T) {
	x, a := slices.Repeat([]float32{1.1}, 64), float32(1.3)
	out := make([]float32, len(x))
	RoundChosen(out, x, x, slices.Repeat([]float32{-float32(x[0] * a)}, len(x)), a, a)
	if slices.Max(out) != 0 || slices.Min(out) != 0 {
		t.Errorf("got %v", out)
	}
}

func TestSignOfZeroUnderANegativeFactor(t *testing.T) {
	const n = 300
	minus := float32(math.Copysign(0, -1))
	x, got, want := slices.Repeat([]float32{minus}, n), make([]float32, n), make([]float32, n)
	MovingAverage(got, x, -0.5, 1, minus)
	movingAverage(want, x, -0.5, 1, minus)
	for i := range want {
		if math.Float32bits(got[i]) != math.Float32bits(want[i]) {
			t.Fatalf("element %d is %v, want %v", i, got[i], want[i])
		}
	}
}
