package tuner

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/kerngen/kerngen/internal/tuning/tunefile"
)

// simulate returns trials in which each variant takes some share of the usual one's time, give or take spread.
func simulate(seed uint64, spread float64, variants []string,
	share func(variant string, n int) float64) (trials []trial) {
	random := rand.New(rand.NewPCG(seed, 0))
	for n := 16; n <= 1<<20; n *= 2 {
		tr := trial{n: n, length: int64(n)}
		for _, variant := range variants {
			r := &candidate{variant: variant}
			for range 20 {
				r.ratios = append(r.ratios, share(variant, n)*(1+spread*random.NormFloat64()))
			}
			tr.candidates = append(tr.candidates, r)
		}
		trials = append(trials, tr)
	}
	return trials
}

func TestRangesFollowRealGainsOnly(t *testing.T) {
	variants := []string{"usual", "twin", "short", "long"}
	for seed := range uint64(50) {
		ties := simulate(seed, 0.1, variants, func(string, int) float64 { return 1 })
		if got := rangesOf(ties, variants); !reflect.DeepEqual(got, []tunefile.Range{{From: 0, Variant: "usual"}}) {
			t.Errorf("seed %d: noise alone gave %v", seed, got)
		}
		gains := simulate(seed, 0.05, variants, func(variant string, n int) float64 {
			switch {
			case variant == "short" && n <= 64, variant == "long" && n > 1<<16:
				return 0.8
			case variant == "short", variant == "long":
				return 1.2
			}
			return 1
		})
		want := []tunefile.Range{{From: 0, Variant: "short"}, {From: 91, Variant: "usual"},
			{From: 92682, Variant: "long"}}
		if got := rangesOf(gains, variants); !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

// A file whose ranges repeat a length would be refused as damaged.
func TestOneLengthGivesOneRange(t *testing.T) {
	variants := []string{"usual", "other"}
	trials := simulate(1, 0, variants, func(_ string, n int) float64 { return 1e5 / float64(n) })
	for i := range trials {
		trials[i].length = 65
	}
	if got := rangesOf(trials, variants); !reflect.DeepEqual(got, []tunefile.Range{{From: 0, Variant: "other"}}) {
		t.Errorf("got %v, want the winner at the largest size", got)
	}
}
