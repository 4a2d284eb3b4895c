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

func TestSubtractedFeedbackOfZerosIsZero(t *testing.T) {
	got := make([]float32, 64)
	SubtractedFeedback(got, make([]float32, len(got)), 1000, 0)
	if slices.Max(got) != 0 || slices.Min(got) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestSecondOrderRecurrenceKeepsItsGrouping(t *testing.T) {
	got, x := make([]float32, 256), make([]float32, 256)
	got[0], got[1], x[2], x[3] = -2e38, -2e38, 2e38, -3e38
	want := slices.Clone(got)
	SecondOrder(got, x)
	if secondOrder(want, x); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got[:4], want[:4])
	}
}
