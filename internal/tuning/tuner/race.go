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
	// hopeless is how much slower than the leader a candidate may be at its best, and stay in.
	hopeless = 1.2
	// finalists is how many candidates share the second half of the time.
	finalists = 6
)

// instance is one input at one placement.
type instance struct {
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
func (in *instance) time(variant string, calls int) float64 {
	if in.placed == nil || in.Bytes <= cheapToCopy {
		in.placed = in.Place(in.where)
	}
	if variant == tunefile.Plain {
		variant = in.plain
	} else if threshold, err := time.ParseDuration(variant); err == nil {
		*in.threshold, variant = picoseconds(threshold), timing.Parallel
	}
	if in.warm {
		in.placed(variant, 1+calls/8)
	}
	// The thread's clock leaves out other programs' turns; the wall's is cheaper to read.
	had, start := in.clock(), wallTime()
	in.placed(variant, calls)
	took := wallTime() - start
	if own := in.clock() - had; own > 0 {
		took = min(took, own)
	}
	return float64(max(took, 1)) / float64(calls)
}

// candidate is a variant in a race.
type candidate struct {
	variant string
	calls   int         // in each sample
	nanos   [][]float64 // by instance, then round
	ratios  []float64   // to the first candidate's time, by round
}

// ratio is the candidate's typical time, as a share of the first candidate's.
func (c *candidate) ratio() float64 { return quantile(c.ratios, 0.5) }

// noise is two standard errors of ratio, with more allowed when rounds are too few to tell.
func (c *candidate) noise() float64 {
	rounds := float64(len(c.ratios))
	return 1.86*(quantile(c.ratios, 0.75)-quantile(c.ratios, 0.25))/math.Sqrt(rounds) + 0.15*c.ratio()/(rounds*rounds)
}

// typical is the time of a call on one instance. Noise only adds, so it lies below the median.
func (c *candidate) typical(instance int) float64 { return quantile(c.nanos[instance], 0.25) }

func quantile(values []float64, q float64) float64 {
	sorted, at := slices.Sorted(slices.Values(values)), q*float64(len(values)-1)
	low, high := sorted[int(at)], sorted[int(math.Ceil(at))]
	return low + (high-low)*(at-math.Floor(at))
}

// race times variants in interleaved rounds, and compares each with the first
// within a round, so that what drifts on the machine touches all alike.
func race(instances []*instance, variants []string, budget time.Duration, prune bool) []*candidate {
	clock := instances[0].clock
	start := clock()
	var all []*candidate
	for _, variant := range variants {
		all = append(all, &candidate{variant: variant, calls: 1, nanos: make([][]float64, len(instances))})
	}
	for _, c := range all {
		for instances[0].Bytes <= cheapToCopy {
			nanos := min(instances[0].time(c.variant, c.calls), instances[0].time(c.variant, c.calls))
			if nanos*float64(c.calls) > float64(sampleTime)/2 {
				break
			}
			c.calls = int(float64(sampleTime)/nanos) + 1
		}
	}
	running := slices.Clone(all)
	for round := 0; round < fewestRounds || round < mostRounds && clock()-start < budget; round++ {
		for i, in := range instances {
			if in.warm && in.Bytes > cheapToCopy {
				in.time(all[0].variant, 2) // a large cache takes several passes to settle
			}
			for _, j := range rand.Perm(len(running)) { // so that no candidate always follows the same one
				c := running[j]
				c.nanos[i] = append(c.nanos[i], in.time(c.variant, c.calls))
			}
		}
		for _, c := range running {
			sum := 0.0
			for i := range instances {
				sum += math.Log(c.nanos[i][round] / all[0].nanos[i][round])
			}
			c.ratios = append(c.ratios, math.Exp(sum/float64(len(instances))))
		}
		if late := clock()-start > budget/2; prune && (late || round >= fewestRounds-1) {
			running = append(running[:1], survivors(running[1:], late)...)
		}
	}
	return all
}

func byRatio(a, b *candidate) int { return cmp.Compare(a.ratio(), b.ratio()) }

func survivors(candidates []*candidate, late bool) []*candidate {
	if len(candidates) == 0 {
		return nil
	}
	slices.SortStableFunc(candidates, byRatio)
	limit := hopeless * candidates[0].ratio()
	if late {
		candidates = candidates[:min(finalists, len(candidates))]
	}
	return slices.DeleteFunc(candidates, func(c *candidate) bool { return slices.Min(c.ratios) > limit })
}
