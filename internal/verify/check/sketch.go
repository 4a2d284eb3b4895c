package check

import (
	"math/rand/v2"
	"slices"

	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
)

// sketch decides the inputs of a trial. It is what the search changes.
type sketch struct {
	site    *form.Site
	arrays  []array
	sizes   [2]int64 // the loops' likely lengths, from which other numbers are drawn
	exact   bool     // floats are small and whole, so that sums and products seldom round
	scalars []int64  // by input; those that describe an array are ignored
	slices  []extent // by array
	overlap *overlap
}

// extent decides one array.
type extent struct {
	length, spare int64
	rowLength     int64
	seed          uint64 // of its place and contents
}

// overlap puts an array some elements after the start of another.
type overlap struct {
	first, second int
	shift         int64
}

// longest bounds the bytes of an array.
const longest = 1 << 16

func newSketch(site *form.Site, arrays []array, r *rand.Rand) sketch {
	s := sketch{site: site, arrays: arrays, exact: r.IntN(4) > 0}
	s.sizes = [2]int64{1 + r.Int64N(pick[int64](r, 20, 40, 80, 160, 320)), 1 + r.Int64N(pick[int64](r, 4, 10, 24))}
	if site.Func.Root().Body.Has(ir.OpLoop) {
		s.sizes[0] = 1 + s.sizes[0]%pick[int64](r, 12, 40, 80)
	}
	for _, in := range site.Func.Inputs {
		s.scalars = append(s.scalars, s.randomScalar(in, r))
	}
	// Most loops need arrays of one length, or else one that sets the count and others with room.
	common := pick(r, s.sizes[0], s.sizes[0], 0)
	for range arrays {
		e := s.randomExtent(r)
		if common > 0 && r.IntN(4) > 0 {
			e.length = common
		}
		s.slices = append(s.slices, e)
	}
	return s
}

func (s sketch) randomExtent(r *rand.Rand) extent {
	n, m := s.sizes[0], s.sizes[1]
	roomy := max(n, m)*max(m, 8) + 300
	return extent{
		length:    pick(r, n, m, n+1, n*m, roomy, roomy, roomy, n*n+n, pick[int64](r, 2, 3, 4, 8)*n),
		spare:     pick[int64](r, 0, 0, 1, 40),
		rowLength: pick(r, n, m, max(n, m), max(n, m)+9),
		seed:      r.Uint64(),
	}
}

func (s sketch) randomScalar(in *ir.Value, r *rand.Rand) int64 {
	k, n, m := in.Kind(), s.sizes[0], s.sizes[1]
	if !k.IsInt() {
		return s.numbers(k, r)()
	}
	extreme := pick(r, k.Greatest(), k.Greatest()-r.Int64N(20), k.Least()+r.Int64N(20))
	x := pick(r, 0, 1, n, n, m, m, n-1, m+r.Int64N(3), 2+r.Int64N(7), s.numbers(k, r)(), extreme)
	if in.Imm < int64(len(s.site.Inputs)) && s.isCarried(in) && r.IntN(3) > 0 {
		x = pick(r, 0, 0, 0, 0, 1, 3, n-1)
	}
	if x = k.Wrap(x); in.Data != nil {
		return min(max(x, in.Data[0]), in.Data[1])
	}
	return x
}

// isCarried reports whether the loop changes an input. Indices and counts mostly start low.
func (s sketch) isCarried(in *ir.Value) bool { return slices.Contains(s.site.Func.Root().Args[1:], in) }

// mutated returns the sketch of some accepted inputs with a change or two.
func (in *inputs) mutated(r *rand.Rand) sketch {
	s := in.sketch
	s.scalars, s.slices = slices.Clone(s.scalars), slices.Clone(s.slices)
	for range 1 + r.IntN(2) {
		if i := r.IntN(max(len(s.scalars), 1)); len(s.arrays) == 0 || r.IntN(4) == 0 {
			if len(s.scalars) > 0 {
				s.scalars[i] = s.randomScalar(s.site.Func.Inputs[i], r)
			}
			continue
		}
		switch i := r.IntN(len(s.arrays)); r.IntN(6) {
		case 0, 1: // just enough, or not quite
			s.slices[i].length, s.slices[i].spare = max(in.used[i]-pick[int64](r, 0, 0, 1), 0), 0
		case 2:
			s.slices[i].length = max(s.slices[i].length+r.Int64N(17)-8, 0)
		case 3:
			s.slices[i] = s.randomExtent(r)
		default:
			s.overlap = s.randomOverlap(in.used, r)
		}
	}
	for i := range s.slices {
		s.slices[i].seed = r.Uint64()
	}
	return s
}

// randomOverlap lays an array over one that is stored to: exactly, nearly, or end to end. It may return nil.
func (s sketch) randomOverlap(used []int64, r *rand.Rand) *overlap {
	var pairs []overlap
	for i, a := range s.arrays {
		for j, b := range s.arrays {
			if i != j && (a.stored || b.stored) && a.mayShare(b.layout) {
				pairs = append(pairs, overlap{first: i, second: j})
			}
		}
	}
	if len(pairs) == 0 || r.IntN(8) == 0 {
		return nil
	}
	o := pick(r, pairs...)
	end := used[o.first]
	o.shift = max(pick(r, 0, 0, 0, 1, r.Int64N(9), r.Int64N(70), end-1, end-r.Int64N(9), r.Int64N(end+1)), 0)
	return &o
}
