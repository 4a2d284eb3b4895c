package tuned

import "testing"

func TestUsualVariantStandsIn(t *testing.T) {
	const usual = 1
	for _, test := range []struct {
		cpu         string
		needs, want int
	}{{kerngenCPU, 3, -1}, {kerngenCPU, 2, usual}, {"another CPU", 3, usual}} {
		tunings := map[string]kerngenTuning{test.cpu: {-1, []int{0, test.needs}}}
		if got := kerngenTuned([]bool{true, true, false, true}, usual, tunings); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}
