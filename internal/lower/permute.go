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

func (s *splitter) loadPermuted(v *ir.Value) []registers {
	fields, width := make([]registers, v.Imm), s.target.VectorBytes
	for r := range s.count(v.Type.Lanes, v.Kind().Size()) {
		mixed := each(len(fields), func(j int) *ir.Value {
			return s.access(ir.OpLoad, s.full(v.Kind()), v, (r*len(fields)+j)*width, int64(width), s.True())
		})
		for f, x := range s.separateWhole(mixed) {
			fields[f] = append(fields[f], x)
		}
	}
	return fields
}

func (s *splitter) storePermuted(v *ir.Value) {
	fields := v.Args[2:]
	for r := range s.vector(fields[0]) {
		values := apply(fields, func(field *ir.Value) *ir.Value { return s.vector(field)[r] })
		for j, x := range s.interleaveWhole(values) {
			s.storeRegister(v, r*len(fields)+j, x)
		}
	}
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
		picked = b.rearrange(ir.OpPermute, slices.Clone(order), picked, from[j])
	}
	return picked
}
