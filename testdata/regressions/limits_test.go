package regressions

import (
	"slices"
	"testing"
)

func TestLargeDividendInCondition(t *testing.T) {
	out := make([]int64, 20)
	if LeastDivisors(out, slices.Repeat([]int64{1<<60 + 1}, 20), 1<<60); slices.Min(out) != 2 {
		t.Errorf("got %v", out)
	}
}
