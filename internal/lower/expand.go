package lower

import (
	"fmt"
	"math/bits"

	"github.com/kerngen/kerngen/internal/ir"
)

// expand computes v, whose arguments are registers, from simpler operations.
func (b builder) expand(v *ir.Value) *ir.Value {
	x := v.Args[0]
	var made *ir.Value
	switch {
	case v.Op == ir.OpConvert:
		made = b.expandConversion(v.Kind(), x)
	case !v.Op.Lanewise():
		made = b.expandMove(v)
	case x.Kind().IsFloat():
		made = b.expandFloat(v.Op, x, v.Args[len(v.Args)-1])
	default:
		made = b.expandInt(v.Op, x, v.Args[len(v.Args)-1])
	}
	if made == nil {
		panic(fmt.Sprintf("no expansion of %s %s from %s", v.Type, v.Op, x.Type))
	}
	return made
}

// as does an operation on the bits of its arguments read as kind k.
func (b builder) as(k ir.Kind, op ir.Op, args ...*ir.Value) *ir.Value {
	return b.Bitcast(args[0].Kind(), b.Op(op, apply(args, func(x *ir.Value) *ir.Value { return b.Bitcast(k, x) })...))
}

// shift shifts the bits of x, read as kind k, by a constant.
func (b builder) shift(k ir.Kind, op ir.Op, x *ir.Value, by int64) *ir.Value {
	return b.as(k, op, x, b.constant(k, by))
}

// halves returns the even and the odd lanes of x, extended to twice their width.
func (b builder) halves(x *ir.Value) (even, odd *ir.Value) {
	k := x.Kind()
	wide := k.Resized(2 * k.Size())
	if x.Op == ir.OpConst {
		t := ir.Type{Kind: wide, Lanes: x.Type.Lanes / 2}
		return b.Const(t, x.Imm), b.Const(t, x.Imm)
	}
	x = b.Bitcast(wide, x)
	if even = b.OpImm(ir.OpAnd, x, k.Greatest()); k.IsSigned() {
		even = b.OpImm(ir.OpShr, b.OpImm(ir.OpShl, x, k.Bits()), k.Bits())
	}
	return even, b.OpImm(ir.OpShr, x, k.Bits())
}

// inHalves does an operation in lanes of twice the width, and keeps the lower
// or the upper half of each result.
func (b builder) inHalves(op ir.Op, x, y *ir.Value, upper bool) *ir.Value {
	k := x.Kind()
	wide := ir.Unsigned(2 * k.Size())
	xEven, xOdd := b.halves(x)
	yEven, yOdd := b.halves(y)
	even, odd := b.Bitcast(wide, b.Op(op, xEven, yEven)), b.Bitcast(wide, b.Op(op, xOdd, yOdd))
	low := ir.Unsigned(k.Size()).Greatest()
	if upper {
		return b.Bitcast(k, b.Op(ir.OpOr, b.OpImm(ir.OpShr, even, k.Bits()), b.OpImm(ir.OpAnd, odd, ^low)))
	}
	return b.Bitcast(k, b.Op(ir.OpOr, b.OpImm(ir.OpAnd, even, low), b.OpImm(ir.OpShl, odd, k.Bits())))
}

