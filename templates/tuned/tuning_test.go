package tuned

import (
	"os"
	"testing"
)

// Model names are stored in users' files, so they must never change.
func TestModelOfEmulatedCPU(t *testing.T) {
	want, emulated := os.LookupEnv("KERNGEN_TEST_MODEL")
	if !emulated {
		t.Skip(".ci/neon runs this under emulators")
	}
	if kerngenCPU != want {
		t.Errorf("got %q, want %q", kerngenCPU, want)
	}
}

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
