package tuned

import "testing"

func TestUsualVariantStandsIn(t *testing.T) {
	available := []bool{true, true, false, true}
	ranges := kerngenTuned(available, 1, map[string]kerngenRanges{kerngenCPU: {{0, 3}, {10, 2}, {20, 0}}})
	for n, want := range map[int64]int{0: 3, 9: 3, 10: 1, 19: 1, 20: 0, 1 << 40: 0} {
		if got := ranges.pick(n); got != want {
			t.Errorf("pick(%d) = %d, want %d", n, got, want)
		}
	}
	elsewhere := kerngenTuned(available, 1, map[string]kerngenRanges{"another CPU": {{0, 3}}})
	if kerngenStart(elsewhere) != 1 || kerngenStart(ranges) != -1 || kerngenStart(elsewhere, kerngenRanges{{0, 3}}) != -1 {
		t.Error("only calls with a choice to make should start undecided")
	}
}
