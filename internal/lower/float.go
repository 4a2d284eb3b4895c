package lower

import (
	"math"

	"github.com/kerngen/kerngen/internal/ir"
)

func (b builder) expandFloat(op ir.Op, x, y *ir.Value) *ir.Value {
	ints := ir.Signed(x.Kind().Size())
	switch op {
	case ir.OpNeg:
		return b.as(ints, ir.OpXor, x, b.constant(ints, ints.Least()))
	case ir.OpAbs:
		return b.as(ints, ir.OpAnd, x, b.constant(ints, ints.Greatest()))
	case ir.OpLesser:
		return b.Op(ir.OpSelect, b.Op(ir.OpLt, x, y), x, y)
	case ir.OpGreater:
		return b.Op(ir.OpSelect, b.Op(ir.OpLt, y, x), x, y)
	case ir.OpMin, ir.OpMax:
		return b.expandExtreme(op, x, y)
	case ir.OpMathMin, ir.OpMathMax:
		inf := b.Float(x.Type, -x.Kind().Decode(ir.Identity(op, x.Kind())))
		infinite := b.Op(ir.OpOr, b.Op(ir.OpEq, x, inf), b.Op(ir.OpEq, y, inf))
		return b.Op(ir.OpSelect, infinite, inf, b.Op(op-ir.OpMathMin+ir.OpMin, x, y))
	}
	return nil
}

// expandExtreme builds Go's min and max, for which a NaN wins and -0 is under
// +0, from the choices that return their second argument on a NaN or a tie.
func (b builder) expandExtreme(op ir.Op, x, y *ir.Value) *ir.Value {
	k := x.Kind()
	choose, ints := ir.OpLesser, ir.Signed(k.Size())
	if op == ir.OpMax {
		choose = ir.OpGreater
	}
	if c := k.Decode(y.Imm); y.Op == ir.OpConst && !math.IsNaN(c) {
		switch {
		case c != 0 || math.Signbit(c) == (op == ir.OpMax):
			return b.Op(choose, y, x)
		case op == ir.OpMax:
			return b.Op(ir.OpAbs, b.Op(choose, y, x))
		}
	}
	first, second := b.Op(choose, x, y), b.Op(choose, y, x)
	// The two differ only for a NaN or for zeros. Their union is a NaN, or -0.
	either := b.as(ints, ir.OpOr, first, second)
	if op == ir.OpMin {
		return either
	}
	return b.Op(ir.OpSub, either, b.as(ints, ir.OpXor, first, second))
}

// twoProducts computes a*b + c*d in float32, and again in float64 for any lane that is then not finite.
func (b builder) twoProducts(args []registers) registers {
	sum := func(args []registers) registers {
		return each(len(args[0]), func(i int) *ir.Value {
			return b.Op(ir.OpAdd, b.Op(ir.OpMul, args[0][i], args[1][i]), b.Op(ir.OpMul, args[2][i], args[3][i]))
		})
	}
	quick := sum(args)
	all := quick[0]
	for _, x := range quick[1:] {
		all = b.Op(ir.OpAdd, all, x)
	}
	overflows := b.anyLane(b.Op(ir.OpNot, b.IsFinite(all)))
	b.Open(ir.OpIf, overflows, quick...).Body.Traits = ir.Traits{Aside: true, Note: "a product may have overflowed"}
	return b.Close(each(len(quick), func(i int) *ir.Value {
		var wide []registers
		for _, arg := range args {
			wide = append(wide, b.widen(arg[i:i+1], arg[i].Type.Lanes, ir.F64))
		}
		return b.Op(ir.OpSelect, b.IsFinite(quick[i]), quick[i], b.narrowFloats(sum(wide), ir.F32)[0])
	})...)
}

// rounder is a float64 whose last bit has weight one, with room on both sides.
const rounder = 0x1.8p52

// smallIntToFloat converts integers under 2^51 in size.
func (b builder) smallIntToFloat(x *ir.Value) *ir.Value {
	bias := b.Float(b.full(ir.F64), rounder)
	return b.Op(ir.OpSub, b.as(ir.I64, ir.OpAdd, bias, x), bias)
}

// truncateWide converts float64 to int64. One sum leaves the upper half of the integer in its low bits, and
// another the rest. The first also takes away the bits of rounder, which the second has above those.
func (b builder) truncateWide(x *ir.Value) *ir.Value {
	offset := -float64(math.Float64bits(rounder))
	whole, bias := b.Op(ir.OpTrunc, x), rounder*0x1p32+offset
	upper := b.Op(ir.OpAdd, whole, b.Float(x.Type, bias))
	lower := b.Op(ir.OpSub, whole, b.Op(ir.OpSub, upper, b.Float(x.Type, bias+rounder)))
	return b.Op(ir.OpAdd, b.OpImm(ir.OpShl, b.Bitcast(ir.I64, upper), 32), b.Bitcast(ir.I64, lower))
}

// roundToOdd clears the bits of a large integer that float64 would round away,
// and leaves a trace of them, so that it is rounded only once on the way to float32.
func (b builder) roundToOdd(x *ir.Value) *ir.Value {
	const lost = 1<<11 - 1
	odd := b.OpImm(ir.OpAnd, b.Op(ir.OpOr, x, b.OpImm(ir.OpAdd, b.OpImm(ir.OpAnd, x, lost), lost)), ^lost)
	size := x
	if x.Kind().IsSigned() {
		size = b.OpImm(ir.OpAdd, x, 1<<52)
	}
	return b.Op(ir.OpSelect, b.OpImm(ir.OpEq, b.shift(ir.U64, ir.OpShr, size, 53), 0), x, odd)
}

func (b builder) expandConversion(to ir.Kind, x *ir.Value) *ir.Value {
	float := func(c float64) *ir.Value { return b.Float(b.full(to), c) }
	switch from := x.Kind(); {
	case from == ir.F64 && to == ir.I64:
		return b.truncateWide(x)
	case from == ir.U32:
		// Each half converts exactly, so the sum is the only rounding.
		half := func(v *ir.Value) *ir.Value { return b.op(ir.OpConvert, to, 0, b.Bitcast(ir.I32, v)) }
		return b.Op(ir.OpFMA, half(b.OpImm(ir.OpShr, x, 16)), float(1<<16), half(b.OpImm(ir.OpAnd, x, 1<<16-1)))
	case to == ir.F64:
		// Each half becomes the low bits of a float of the right weight.
		bias, high := 0x1p84+0x1p52, b.shift(ir.U64, ir.OpShr, x, 32)
		if from.IsSigned() {
			bias, high = bias+0x1p63, b.OpImm(ir.OpXor, high, 1<<31)
		}
		upper := b.as(from, ir.OpOr, float(0x1p84), high)
		lower := b.as(from, ir.OpOr, float(0x1p52), b.OpImm(ir.OpAnd, x, 1<<32-1))
		return b.Op(ir.OpAdd, b.Op(ir.OpSub, upper, float(bias)), lower)
	}
	return nil
}