func (b builder) expandInt(op ir.Op, x, y *ir.Value) *ir.Value {
	k := x.Kind()
	signed, unsigned := ir.Signed(k.Size()), ir.Unsigned(k.Size())
	switch op {
	case ir.OpLt:
		flip := func(v *ir.Value) *ir.Value { return b.OpImm(ir.OpXor, b.Bitcast(signed, v), signed.Least()) }
		return b.Op(ir.OpLt, flip(x), flip(y))
	case ir.OpMin:
		return b.Op(ir.OpSelect, b.Op(ir.OpLt, x, y), x, y)
	case ir.OpMax:
		return b.Op(ir.OpSelect, b.Op(ir.OpLt, x, y), y, x)
	case ir.OpAbs:
		return b.Op(ir.OpSelect, b.OpImm(ir.OpLt, x, 0), b.Op(ir.OpNeg, x), x)
	case ir.OpAbsDiff:
		return b.Op(ir.OpSub, b.Op(ir.OpMax, x, y), b.Op(ir.OpMin, x, y))
	case ir.OpMul, ir.OpMulHigh:
		return b.expandProduct(op, x, y)
	case ir.OpShl, ir.OpShr:
		switch {
		case op == ir.OpShr && k.IsSigned() && y.Is(k.Bits()-1):
			return b.Bitcast(k, b.OpImm(ir.OpLt, x, 0))
		case op == ir.OpShr && k.IsSigned() && y.Op == ir.OpConst:
			// The sign is extended from where it has landed.
			sign := int64(1) << (k.Bits() - 1 - y.Imm)
			return b.OpImm(ir.OpSub, b.OpImm(ir.OpXor, b.as(unsigned, op, x, y), sign), sign)
		case op == ir.OpShr && k.IsSigned() && k.Size() == 8:
			sign := b.Bitcast(k, b.OpImm(ir.OpLt, x, 0))
			return b.Op(ir.OpXor, b.as(unsigned, op, b.Op(ir.OpXor, x, sign), y), sign)
		case y.Op == ir.OpConst:
			// Bytes shift in pairs, and lose what has crossed between them.
			kept := int64(0xff) >> y.Imm
			if op == ir.OpShl {
				kept = 0xff << y.Imm
			}
			return b.OpImm(ir.OpAnd, b.shift(ir.U16, op, x, y.Imm), kept)
		}
		return b.inHalves(op, x, y, false)
	case ir.OpByteSwap:
		return b.shuffle(x, 1, func(i int) int { return i ^ (k.Size() - 1) })
	case ir.OpPopCount:
		if k.Size() > 1 {
			return b.Bitcast(k, b.op(ir.OpSumLanes, unsigned, 0, b.Op(op, b.Bitcast(ir.U8, x))))
		}
		table := b.Vector(x.Type, func(i int64) int64 { return int64(bits.OnesCount64(uint64(i % segment))) })
		low, high := b.OpImm(ir.OpAnd, x, 15), b.shift(ir.U8, ir.OpShr, x, 4)
		return b.Op(ir.OpAdd, b.op(ir.OpLookup, k, 0, table, low), b.op(ir.OpLookup, k, 0, table, high))
	case ir.OpLeadingZeros:
		return b.Bitcast(k, b.leadingZeros(b.Bitcast(unsigned, x)))
	case ir.OpTrailingZeros:
		return b.Op(ir.OpPopCount, b.Op(ir.OpAndNot, b.OpImm(ir.OpSub, x, 1), x))
	}
	return nil
}

// leadingZeros counts in unsigned lanes: bytes by tables, 32 bits by the exponent of
// a float, and the others from their halves.
func (b builder) leadingZeros(x *ir.Value) *ir.Value {
	k := x.Kind()
	switch k {
	case ir.U8:
		by := func(nibble *ir.Value, shift int) *ir.Value {
			count := func(i int64) int64 { return int64(bits.LeadingZeros8(uint8(i%segment) << shift)) }
			return b.op(ir.OpLookup, k, 0, b.Vector(x.Type, count), nibble)
		}
		return b.Op(ir.OpMin, by(b.OpImm(ir.OpShr, x, 4), 4), by(b.OpImm(ir.OpAnd, x, 15), 0))
	case ir.U32:
		// Without the bit eight under the first, nothing rounds up. A sign makes the difference saturate.
		float := b.op(ir.OpConvert, ir.F32, 0, b.Bitcast(ir.I32, b.Op(ir.OpAndNot, x, b.OpImm(ir.OpShr, x, 8))))
		top, exponent := b.constant(k, 127+31), b.OpImm(ir.OpShr, b.Bitcast(k, float), 23)
		return b.OpImm(ir.OpMin, b.as(ir.U16, ir.OpSubSat, top, exponent), 32)
	}
	half := k.Resized(k.Size() / 2)
	low, high := b.halves(b.Op(ir.OpLeadingZeros, b.Bitcast(half, x)))
	return b.Op(ir.OpAdd, high, b.Op(ir.OpSelect, b.OpImm(ir.OpEq, high, half.Bits()), low, b.constant(k, 0)))
}

