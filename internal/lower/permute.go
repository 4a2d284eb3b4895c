package lower

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// A target that can permute two whole registers moves interleaved fields as
// whole registers too. It deals their lanes into two or three piles, and then
// each pile again, until every pile is one field.

// permutes reports whether some fields of a type are moved that way.
func (s *splitter) permutes(t ir.Type, fields int) bool {
	for fields%piles(fields) == 0 {
		fields /= piles(fields)
	}
	return fields == 1 && t.Bytes() >= s.target.VectorBytes && s.target.Has(ir.OpPermute, t.Kind, t.Kind, t.Kind)
}

func piles(fields int) int { return 2 + fields%2 }

func (s *splitter) loadPermuted(v *ir.Value) []registers {
	fields, width := make([]registers, v.Imm), s.target.VectorBytes
	for r := range s.count(v.Type.Lanes, v.Kind().Size()) {
		mixed := each(len(fields), func(j int) *ir.Value {
			return s.access(ir.OpLoad, s.full(v.Kind()), v, (r*len(fields)+j)*width, int64(width), s.True())
		})
		for f, x := range s.deal(mixed) {
			fields[f] = append(fields[f], x)
		}
	}
	return fields
}

func (s *splitter) storePermuted(v *ir.Value) {
	fields, width := v.Args[2:], s.target.VectorBytes
	for r := range s.vector(fields[0]) {
		for j, x := range s.undeal(apply(fields, func(field *ir.Value) *ir.Value { return s.vector(field)[r] })) {
			s.access(ir.OpStore, ir.Type{}, v, (r*len(fields)+j)*width, int64(width), s.True(), x)
		}
	}
}

// deal returns the fields that some registers hold interleaved.
func (b builder) deal(mixed registers) registers {
	n, p := len(mixed), piles(len(mixed))
	if n == 1 {
		return mixed
	}
	dealt := make([]registers, p)
	for pile := range dealt {
		dealt[pile] = b.deal(each(n/p, func(i int) *ir.Value {
			return b.pick(mixed[i*p:][:p], func(lane int) int { return lane*p + pile })
		}))
	}
	return each(n, func(f int) *ir.Value { return dealt[f%p][f/p] })
}

// undeal is the inverse of deal.
func (b builder) undeal(fields registers) registers {
	n, p, lanes := len(fields), piles(len(fields)), fields[0].Type.Lanes
	if n == 1 {
		return fields
	}
	dealt := make([]registers, p)
	for pile := range dealt {
		dealt[pile] = b.undeal(each(n/p, func(f int) *ir.Value { return fields[f*p+pile] }))
	}
	return each(n, func(j int) *ir.Value {
		return b.pick(each(p, func(pile int) *ir.Value { return dealt[pile][j/p] }), func(lane int) int {
			at := j%p*lanes + lane
			return at%p*lanes + at/p
		})
	})
}

// pick gives each lane the one that source names among those of several registers.
func (b builder) pick(from registers, source func(lane int) int) *ir.Value {
	picked, lanes := from[0], from[0].Type.Lanes
	order := make([]int64, lanes)
	for j := 1; j < len(from); j++ {
		for lane := range order {
			switch at := source(lane); {
			case at/lanes == j:
				order[lane] = int64(lanes + at%lanes)
			case j == 1:
				order[lane] = int64(at % lanes)
			default:
				order[lane] = int64(lane)
			}
		}
		picked = b.Make(ir.Value{Op: ir.OpPermute, Type: picked.Type, Args: registers{picked, from[j]}, Data: slices.Clone(order)})
	}
	return picked
}
