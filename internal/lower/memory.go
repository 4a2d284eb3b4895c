package lower

import (
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// place is an address, with what is known of it.
type place struct {
	ir.Access
	base, offset *ir.Value
}

// placeOf returns the address of an access, disp bytes further on.
func (s *splitter) placeOf(v *ir.Value, disp int) place {
	at := place{v.Access, s.integer(v.Args[0]), s.integer(v.Args[1])}
	at.Disp += int64(disp)
	return at
}

func (b builder) accessAt(at place, op ir.Op, t ir.Type, imm int64, rest ...*ir.Value) *ir.Value {
	args := append(registers{at.base, at.offset}, rest...)
	return b.Make(ir.Value{Op: op, Type: t, Imm: imm, Access: at.Access, Args: args})
}

// access makes an operation on the memory of v, disp bytes further on.
func (s *splitter) access(op ir.Op, t ir.Type, v *ir.Value, disp int, imm int64, rest ...*ir.Value) *ir.Value {
	return s.accessAt(s.placeOf(v, disp), op, t, imm, rest...)
}

// at makes a load or, given a value, a store, of a type at base + offset + disp.
func (b builder) at(t ir.Type, base, offset *ir.Value, disp int, value ...*ir.Value) *ir.Value {
	v := ir.Value{Op: ir.OpLoad, Type: t, Imm: int64(t.Bytes()), Access: ir.Access{Disp: int64(disp)}}
	v.Args = append(registers{base, offset, b.True()}, value...)
	if offset.Op == ir.OpConst && ir.Magnitude(offset.Imm) <= ir.MaxDisp {
		v.Args[1], v.Disp = b.Int(0), v.Disp+offset.Imm
	}
	if value != nil {
		v.Op, v.Type = ir.OpStore, ir.Type{}
	}
	return b.Make(v)
}

// spill stores registers in the frame, so that their lanes can be read one by one.
func (b builder) spill(all registers) *ir.Value {
	width := b.target.VectorBytes
	space := b.Scratch(len(all)*width, true)
	for i, x := range all {
		b.at(x.Type, space, b.Int(0), i*width, x)
	}
	return space
}

func (s *splitter) load(v *ir.Value) registers {
	switch {
	case v.Op == ir.OpGather:
		return s.gather(v)
	case v.Op == ir.OpExpandLoad:
		return s.expandLoad(v)
	case v.Type.Lanes > 0 && v.Args[2].Is(1):
		return s.whole(s.runOf(v))
	case v.Type.Lanes > 0:
		return s.masked(s.runOf(v))
	}
	at := s.placeOf(v, 0)
	if !v.Args[2].Is(1) {
		// Where the address is not safe, any other will do.
		address := s.address(at.base, at.offset, v.Disp)
		address = s.Op(ir.OpSelect, s.integer(v.Args[2]), address, s.Convert(ir.I64, s.Scratch(8, false)))
		at.base, at.offset, at.Disp = address, s.Int(0), 0
	}
	if v.Kind().IsFloat() {
		return registers{s.accessAt(at, ir.OpLoadSplat, s.full(v.Kind()), 0)}
	}
	return registers{s.accessAt(at, ir.OpLoad, v.Type, 0, s.True())}
}

// mayLoadAgain reports whether v is a plain load that no store has followed.
func (s *splitter) mayLoadAgain(v *ir.Value) bool {
	return (v.Op == ir.OpLoadGroup || v.Op == ir.OpLoad && v.Args[2].Is(1)) && v.ID > s.stored && v.Block == s.source
}

// loadWide converts while loading, if it can.
func (s *splitter) loadWide(v *ir.Value, to ir.Kind) registers {
	from := v.Kind()
	fillsRegisters := to.Size() > from.Size() && v.Type.Lanes*to.Size() >= s.target.VectorBytes
	if !s.mayLoadAgain(v) || !fillsRegisters || !s.target.Has(ir.OpLoadWide, to, from) {
		return nil
	}
	return each(s.count(v.Type.Lanes, to.Size()), func(i int) *ir.Value {
		return s.access(ir.OpLoadWide, s.full(to), v, i*s.full(to).Lanes*from.Size(), int64(from))
	})
}

func (s *splitter) store(v *ir.Value) {
	if v.Op == ir.OpPrefetch {
		if s.target.Supports(v) {
			s.access(v.Op, v.Type, v, 0, 0)
		}
		return
	}
	value := v.Args[len(v.Args)-1]
	switch {
	case v.Op == ir.OpStoreGroup:
		s.storeGroup(v)
	case v.Op == ir.OpStoreColumns:
		s.storeColumns(v)
	case v.Op == ir.OpScatter:
		s.scatter(v)
	case v.Op == ir.OpCompressStore:
		s.compress(v)
	case value.Type.Lanes == 0:
		s.when(s.integer(v.Args[2]), func() {
			s.access(ir.OpStore, ir.Type{}, v, 0, int64(value.Kind().Size()), s.True(), s.carried(value, 0)[0])
		})
	case v.Args[2].Is(1):
		s.whole(s.runOf(v))
	default:
		s.storeSome(v)
	}
}

// when emits an If that yields nothing.
func (b builder) when(cond *ir.Value, then func()) {
	b.If(cond, nil, func() registers { then(); return nil })
}

// address returns base + offset + disp as an integer.
func (b builder) address(base, offset *ir.Value, disp int64) *ir.Value {
	base, offset = machine.SplitAddress(b.Builder, base, offset)
	return b.OpImm(ir.OpAdd, b.Op(ir.OpAdd, b.Convert(ir.I64, base), offset), disp)
}

// storeLanes stores the lanes whose bits are set, one at a time and in order.
// offset gives the place of a lane, which is the nth to be stored.
func (s *splitter) storeLanes(v, bits *ir.Value, offset func(lane, nth *ir.Value) *ir.Value) {
	value := v.Args[len(v.Args)-1]
	k := ir.Scalar(ir.Unsigned(value.Kind().Size()))
	spilled := s.spill(s.vector(value))
	base := s.address(s.integer(v.Args[0]), s.integer(v.Args[1]), 0)
	one := func(lane, nth *ir.Value) {
		s.at(k, base, offset(lane, nth), int(v.Disp), s.at(k, spilled, s.times(lane, k.Bytes()), 0))
	}
	if v.Args[2].Is(1) {
		for lane := range int64(value.Type.Lanes) {
			one(s.Int(lane), s.Int(lane))
		}
		return
	}
	loop := s.Open(ir.OpLoop, s.Op(ir.OpPopCount, bits), s.Int(0), bits)
	loop.Body.Trips, loop.Body.Note = float64(value.Type.Lanes)/2, "store lane by lane"
	left := loop.Body.Params[1]
	one(s.Op(ir.OpTrailingZeros, left), loop.Counter())
	s.Close(s.OpImm(ir.OpAdd, loop.Counter(), 1), s.Op(ir.OpAnd, left, s.OpImm(ir.OpSub, left, 1)))
}

func (s *splitter) compress(v *ir.Value) {
	value := v.Args[3]
	k, size := value.Kind(), value.Kind().Size()
	if !s.target.Has(ir.OpCompress, k, k, ir.Mask(size)) || !s.canMask(size) && v.Imm != ir.MayOverrun {
		s.storeLanes(v, s.maskBits(v.Args[2]), func(_, nth *ir.Value) *ir.Value { return s.times(nth, size) })
		return
	}
	all := s.runOf(v)
	part := all
	part.lanes.Lanes = min(all.lanes.Lanes, s.full(k).Lanes)
	for i, x := range all.values {
		count := s.Op(ir.OpPopCount, s.bitsOf(all.masks[i]))
		if part.values = (registers{s.op(ir.OpCompress, k, 0, x, all.masks[i])}); v.Imm != ir.MayOverrun {
			part.masks = registers{s.firstLanes(size, count)}
			s.masked(part)
		} else {
			s.whole(part)
		}
		part.offset = s.Op(ir.OpAdd, part.offset, s.times(count, size))
	}
}

// expandLoad loads each register from where the lanes before it have got to.
func (s *splitter) expandLoad(v *ir.Value) registers {
	k, masks := v.Kind(), s.validMask(v.Args[2], v.Kind().Size())
	part := run{place: s.placeOf(v, 0), lanes: v.Type}
	part.lanes.Lanes = min(v.Type.Lanes, s.full(k).Lanes)
	return apply(masks, func(mask *ir.Value) *ir.Value {
		loaded := s.whole(part)[0]
		part.offset = s.Op(ir.OpAdd, part.offset, s.times(s.Op(ir.OpPopCount, s.bitsOf(mask)), k.Size()))
		return s.op(ir.OpExpand, k, 0, loaded, mask)
	})
}