// expandProduct builds products from those of half the width.
func (b builder) expandProduct(op ir.Op, x, y *ir.Value) *ir.Value {
	k := x.Kind()
	if k.Size() == 1 && op == ir.OpMul {
		// The low byte of a product needs only the low bytes of its factors.
		pairs := b.Bitcast(ir.U16, x)
		_, odd := b.halves(b.Bitcast(ir.U8, y))
		even := b.OpImm(ir.OpAnd, b.as(ir.U16, op, pairs, y), 0xff)
		return b.Bitcast(k, b.Op(ir.OpOr, even, b.Op(op, b.OpImm(ir.OpAnd, pairs, 0xff00), odd)))
	}
	if k.Size() < 4 {
		return b.inHalves(ir.OpMul, x, y, op == ir.OpMulHigh)
	}
	if k.IsSigned() && op == ir.OpMulHigh {
		return nil // the products below are unsigned
	}
	if k.Size() == 4 {
		return b.inHalves(ir.OpMulLow, x, y, op == ir.OpMulHigh)
	}
	x, y = b.Bitcast(ir.U64, x), b.Bitcast(ir.U64, y)
	add := func(p, q *ir.Value) *ir.Value { return b.Op(ir.OpAdd, p, q) }
	high := func(v *ir.Value) *ir.Value { return b.OpImm(ir.OpShr, v, 32) }
	times := func(p, q *ir.Value) *ir.Value {
		if q.Is(0) {
			return q
		}
		return b.Op(ir.OpMulLow, p, q)
	}
	if op == ir.OpMul {
		return b.Bitcast(k, add(times(x, y), b.OpImm(ir.OpShl, add(times(high(x), y), times(x, high(y))), 32)))
	}
	middle := add(times(high(x), y), high(times(x, y)))
	other := add(times(x, high(y)), b.OpImm(ir.OpAnd, middle, 1<<32-1))
	return b.Bitcast(k, add(add(times(high(x), high(y)), high(middle)), high(other)))
}

// expandMove expands an operation that is not lanewise.
func (b builder) expandMove(v *ir.Value) *ir.Value {
	x, k := v.Args[0], v.Kind()
	switch v.Op {
	case ir.OpFirstLanes:
		k = ir.Signed(k.Size())
		lanes := b.Vector(b.full(k), func(lane int64) int64 { return lane })
		return b.Op(ir.OpLt, lanes, b.op(ir.OpSplat, k, 0, b.Convert(k, x)))
	case ir.OpBlend:
		taken := b.fixedMask(k.Size(), func(lane int) bool { return v.Data[lane%len(v.Data)] != 0 })
		return b.Op(ir.OpSelect, taken, v.Args[1], x)
	case ir.OpSumInto:
		// Any lanes will do, so take the widest sums that are one instruction.
		terms := v.Args[1]
		if b.target.Has(ir.OpSumLanes, ir.U64, terms.Kind()) {
			return b.Op(ir.OpAdd, x, b.Bitcast(k, b.op(ir.OpSumLanes, ir.U64, 0, terms)))
		}
		return b.Op(ir.OpAdd, x, b.op(ir.OpSumLanes, k, 0, terms))
	case ir.OpSumLanes:
		if twice := x.Kind().Resized(2 * x.Kind().Size()); twice.Size() < k.Size() {
			// Sums of bytes fit a signed kind, which has more instructions.
			if twice == ir.U16 {
				twice = ir.I16
			}
			return b.op(ir.OpSumLanes, k, 0, b.op(ir.OpSumLanes, twice, 0, x))
		}
	}
	return nil
}
