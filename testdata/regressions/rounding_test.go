package regressions

import (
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
