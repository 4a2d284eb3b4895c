package tuner

import (
	"cmp"
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/tuning/tunefile"
)

const (
	// margin is the gain beyond noise for which a variant replaces the usual one.
	// The place of code in memory moves times by this much from build to build.
	margin = 0.02
	// switchCost is the gain, summed over sizes, for which a further range is opened.
	switchCost = 0.03
)

// cost is the time to expect of a variant in a trial, at worst, as a share of the usual variant's.
func (tr trial) cost(variant string) float64 {
	r := tr.find(variant)
	switch r {
	case nil:
		return math.Inf(1)
	case tr.candidates[0]:
		return 1
	}
	return r.ratio() + r.noise() + margin
}

// deciding returns the trials in which the dispatcher has a choice: the largest for each length, in order.
func deciding(trials []trial) []trial {
	trials = slices.DeleteFunc(slices.Clone(trials), func(tr trial) bool { return tr.length == 0 })
	slices.SortFunc(trials, func(a, b trial) int { return b.n - a.n })
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(a.length, b.length) })
	return slices.CompactFunc(trials, func(a, b trial) bool { return a.length == b.length })
}

// winners returns a variant for each trial: the sequence of least total cost, by dynamic programming.
func winners(trials []trial, variants []string) []string {
	type path struct {
		cost    float64
		winners []string
	}
	cheapest := func(paths []path) path {
		return slices.MinFunc(paths, func(a, b path) int { return cmp.Compare(a.cost, b.cost) })
	}
	paths := make([]path, len(variants))
	for _, tr := range trials {
		leader := cheapest(paths)
		leader.cost += switchCost
		for i, variant := range variants {
			before := cheapest([]path{paths[i], leader})
			paths[i] = path{before.cost + tr.cost(variant), append(slices.Clone(before.winners), variant)}
		}
	}
	return cheapest(paths).winners
}

// rangesOf puts each change of winner half way between two trials.
func rangesOf(trials []trial, variants []string) []tunefile.Range {
	trials = deciding(trials)
	ranges := []tunefile.Range{{From: 0, Variant: variants[0]}}
	for i, winner := range winners(trials, variants) {
		if i == 0 {
			ranges[0].Variant = winner
		} else if winner != ranges[len(ranges)-1].Variant {
			from := between(trials[i-1].length, trials[i].length)
			ranges = append(ranges, tunefile.Range{From: from, Variant: winner})
		}
	}
	return ranges
}

// between returns the geometric mean of two lengths, rounded up.
func between[T int | int64](low, high T) T {
	return T(math.Ceil(math.Sqrt(float64(low) * float64(high))))
}
