package tuner

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/kerngen/kerngen/internal/timing"
	"github.com/kerngen/kerngen/internal/tunefile"
)

func (s session) profile(out io.Writer) error {
	p := timing.Profile{Kernel: s.Name, CPU: s.cpu, Caches: s.caches, Float32: s.Float32, Usual: s.Variants[0]}
	heats, err := s.sweep(sizes, func(h heat, variants []string) []*runner {
		point := timing.Point{N: h.n, Length: h.length, Footprint: h.input.Bytes, Work: s.work(h.input)}
		record := func(variants []string, placements ...timing.Placement) []*runner {
			runners := race(s.tracks(h.input, placements...), variants, s.budget/shares, false)
			for _, r := range runners {
				for i, where := range placements {
					point.Timings = append(point.Timings, timing.Timing{Variant: r.variant, Placement: where, Calls: r.calls, Nanos: r.typical(i)})
				}
			}
			return runners
		}
		if slices.Contains(variants, tunefile.Plain) {
			variants = append(slices.Clone(variants), timing.Inlined)
		}
		runners := record(variants, timing.Aligned, timing.Misaligned)
		foreign := slices.DeleteFunc(slices.Clone(variants), func(v string) bool { return !slices.Contains(s.Foreign, v) })
		if len(foreign) > 0 && h.input.Bytes <= cheapToCopy {
			record(foreign, timing.OnHeap, timing.Copied)
		}
		p.Points = append(p.Points, point)
		return runners
	})
	if err != nil {
		return err
	}
	s.report("\n")
	p.Ranges = rangesOf(heats, s.Variants)
	return json.NewEncoder(out).Encode(p)
}

// work multiplies the work in each loop's IR by the iterations that the loop really makes.
func (s session) work(in *Input) (total timing.Work) {
	trips := in.Trips()
	for number, each := range s.Loops {
		total = total.Plus(each, trips[number])
	}
	return total
}
