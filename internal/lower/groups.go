package lower

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Interleaved fields are separated within segments, where shuffles are cheap.
// Each segment of a register takes its own run of groups from memory, so one
// pattern serves all segments, on every target. An even number of fields is
// halved by unzipping. With an odd number, the lanes of one field all sit at
// different places in their segments, so blends collect them and one shuffle
// orders them.

// segmentsOf returns where the segments of register j lie, of the registers that hold the rth of each of n fields.
func (s *splitter) segmentsOf(v *ir.Value, t ir.Type, n, r, j int) (places []place) {
	width := s.target.VectorBytes
	for i := range min(t.Bytes(), width) / segment {
		places = append(places, s.placeOf(v, r*n*width+(i*n+j)*segment))
	}
	return places
}

// loadSegments loads the first segments of a register, each from its own place.
func (b builder) loadSegments(k ir.Kind, places []place) *ir.Value {
	x := b.accessAt(places[0], ir.OpLoad, b.full(k), segment, b.True())
	for i, at := range places[1:] {
		x = b.accessAt(at, ir.OpLoadSegment, x.Type, int64(1+i), x)
	}
	return x
}

func (b builder) storeSegments(x *ir.Value, places []place) {
	b.accessAt(places[0], ir.OpStore, ir.Type{}, segment, b.True(), x)
	for i, at := range places[1:] {
		b.accessAt(at, ir.OpStoreSegment, ir.Type{}, int64(1+i), x)
	}
}

// loadGroup returns the registers of each field of a group, or of some columns.
func (s *splitter) loadGroup(v *ir.Value) []registers {
	fields, load := make([]registers, v.Imm), s.loadFields
	if v.Op == ir.OpLoadColumns {
		load = s.loadColumns
	} else if s.permutes(v.Type, int(v.Imm)) {
		load = s.loadPermuted
	}
	for r := range s.count(v.Type.Lanes, v.Kind().Size()) {
		for f, x := range load(v, r) {
			fields[f] = append(fields[f], x)
		}
	}
	return fields
}

// loadFields returns the rth register of each field.
func (s *splitter) loadFields(v *ir.Value, r int) registers {
	n := int(v.Imm)
	if group := s.wholeGroup(v, s.full(v.Kind()), n, r); group != nil {
		return each(n, func(f int) *ir.Value { return s.Result(group, f, group.Type) })
	}
	mixed := each(n, func(j int) *ir.Value { return s.loadSegments(v.Kind(), s.segmentsOf(v, v.Type, n, r, j)) })
	return s.separate(mixed)
}

// wholeGroup makes one access for the rth registers of n fields, or returns nil if the target has none.
func (s *splitter) wholeGroup(v *ir.Value, t ir.Type, n, r int, fields ...*ir.Value) *ir.Value {
	if n < s.target.LeastFields || n > s.target.MostFields {
		return nil
	}
	pinned := *v
	pinned.ReadOnly = false // its results must directly follow it, so it is never shared
	return s.access(v.Op, t, &pinned, r*n*s.target.VectorBytes, int64(n), fields...)
}

// across returns the rth register of each of some fields.
func (s *splitter) across(fields []*ir.Value, r int) registers {
	return apply(fields, func(field *ir.Value) *ir.Value { return s.vector(field)[r] })
}

func (s *splitter) storeGroup(v *ir.Value) {
	fields := v.Args[2:]
	t, n, width := fields[0].Type, len(fields), s.target.VectorBytes
	for r := range s.vector(fields[0]) {
		switch values := s.across(fields, r); {
		case s.wholeGroup(v, ir.Type{}, n, r, values...) != nil:
		case s.permutes(t, n) || width == 2*segment && t.Bytes() >= width: // joining two segments halves the stores
			for j, x := range s.interleaveAcross(values, t) {
				s.storeRegister(v, r*n+j, x)
			}
		default:
			for j, x := range s.interleave(values) {
				s.storeSegments(x, s.segmentsOf(v, t, n, r, j))
			}
		}
	}
}

