package lower

import "github.com/kerngen/kerngen/internal/ir"

// A mask does not keep an access off a page. AMD leaves a fault in an unselected lane of
// VPMASKMOV to the implementation, and where the fault is suppressed that takes hundreds
// of cycles. So a masked access is made only if it lies in its array, or else lies in one
// page and selects a lane. Any other is redirected to a buffer in the frame, and its
// lanes are copied.

// pageSize is the smallest of any target.
const pageSize = 4096

// run is a contiguous access, in registers.
type run struct {
	place
	lanes  ir.Type
	masks  registers // nil if it has none
	values registers // nil for a load
}

func (s *splitter) runOf(v *ir.Value) run {
	r := run{place: s.placeOf(v, 0), lanes: v.Type}
	if v.Writes() {
		r.lanes, r.values = v.Args[3].Type, s.vector(v.Args[3])
	}
	if !v.Args[2].Is(1) || v.Op == ir.OpCompressStore {
		r.masks = s.validMask(v.Args[2], r.lanes.Kind.Size())
	}
	return r
}

func (b builder) canMask(size int) bool {
	return b.target.MaskedSize > 0 && size >= b.target.MaskedSize
}

// whole makes an access to every lane, and returns what it loads.
func (s *splitter) whole(r run) registers {
	r.masks = nil
	return s.move(r)
}

// move makes the access to each register.
func (s *splitter) move(r run) registers {
	width := s.target.VectorBytes
	return each(s.count(r.lanes.Lanes, r.lanes.Kind.Size()), func(i int) *ir.Value {
		v := ir.Value{Op: ir.OpLoad, Type: s.full(r.lanes.Kind), Args: registers{r.base, r.offset, s.True()}}
		v.Access = r.Access
		v.Imm, v.Disp = int64(min(r.lanes.Bytes(), width)), v.Disp+int64(i*width)
		if r.masks != nil {
			v.Args[2] = r.masks[i]
		}
		if r.values != nil {
			v.Op, v.Type, v.Args = ir.OpStore, ir.Type{}, append(v.Args, r.values[i])
		}
		return s.Make(v)
	})
}

// masked makes an access to the lanes that its masks select, and returns what it loads.
func (s *splitter) masked(r run) registers {
	span := max(r.lanes.Bytes(), segment) // no masked instruction covers less
	if r.Cover == ir.Inside && span == r.lanes.Bytes() {
		return s.move(r)
	}
	address := s.address(r.base, r.offset, r.Disp)
	unsafe := s.Op(ir.OpLt, s.Int(int64(pageSize-span)), s.OpImm(ir.OpAnd, address, pageSize-1))
	if r.Cover != ir.Touching {
		unsafe = s.Op(ir.OpOr, unsafe, s.OpImm(ir.OpEq, s.bitsOf(r.masks...), 0))
	}
	if s.buffers[span] == nil {
		s.buffers[span] = s.Scratch(span, false)
	}
	redirected := r
	redirected.place = place{base: s.buffers[span], offset: s.Int(0)}

	s.Open(ir.OpIf, unsafe, address).Body.Traits = ir.Traits{Aside: true, Note: "a masked lane may lie in another page"}
	from, to := address, redirected.base
	if r.values != nil {
		s.whole(redirected)
		from, to = to, from
	}
	args := registers{to, s.Int(0), s.bitsOf(r.masks...), from}
	s.Make(ir.Value{Op: ir.OpCopyLanes, Imm: int64(r.lanes.Kind.Size()), Args: args})
	redirected.base = s.Close(s.Convert(ir.I64, redirected.base))[0]
	return s.move(redirected)
}

// storeSome makes a masked store. Unless masks cost nothing, it stores a
// vector whole where every lane stores, and skips it where none does.
func (s *splitter) storeSome(v *ir.Value) {
	r := s.runOf(v)
	size := r.lanes.Kind.Size()
	if s.target.MaskedSize == 1 || s.canMask(size) && r.Cover != ir.Inside {
		s.masked(r)
		return
	}
	bits := s.maskBits(v.Args[2])
	full := s.OpImm(ir.OpEq, bits, 1<<r.lanes.Lanes-1)
	s.sometimes(full, func() { s.whole(r) })
	if !s.canMask(size) {
		offset := func(lane, _ *ir.Value) *ir.Value { return s.times(lane, size) }
		s.storeLanes(v, s.Op(ir.OpSelect, full, s.Int(0), bits), offset)
		return
	}
	some := s.Op(ir.OpInRange, s.OpImm(ir.OpSub, bits, 1), s.Int(1<<r.lanes.Lanes-2))
	s.sometimes(some, func() { s.masked(r) })
}

// sometimes is when for one of two cases that exclude each other, so that the cost model counts half of it.
func (b builder) sometimes(cond *ir.Value, then func()) {
	outer := b.Block()
	b.when(cond, func() {
		if b.Block() != outer {
			b.Block().Trips = 0.5
		}
		then()
	})
}
