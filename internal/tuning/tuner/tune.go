package tuner

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/kerngen/kerngen/internal/tuning/timing"
	"github.com/kerngen/kerngen/internal/tuning/tunefile"
)

// around races on aligned and misaligned buffers, since the dispatcher must not
// look at addresses. Short loops run at several nearby lengths, so that no
// variant wins by a lucky remainder.
func (s session) around(tr trial, variants []string) []*candidate {
	instances := s.instances(tr.input, timing.Aligned, timing.Misaligned)
	if tr.bytes <= cheapToCopy/2 && tr.length > 0 {
		instances = instances[:1]
		for i, away := range []int{-2, -1, 1, 2, 3} {
			where := []timing.Placement{timing.Misaligned, timing.Aligned}[i%2]
			if in := s.Input(tr.n+away*(tr.n/16|1), cheapToCopy); in != nil && in.Bytes <= cheapToCopy {
				instances = append(instances, s.instances(in, where)...)
			}
		}
	}
	if tr.length == 0 {
		return race(instances, variants[:1], 0, false) // every variant runs the plain loop
	}
	return race(instances, variants, s.budget/shares, true)
}

func (s session) tune() error {
	start := threadTime()
	trials, err := s.sweep(sizes, s.around)
	if err != nil {
		return err
	}
	trials = s.confirm(s.narrow(s.confirm(deciding(trials)), start+s.budget))
	ranges := rangesOf(trials, s.Variants)
	progress(" %.1f s\n", (threadTime() - start).Seconds())
	for i, r := range ranges {
		gain := ""
		for _, tr := range trials {
			inRange := tr.length >= r.From && (i+1 == len(ranges) || tr.length < ranges[i+1].From)
			if winner := tr.find(r.Variant); inRange && winner != tr.candidates[0] {
				gain += fmt.Sprintf(" %.2f", 1/winner.ratio())
			}
		}
		if gain != "" {
			gain = "speed over " + s.Variants[0] + ":" + gain
		}
		progress("  from %9d  %-24s %s\n", r.From, r.Variant, gain)
	}
	entry := tunefile.Entry{Kernel: s.Name, CPU: s.cpu, Hash: s.Hash, Ranges: ranges}
	if s.Threshold != nil && !s.FixedThreshold {
		entry.Threshold, err = s.tuneThreshold()
	}
	// The ranges are stored whatever becomes of threads or the device.
	file := tunefile.File{Version: tunefile.Version, Entries: []tunefile.Entry{entry}}
	return errors.Join(err, json.NewEncoder(os.Stdout).Encode(file), s.reportGPU())
}

// contenders returns the usual variant and some winners, each once.
func (s session) contenders(winners []string) []string {
	lost := func(v string) bool { return v != s.Variants[0] && !slices.Contains(winners, v) }
	return slices.DeleteFunc(slices.Clone(s.Variants), lost)
}

// confirm repeats, with only the winners near it, each trial that was won in
// few rounds: of many candidates, one is likely to have been lucky.
func (s session) confirm(trials []trial) []trial {
	const enoughRounds = 10
	best := winners(trials, s.Variants)
	for i, tr := range trials {
		if best[i] == s.Variants[0] || tr.confirmed || len(tr.find(best[i]).ratios) >= enoughRounds {
			continue
		}
		contenders := s.contenders(best[max(i-1, 0):min(i+2, len(best))])
		if again, err := s.at(tr.n, contenders, s.around); err == nil && again.length == tr.length {
			trials[i], trials[i].confirmed = again, true
		}
	}
	return trials
}

// narrow adds trials between those at which the winner changes, while there is time.
func (s session) narrow(trials []trial, deadline time.Duration) []trial {
	for range 2 {
		best := winners(trials, s.Variants)
		for i := 1; i < len(best) && threadTime() < deadline; i++ {
			if low, high := trials[i-1].n, trials[i].n; best[i] != best[i-1] && high-low > 8 {
				if tr, err := s.at(between(low, high), s.contenders(best[i-1:i+1]), s.around); err == nil {
					trials = append(trials, tr)
				}
			}
		}
		trials = deciding(trials)
	}
	return trials
}
