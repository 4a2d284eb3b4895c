package lower

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// A target that can permute two whole registers moves interleaved fields as
// whole registers too. It de-interleaves their lanes with a stride of two or three,
// and then each class of lanes again, until every class is one field.

// permutes reports whether some fields of a type are moved that way.
func (s *splitter) permutes(t ir.Type, fields int) bool {
	for fields%radix(fields) == 0 {
		fields /= radix(fields)
	}
	return fields == 1 && t.Bytes() >= s.target.VectorBytes && s.target.Has(ir.OpPermute, t.Kind, t.Kind, t.Kind)
}

func radix(fields int) int { return 2 + fields%2 }

// loadPermuted returns the rth register of each field.
func (s *splitter) loadPermuted(v *ir.Value, r int) registers {
	n, width := int(v.Imm), s.target.VectorBytes
	return s.separateWhole(each(n, func(j int) *ir.Value {
		return s.access(ir.OpLoad, s.full(v.Kind()), v, (r*n+j)*width, int64(width), s.True())
	}))
}

// separateWhole returns the fields that some registers hold interleaved.
func (b builder) separateWhole(mixed registers) registers {
	n, p := len(mixed), radix(len(mixed))
	if n == 1 {
		return mixed
	}
	classes := make([]registers, p)
	for class := range classes {
		classes[class] = b.separateWhole(each(n/p, func(i int) *ir.Value {
			return b.pick(mixed[i*p:][:p], func(lane int) int { return lane*p + class })
		}))
	}
	return each(n, func(f int) *ir.Value { return classes[f%p][f/p] })
}

// interleaveWhole is the inverse of separateWhole.
func (b builder) interleaveWhole(fields registers) registers {
	n, p, lanes := len(fields), radix(len(fields)), fields[0].Type.Lanes
	if n == 1 {
		return fields
	}
	classes := make([]registers, p)
	for class := range classes {
		classes[class] = b.interleaveWhole(each(n/p, func(f int) *ir.Value { return fields[f*p+class] }))
	}
	return each(n, func(j int) *ir.Value {
		return b.pick(each(p, func(class int) *ir.Value { return classes[class][j/p] }), func(lane int) int {
			at := j%p*lanes + lane
			return at%p*lanes + at/p
		})
	})
}

// pick gives each lane the one that source names among those of several registers.
func (b builder) pick(from registers, source func(lane int) int) *ir.Value {
	lanes := from[0].Type.Lanes
	order, owners := make([]int64, lanes), make([]int, lanes)
	for lane := range lanes {
		order[lane], owners[lane] = int64(source(lane)%lanes), source(lane)/lanes
	}
	used := slices.Compact(slices.Sorted(slices.Values(owners)))
	picked := from[used[0]]
	for _, owner := range used[min(1, len(used)-1):] {
		next := slices.Clone(order)
		for lane := range lanes {
			if owners[lane] == owner {
				next[lane] = int64(lanes + source(lane)%lanes)
			}
			order[lane] = int64(lane)
		}
		picked = b.rearrange(ir.OpPermute, next, picked, from[owner])
	}
	return picked
}
