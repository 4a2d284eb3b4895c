package tuner

import (
	"encoding/json"
	"errors"
	"os"
	"slices"

	"github.com/kerngen/kerngen/internal/tuning/timing"
	"github.com/kerngen/kerngen/internal/tuning/tunefile"
)

func (s session) profile() error {
	p := timing.Profile{Kernel: s.Name, CPU: s.cpu, Caches: s.caches, Float32: s.Float32, Usual: s.Variants[0]}
	trials, err := s.sweep(sizes, func(tr trial, variants []string) []*candidate {
		point := s.point(tr)
		if slices.Contains(variants, tunefile.Plain) {
			variants = append(slices.Clone(variants), timing.Inlined)
		}
		candidates := s.record(&point, tr, variants, timing.Aligned, timing.Misaligned)
		isNative := func(v string) bool { return !slices.Contains(s.Foreign, v) }
		foreign := slices.DeleteFunc(slices.Clone(variants), isNative)
		if len(foreign) > 0 && tr.bytes <= cheapToCopy {
			s.record(&point, tr, foreign, timing.OnHeap, timing.Copied)
		}
		p.Points = append(p.Points, point)
		return candidates
	})
	if err != nil {
		return err
	}
	progress("\n")
	p.Ranges = rangesOf(trials, s.Variants)
	p.Entries, err = s.timeEntries(s.device())
	return errors.Join(err, json.NewEncoder(os.Stdout).Encode(p))
}

// record races some variants, and adds their times to a point.
func (s session) record(point *timing.Point, tr trial, variants []string, placements ...timing.Placement) []*candidate {
	candidates := race(s.instances(tr.input, placements...), variants, s.budget/shares, false)
	for _, r := range candidates {
		for i, where := range placements {
			measured := timing.Timing{Variant: r.variant, Placement: where, Calls: r.calls, Nanos: r.typical(i)}
			point.Timings = append(point.Timings, measured)
		}
	}
	return candidates
}

// point returns one without timings. Its work is that in each loop's IR,
// times the iterations that the loop really makes.
func (s session) point(tr trial) timing.Point {
	p, trips := timing.Point{N: tr.n, Length: tr.length, Footprint: tr.bytes}, tr.input.Trips()
	for number, each := range s.Loops {
		p.Work = p.Work.Plus(each, trips[number])
	}
	return p
}
