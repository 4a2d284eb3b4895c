package lower

import (
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// crossLane splits an operation that moves values between lanes.
func (s *splitter) crossLane(v *ir.Value) registers {
	x := v.Args[0]
	switch v.Op {
	case ir.OpSplat:
		return slices.Repeat(registers{s.splat(x)}, s.count(v.Type.Lanes, v.Kind().Size()))
	case ir.OpAny:
		all := s.validMask(x, s.maskSize(x))
		if every(all, isCostlyNot) {
			opposites := apply(all, func(m *ir.Value) *ir.Value { return m.Args[0] })
			all = registers{s.Op(ir.OpNot, s.byHalves(ir.OpAnd, opposites))}
		}
		return registers{s.anyLane(s.byHalves(ir.OpOr, all))}
	case ir.OpShuffle:
		source := func(i int) int { return int(v.Data[i]) }
		return apply(s.vector(x), func(r *ir.Value) *ir.Value { return s.shuffle(r, 1, source) })
	case ir.OpMaskBits:
		return registers{s.maskBits(x)}
	case ir.OpSumInto, ir.OpDotInto:
		return s.accumulate(v)
	case ir.OpInterleave:
		return s.interleaved(v)
	case ir.OpReduce:
		return s.reduce(v)
	}
	if x.Kind() != ir.Bool {
		return s.permute(v, s.vector)
	}
	size := s.maskSize(x)
	asInts := func(arg *ir.Value) registers { return s.casts(ir.Signed(size), s.mask(arg, size)) }
	return s.casts(ir.Mask(size), s.permute(v, asInts))
}

// splat returns a register with a scalar in every lane, straight from memory if it can.
func (s *splitter) splat(x *ir.Value) *ir.Value {
	switch {
	case x.Op == ir.OpLoad && x.ReadOnly && x.Args[2].Is(1) && x.Kind().IsInt():
		return s.access(ir.OpLoadSplat, s.full(x.Kind()), x, 0, 0)
	case x.Op == ir.OpExtract:
		all, per := s.vector(x.Args[0]), s.full(x.Kind()).Lanes
		return s.op(ir.OpSplat, x.Kind(), x.Imm%int64(per), all[int(x.Imm)/per])
	}
	return s.everywhere(s.vector(x)[0])
}

func (s *splitter) permute(v *ir.Value, of func(*ir.Value) registers) registers {
	all, width := of(v.Args[0]), s.target.VectorBytes
	size := all[0].Kind().Size()
	bytes, by := v.Args[0].Type.Lanes*size, int(v.Imm)*size
	switch v.Op {
	case ir.OpExtract:
		return registers{s.part(all[by/width], by%width)}
	case ir.OpScan:
		return s.scan(ir.Op(v.Imm), all, bytes)
	case ir.OpReverse:
		return each(len(all), func(i int) *ir.Value {
			reversed := s.op(ir.OpReverse, all[0].Kind(), 0, all[len(all)-1-i])
			return s.slide(reversed, reversed, max(width-bytes, 0))
		})
	case ir.OpRepeatLast:
		return s.repeatLast(all, min(bytes, width), by)
	case ir.OpSlide:
		if bytes < width {
			return registers{s.slide(s.slide(all[0], all[0], bytes), of(v.Args[1])[0], width-bytes+by)}
		}
		both := slices.Concat(all, of(v.Args[1]))
		return each(len(all), func(i int) *ir.Value { return s.slide(both[i+by/width], both[i+by/width+1], by%width) })
	}
	panic(fmt.Sprintf("cannot split %s", v.Op))
}

// repeatLast fills some registers with the bytes of the last that lie in the period before an end.
func (b builder) repeatLast(all registers, end, period int) registers {
	x, width := all[len(all)-1], b.target.VectorBytes
	k, source := x.Kind(), func(r, i int) int { return end - period + (r*width+i)%period }
	if size := k.Size(); b.target.Has(ir.OpPermute, k, k, k) {
		return each(len(all), func(r int) *ir.Value {
			return b.pick(registers{x}, func(lane int) int { return source(r, lane*size) / size })
		})
	}
	switch last := max(end-segment, 0); width / segment {
	case 2:
		x = b.op(ir.OpJoin, k, 0, b.part(x, last), b.part(x, last))
	case 4:
		x = b.pick(registers{b.Bitcast(ir.I64, x)}, func(lane int) int { return last/8 + lane%2 })
	}
	return each(len(all), func(r int) *ir.Value {
		index := b.Vector(b.full(ir.I8), func(i int64) int64 { return int64(source(r, int(i)) % segment) })
		return b.Bitcast(k, b.Op(ir.OpLookup, b.Bitcast(ir.I8, x), index))
	})
}

// slide returns the register that starts some bytes into x and goes on into y.
func (b builder) slide(x, y *ir.Value, bytes int) *ir.Value {
	return b.op(ir.OpSlide, x.Kind(), int64(bytes), x, y)
}

func (b builder) byHalves(op ir.Op, all registers) *ir.Value {
	for len(all) > 1 {
		all = each(len(all)/2, func(i int) *ir.Value { return b.Op(op, all[i], all[i+len(all)/2]) })
	}
	return all[0]
}

// validMask returns a mask in which the lanes past the vector's own are false.
func (s *splitter) validMask(v *ir.Value, size int) registers {
	all := s.mask(v, size)
	if v.Type.Lanes*size >= s.target.VectorBytes {
		return all
	}
	return registers{s.Op(ir.OpAnd, all[0], s.firstLanes(size, s.Int(int64(v.Type.Lanes))))}
}

// firstLanes returns the mask of the lanes under n.
func (b builder) firstLanes(size int, n *ir.Value) *ir.Value {
	if n.Op == ir.OpConst {
		return b.fixedMask(size, func(lane int) bool { return int64(lane) < n.Imm })
	}
	return b.op(ir.OpFirstLanes, ir.Mask(size), 0, n)
}

func (s *splitter) maskBits(v *ir.Value) *ir.Value {
	if v.Op == ir.OpConst {
		return s.Int(-v.Imm & (1<<v.Type.Lanes - 1))
	}
	all := s.mask(v, s.maskSize(v))
	if v.Type.Lanes < all[0].Type.Lanes {
		return s.OpImm(ir.OpAnd, s.bitsOf(all...), 1<<v.Type.Lanes-1)
	}
	return s.bitsOf(all...)
}
