package check

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/verify/interp"
)

// onThreads is a site cut into ranges, which run last first.
func onThreads(site *form.Site, split *form.Split) subject {
	return subject{site, split.Regroups, func(t *trial, r *rand.Rand) (bool, *Fault) {
		guarding := stage{"the guard for threads", site.Func, split.Guard}
		guarded := t.execute(interp.Machine{Fuel: fuel}, split.Guard, interp.Unlimited, 0)
		if hasNoResult(guarded.err) {
			return false, nil
		} else if guarded.err != nil {
			return true, t.fault(guarding, guarded.err)
		}
		count := min(guarded.Results[0], mostOnThreads)
		if ran, fault := t.runSource(count); !ran || fault != nil {
			return ran, fault
		}
		done := min(count, t.plain.Results[0])
		if err := t.checkLookahead(split, count, done); err != nil {
			return true, t.fault(stage{"the look-ahead for threads", site.Func, split.Body}, err)
		}
		cuts := []int64{0, r.Int64N(done + 1), r.Int64N(done + 1), min(r.Int64N(3), done), done}
		slices.Sort(cuts)
		got := t.runRanges(split, slices.Compact(cuts), guarded.Results[2:])
		if got.err != nil {
			return true, t.fault(guarding, got.err)
		} else if err := t.compare(got, got.Results, t.reference(done)); err != nil {
			return true, t.fault(stage{"splitting for threads", split.Start, split.Merge}, err)
		}
		return true, nil
	}}
}

// mostOnThreads bounds the iterations that are tried of a loop whose count is not known in advance.
const mostOnThreads = 1000

// checkLookahead checks that threads can tell, before any stores, how many of count iterations the source does.
func (t *trial) checkLookahead(split *form.Split, count, done int64) error {
	found := count
	if split.Lookahead != nil {
		ahead := t.execute(interp.Machine{Fuel: vectorFuel}, split.Lookahead.Func, count)
		if ahead.err != nil {
			return ahead.err
		}
		found = ahead.Results[0]
	}
	if found != done {
		return fmt.Errorf("it finds %d iterations, where the source does %d", found, done)
	}
	return nil
}

// runRanges runs the ranges between some cuts, and merges their states. Its results are those of a site.
func (t *trial) runRanges(split *form.Split, cuts, snapshot []int64) *run {
	got := &run{Machine: interp.Machine{Memory: t.inputs.memory.Clone(), Fuel: vectorFuel}}
	from := func(state []int64) []int64 {
		inputs := slices.Clone(t.inputs.values)
		for i, leaf := range state {
			inputs[split.State[i]] = leaf
		}
		return inputs
	}
	ends, races := make([][]int64, len(cuts)-1), raceDetector{}
	for i := len(ends) - 1; i >= 0 && got.err == nil; i-- {
		start := got.call(split.Start, slices.Concat(from(nil), cuts[i:i+1], snapshot), interp.Unlimited)
		ends[i] = got.call(t.site.Func, t.resliced(from(start)), cuts[i+1]-cuts[i])
		got.err = cmp.Or(got.err, races.endPart(got.Memory))
	}
	for _, input := range split.State {
		got.Results = append(got.Results, t.inputs.values[input])
	}
	total := int64(0)
	for _, end := range ends {
		if got.err == nil {
			total += end[0]
			got.Results = got.call(split.Merge, slices.Concat(from(got.Results), end[1:], snapshot), interp.Unlimited)
		}
	}
	got.Results = append([]int64{total}, got.Results...)
	return got
}

// resliced moves on each slice that the loop consumes from its front, to leave the length that some inputs give it.
func (t *trial) resliced(inputs []int64) []int64 {
	for _, a := range t.inputs.arrays {
		if length := a.Array.Length; length >= 0 {
			gone := t.inputs.values[length] - inputs[length]
			inputs[a.input] += gone * a.Array.Element
			inputs[a.Array.Capacity] = t.inputs.values[a.Array.Capacity] - gone
			inputs[a.Extent] = t.inputs.values[a.Extent] - gone*a.Array.Element
		}
	}
	return inputs
}

// call runs one more function on a machine, unless an earlier one has failed.
func (r *run) call(f *ir.Func, inputs []int64, iterations int64) (results []int64) {
	if r.err == nil {
		results, r.err = r.Run(f, inputs, iterations)
	}
	return results
}

// raceDetector holds, by region, what the parts that have ended did to each byte.
type raceDetector map[*interp.Region][]interp.Use

// endPart takes the uses of memory since the last call as those of one thread.
func (d raceDetector) endPart(memory *interp.Memory) error {
	for _, region := range memory.Regions {
		if d[region] == nil {
			d[region] = make([]interp.Use, len(region.Uses))
		}
		for at, use := range region.Uses {
			if earlier := d[region][at]; use != 0 && earlier != 0 && (use|earlier)&interp.Stored != 0 {
				return fmt.Errorf("two threads use byte %d of %s, and one stores to it", at, region.Name)
			}
			d[region][at] |= use
		}
		clear(region.Uses)
	}
	return nil
}
