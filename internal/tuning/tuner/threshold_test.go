package tuner

import (
	"slices"
	"testing"
	"time"
)

func TestThresholdClearsEveryLoss(t *testing.T) {
	const micro = time.Microsecond
	var variants []string
	for threshold := lowestThreshold; threshold <= 3200*micro; threshold *= 2 {
		variants = append(variants, threshold.String())
	}
	for _, test := range []struct {
		losers []time.Duration
		want   time.Duration
	}{
		{nil, 25 * micro},
		{[]time.Duration{lowestThreshold, 25 * micro, 50 * micro}, 200 * micro},
		{[]time.Duration{25 * micro, 100 * micro}, 400 * micro},
		{[]time.Duration{3200 * micro}, 25 * micro},
		{[]time.Duration{25 * micro, 100 * micro, 400 * micro, 1600 * micro, 3200 * micro}, 12800 * micro},
	} {
		trials := simulate(1, 0.01, variants, func(variant string, n int) float64 {
			if threshold, _ := time.ParseDuration(variant); n == 1024 && slices.Contains(test.losers, threshold) {
				return 1.06
			}
			return 0.99
		})
		if got := thresholdOf(trials); got != test.want {
			t.Errorf("with losses at %v: got %v, want %v", test.losers, got, test.want)
		}
	}
}
