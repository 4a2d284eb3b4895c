package tuner

import (
	"runtime"
	"slices"
	"time"

	"github.com/kerngen/kerngen/internal/tuning/timing"
	"github.com/kerngen/kerngen/internal/tuning/tunefile"
)

// lowestThreshold starts the candidates, which double and so include the default.
const lowestThreshold = 12500 * time.Nanosecond

func picoseconds(d time.Duration) int64 { return 1000 * d.Nanoseconds() }

// tuneThreshold returns the threshold for NameParallel, or zero if it cannot be measured.
// A threshold also sets the size of blocks and when helpers wake, so each is raced as a whole.
func (s session) tuneThreshold() (time.Duration, error) {
	if runtime.GOMAXPROCS(0) < 2 {
		progress("  threads: not timed, as there is only one\n")
		return 0, nil
	}
	s, end := s.byWall()
	defer end()
	progress("  threads ")
	before, start := time.Duration(*s.Threshold/1000), s.clock()
	trials, err := s.sweep(sizes, s.raceThresholds)
	threshold := thresholdOf(trials)
	switch {
	case len(racing(trials, lowestThreshold)) == 0:
		progress(" no size was long enough to split\n")
		*s.Threshold = picoseconds(before)
		return 0, err
	case s.clock()-start > s.budget:
		threshold = max(threshold, before) // it might have lost at a size that was not reached
	case len(racing(trials, threshold)) == 0:
		threshold = tunefile.Never
	}
	if split := racing(trials, threshold); len(split) > 0 {
		last := split[len(split)-1]
		speed := 1 / last.find(threshold.String()).ratio()
		progress(" threshold %v splits from size %d; speed %.2f of one thread at %d\n",
			threshold, split[0].n, speed, last.n)
	} else {
		progress(" threshold %v splits at no size that was measured; if other cores were busy, tune again\n", threshold)
	}
	*s.Threshold = picoseconds(threshold)
	return threshold, nil
}

// raceThresholds races Name, and NameParallel with each threshold under which it splits a loop.
func (s session) raceThresholds(tr trial, _ []string) []*candidate {
	instances, variants, budget := s.instances(tr.input, timing.Aligned), []string{timing.Dispatch}, time.Duration(0)
	for threshold := lowestThreshold; threshold <= tunefile.Never/4; threshold *= 2 {
		*s.DidSplit = false
		if instances[0].time(threshold.String(), 1); !*s.DidSplit {
			break
		}
		variants, budget = append(variants, threshold.String()), s.budget/shares
	}
	return race(instances, variants, budget, false)
}

// racing returns the trials in which a threshold split a loop.
func racing(trials []trial, threshold time.Duration) []trial {
	return slices.DeleteFunc(slices.Clone(trials), func(tr trial) bool { return tr.find(threshold.String()) == nil })
}

// thresholdOf returns the lowest threshold that lost in no trial, and whose half
// did not either. The half vouches for the sizes just past the threshold, which no trial has.
func thresholdOf(trials []trial) time.Duration {
	loses := func(threshold time.Duration) bool {
		loses := func(tr trial) bool { return tr.find(threshold.String()).ratio()+margin > 1+tolerance }
		return slices.ContainsFunc(racing(trials, threshold), loses)
	}
	threshold := 2 * lowestThreshold
	for loses(threshold/2) || loses(threshold) {
		threshold *= 2
	}
	return threshold
}