// interleaved splits an OpInterleave.
func (s *splitter) interleaved(v *ir.Value) (all registers) {
	for r := range s.vector(v.Args[0]) {
		all = append(all, s.interleaveAcross(s.across(v.Args, r), v.Args[0].Type)...)
	}
	return all[:s.count(v.Type.Lanes, v.Kind().Size())]
}

// interleaveAcross interleaves a register of each of some fields, into registers that follow one another.
func (s *splitter) interleaveAcross(fields registers, t ir.Type) registers {
	n, per := len(fields), s.target.VectorBytes/segment
	if s.permutes(t, n) {
		return s.interleaveWhole(fields)
	}
	mixed := s.interleave(fields) // in which segment i belongs after i of each register
	return each(n, func(j int) *ir.Value {
		switch per {
		case 1:
			return mixed[j]
		case 2:
			half := func(i int) *ir.Value { return s.part(mixed[i%n], i/n*segment) }
			return s.op(ir.OpJoin, t.Kind, 0, half(2*j), half(2*j+1))
		}
		return s.Bitcast(t.Kind, s.pick(s.casts(ir.I64, mixed), func(lane int) int {
			i := j*per + lane/2
			return (i%n*per+i/n)*2 + lane%2
		}))
	})
}

// storeRegister stores x as the ith register of the memory of v.
func (s *splitter) storeRegister(v *ir.Value, i int, x *ir.Value) {
	s.access(ir.OpStore, ir.Type{}, v, i*s.target.VectorBytes, int64(s.target.VectorBytes), s.True(), x)
}

// separate returns the fields that some registers hold interleaved.
func (b builder) separate(mixed registers) registers {
	n, k := len(mixed), mixed[0].Kind()
	per := segment / k.Size()
	if n%2 == 1 {
		return each(n, func(f int) *ir.Value {
			owners := make([]int, per)
			for lane := range per {
				owners[(lane*n+f)%per] = (lane*n + f) / per
			}
			return b.shuffle(b.collect(mixed, owners), k.Size(), func(lane int) int { return (lane*n + f) % per })
		})
	}
	var halves [2]registers
	for odd := range halves {
		unzip := func(x, y *ir.Value) *ir.Value { return b.op(ir.OpUnzip, k, int64(odd), x, y) }
		halves[odd] = b.separate(pairs(mixed, unzip))
	}
	return each(n, func(f int) *ir.Value { return halves[f%2][f/2] })
}

// interleave is the inverse of separate.
func (b builder) interleave(fields registers) registers {
	n, k := len(fields), fields[0].Kind()
	per := segment / k.Size()
	if n%2 == 1 {
		placed := each(n, func(f int) *ir.Value {
			sources := make([]int, per)
			for lane := range per {
				sources[(lane*n+f)%per] = lane
			}
			return b.shuffle(fields[f], k.Size(), func(lane int) int { return sources[lane] })
		})
		return each(n, func(j int) *ir.Value {
			owners := make([]int, per)
			for lane := range owners {
				owners[lane] = (j*per + lane) % n
			}
			return b.collect(placed, owners)
		})
	}
	var halves [2]registers
	for odd := range halves {
		halves[odd] = b.interleave(each(n/2, func(f int) *ir.Value { return fields[2*f+odd] }))
	}
	return each(n, func(j int) *ir.Value { return b.op(ir.OpZip, k, int64(j%2), halves[0][j/2], halves[1][j/2]) })
}

// collect takes lane i of each segment from the register that owners[i] names.
func (b builder) collect(all registers, owners []int) (collected *ir.Value) {
	for _, owner := range slices.Compact(slices.Sorted(slices.Values(owners))) {
		if collected == nil {
			collected = all[owner]
			continue
		}
		taken := make([]int64, len(owners))
		for lane := range taken {
			taken[lane] = ir.Truth(owners[lane] == owner)
		}
		collected = b.rearrange(ir.OpBlend, taken, collected, all[owner])
	}
	return collected
}
