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

// groupAccess loads or stores register j of the fields registers that hold the rth register of each field.
func (s *splitter) groupAccess(v *ir.Value, t ir.Type, fields, r, j int, value ...*ir.Value) *ir.Value {
	width := s.target.VectorBytes
	op, typ := ir.OpLoadSegments, s.full(t.Kind)
	if value != nil {
		op, typ = ir.OpStoreSegments, ir.Type{}
	}
	made := ir.Value{Op: op, Type: typ, Imm: int64(fields * segment), Access: v.Access, Args: s.addressOf(v, value...)}
	made.Disp += int64(r*fields*width + j*segment)
	made.Data = []int64{int64(min(t.Bytes(), width) / segment)}
	return s.Make(made)
}

func (s *splitter) loadGroup(v *ir.Value) []registers {
	fields := make([]registers, v.Imm)
	for r := range s.count(v.Type.Lanes, v.Kind().Size()) {
		for f, x := range s.loadFields(v, r) {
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
	return s.separate(each(n, func(j int) *ir.Value { return s.groupAccess(v, v.Type, n, r, j) }))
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

func (s *splitter) storeGroup(v *ir.Value) {
	fields := v.Args[2:]
	for r := range s.vector(fields[0]) {
		values := apply(fields, func(field *ir.Value) *ir.Value { return s.vector(field)[r] })
		if s.wholeGroup(v, ir.Type{}, len(fields), r, values...) != nil {
			continue
		}
		mixed := s.interleave(values)
		// With two segments to a register, joining them in memory order halves the stores.
		width, n := s.target.VectorBytes, len(mixed)
		half := func(i int) *ir.Value { return s.part(mixed[i%n], i/n*segment) }
		for j, x := range mixed {
			if width == 2*segment && fields[0].Type.Bytes() >= width {
				s.storeRegister(v, r*n+j, s.op(ir.OpJoin, x.Kind(), 0, half(2*j), half(2*j+1)))
			} else {
				s.groupAccess(v, fields[0].Type, n, r, j, x)
			}
		}
	}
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
