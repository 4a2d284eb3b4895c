package tuner

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/kerngen/kerngen/internal/tuning/timing"
	"github.com/kerngen/kerngen/internal/tuning/tunefile"
)

const (
	// sampleTime is short enough that most samples escape the scheduler.
	sampleTime = 50 * time.Microsecond
	// cheapToCopy is the size up to which each sample gets fresh arguments, since
	// thousands of calls in place would drive the values to zero or infinity.
	cheapToCopy  = 256 << 10
	fewestRounds = 3
	mostRounds   = 60
	// hopeless is how much slower than the leader a runner may be at its best, and stay in.
	hopeless = 1.2
	// finalists is how many runners share the second half of the time.
	finalists = 6
)

// track is one input at one placement.
type track struct {
	*Input
	where     timing.Placement
	clock     func() time.Duration
	threshold *int64 // of NameParallel
	warm      bool   // the arguments fit a cache, so it matters what ran before
	plain     string // how to call the plain variant
	placed    func(variant string, times int)
}

// time returns the nanoseconds of one call, as the mean of some. A variant
// that is named like a time stands for NameParallel with that threshold.
func (t *track) time(variant string, calls int) float64 {
	if t.placed == nil || t.Bytes <= cheapToCopy {
		t.placed = t.Place(t.where)
	}
	if variant == tunefile.Plain {
		variant = t.plain
	} else if threshold, err := time.ParseDuration(variant); err == nil {
		*t.threshold, variant = picoseconds(threshold), timing.Parallel
	}
	if t.warm {
		t.placed(variant, 1+calls/8)
	}
	// The thread's clock leaves out other programs' turns; the wall's is cheaper to read.
	had, start := t.clock(), wallTime()
	t.placed(variant, calls)
	took := wallTime() - start
	if own := t.clock() - had; own > 0 {
		took = min(took, own)
	}
	return float64(max(took, 1)) / float64(calls)
}

// runner is a variant in a race.
type runner struct {
	variant string
	calls   int         // in each sample
	nanos   [][]float64 // by track, then round
	ratios  []float64   // to the first runner's time, by round
}

// ratio is the runner's typical time, as a share of the first runner's.
func (r *runner) ratio() float64 { return quantile(r.ratios, 0.5) }

// noise is two standard errors of ratio, with more allowed when rounds are too few to tell.
func (r *runner) noise() float64 {
	rounds := float64(len(r.ratios))
	return 1.86*(quantile(r.ratios, 0.75)-quantile(r.ratios, 0.25))/math.Sqrt(rounds) + 0.15*r.ratio()/(rounds*rounds)
}

// typical is the time of a call on one track. Noise only adds, so it lies below the median.
func (r *runner) typical(track int) float64 { return quantile(r.nanos[track], 0.25) }

func quantile(values []float64, q float64) float64 {
	sorted, at := slices.Sorted(slices.Values(values)), q*float64(len(values)-1)
	low, high := sorted[int(at)], sorted[int(math.Ceil(at))]
	return low + (high-low)*(at-math.Floor(at))
}

// race times variants in interleaved rounds, and compares each with the first
// within a round, so that what drifts on the machine touches all alike.
func race(tracks []*track, variants []string, budget time.Duration, prune bool) []*runner {
	clock := tracks[0].clock
	start := clock()
	var all []*runner
	for _, variant := range variants {
		all = append(all, &runner{variant: variant, calls: 1, nanos: make([][]float64, len(tracks))})
	}
	for _, r := range all {
		for tracks[0].Bytes <= cheapToCopy {
			nanos := min(tracks[0].time(r.variant, r.calls), tracks[0].time(r.variant, r.calls))
			if nanos*float64(r.calls) > float64(sampleTime)/2 {
				break
			}
			r.calls = int(float64(sampleTime)/nanos) + 1
		}
	}
	running := slices.Clone(all)
	for round := 0; round < fewestRounds || round < mostRounds && clock()-start < budget; round++ {
		for i, t := range tracks {
			if t.warm && t.Bytes > cheapToCopy {
				t.time(all[0].variant, 2) // a large cache takes several passes to settle
			}
			for _, j := range rand.Perm(len(running)) { // so that no runner always follows the same one
				r := running[j]
				r.nanos[i] = append(r.nanos[i], t.time(r.variant, r.calls))
			}
		}
		for _, r := range running {
			sum := 0.0
			for i := range tracks {
				sum += math.Log(r.nanos[i][round] / all[0].nanos[i][round])
			}
			r.ratios = append(r.ratios, math.Exp(sum/float64(len(tracks))))
		}
		if late := clock()-start > budget/2; prune && (late || round >= fewestRounds-1) {
			running = append(running[:1], survivors(running[1:], late)...)
		}
	}
	return all
}

func byRatio(a, b *runner) int { return cmp.Compare(a.ratio(), b.ratio()) }

func survivors(runners []*runner, late bool) []*runner {
	if len(runners) == 0 {
		return nil
	}
	slices.SortStableFunc(runners, byRatio)
	limit := hopeless * runners[0].ratio()
	if late {
		runners = runners[:min(finalists, len(runners))]
	}
	return slices.DeleteFunc(runners, func(r *runner) bool { return slices.Min(r.ratios) > limit })
}
