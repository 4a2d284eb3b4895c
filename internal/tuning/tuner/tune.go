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
func (s session) around(h heat, variants []string) []*runner {
	tracks := s.tracks(h.input, timing.Aligned, timing.Misaligned)
	if h.bytes <= cheapToCopy/2 && h.length > 0 {
		tracks = tracks[:1]
		for i, away := range []int{-2, -1, 1, 2, 3} {
			where := []timing.Placement{timing.Misaligned, timing.Aligned}[i%2]
			if in := s.Input(h.n+away*(h.n/16|1), cheapToCopy); in != nil && in.Bytes <= cheapToCopy {
				tracks = append(tracks, s.tracks(in, where)...)
			}
		}
	}
	if h.length == 0 {
		return race(tracks, variants[:1], 0, false) // every variant runs the plain loop
	}
	return race(tracks, variants, s.budget/shares, true)
}

func (s session) tune() error {
	start := threadTime()
	heats, err := s.sweep(sizes, s.around)
	if err != nil {
		return err
	}
	heats = s.confirm(s.narrow(s.confirm(deciding(heats)), start+s.budget))
	ranges := rangesOf(heats, s.Variants)
	progress(" %.1f s\n", (threadTime() - start).Seconds())
	for i, r := range ranges {
		gain := ""
		for _, h := range heats {
			inRange := h.length >= r.From && (i+1 == len(ranges) || h.length < ranges[i+1].From)
			if winner := h.find(r.Variant); inRange && winner != h.runners[0] {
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

// confirm repeats, with only the winners near it, each heat that was won in
// few rounds: of many runners, one is likely to have been lucky.
func (s session) confirm(heats []heat) []heat {
	const enoughRounds = 10
	best := winners(heats, s.Variants)
	for i, h := range heats {
		if best[i] == s.Variants[0] || h.confirmed || len(h.find(best[i]).ratios) >= enoughRounds {
			continue
		}
		contenders := s.contenders(best[max(i-1, 0):min(i+2, len(best))])
		if again, err := s.at(h.n, contenders, s.around); err == nil && again.length == h.length {
			heats[i], heats[i].confirmed = again, true
		}
	}
	return heats
}

// narrow adds heats between those at which the winner changes, while there is time.
func (s session) narrow(heats []heat, deadline time.Duration) []heat {
	for range 2 {
		best := winners(heats, s.Variants)
		for i := 1; i < len(best) && threadTime() < deadline; i++ {
			if low, high := heats[i-1].n, heats[i].n; best[i] != best[i-1] && high-low > 8 {
				if h, err := s.at(between(low, high), s.contenders(best[i-1:i+1]), s.around); err == nil {
					heats = append(heats, h)
				}
			}
		}
		heats = deciding(heats)
	}
	return heats
}
