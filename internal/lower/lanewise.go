package lower

import (
	"math/bits"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

func (s *splitter) lanewise(v *ir.Value) registers {
	last := v.Args[len(v.Args)-1]
	// Logic on comparisons of floats stays where their masks are.
	inVector := func(arg *ir.Value) bool { return s.vectors[arg] != nil }
	onMasks := v.Kind() == ir.Bool && last.Kind() == ir.Bool && every(v.Args, inVector)
	if v.Type.Lanes == 0 && machine.InIntegerRegister(v) && !onMasks {
		like := *v
		like.Args = apply(v.Args, s.integer)
		return registers{s.Make(like)}
	}
	if k := v.Kind(); v.Type.Lanes == 0 && v.Op == ir.OpMulHigh && k.Size() < 8 {
		wide := apply(v.Args, func(arg *ir.Value) *ir.Value { return s.Convert(k.Resized(8), s.integer(arg)) })
		return registers{s.Convert(k, s.OpImm(ir.OpShr, s.Op(ir.OpMul, wide...), k.Bits()))}
	}
	if v.Op == ir.OpConvert {
		return s.convert(last, v.Kind())
	}
	size := last.Kind().Size()
	if last.Kind() == ir.Bool {
		size = s.maskSize(v)
	}
	args := make([]registers, len(v.Args))
	for i, arg := range v.Args {
		if arg.Kind() == ir.Bool {
			args[i] = s.mask(arg, size)
		} else {
			args[i] = s.vector(arg)
		}
	}
	if v.Op == ir.OpTwoProducts {
		return s.twoProducts(args)
	}
	return each(len(args[0]), func(i int) *ir.Value {
		return s.onRegisters(v, each(len(args), func(j int) *ir.Value { return args[j][i] }))
	})
}

// onRegisters does a lanewise operation on one register of each argument.
func (s *splitter) onRegisters(v *ir.Value, args registers) *ir.Value {
	x, y := args[0], args[len(args)-1]
	both := func(k ir.Kind) bool { return s.ranges.Of(v.Args[0]).Fits(k) && s.ranges.Of(v.Args[1]).Fits(k) }
	switch k := x.Kind(); {
	case v.Op == ir.OpBitcast:
		return s.Bitcast(v.Kind(), x)
	case v.Op == ir.OpMulAdd:
		return s.Op(ir.OpFMA, args...)
	case v.Op == ir.OpInRange:
		return s.Op(ir.OpLt, s.Bitcast(ir.U64, x), s.Bitcast(ir.U64, y))
	case (v.Op == ir.OpAnd || v.Op == ir.OpOr) && isCostlyNot(x) && isCostlyNot(y):
		return s.Op(ir.OpNot, s.Op(ir.OpAnd+ir.OpOr-v.Op, x.Args[0], y.Args[0]))
	case v.Op == ir.OpOr && k.IsMask() && isCostlyNot(x):
		return s.Op(ir.OpNot, s.Op(ir.OpAndNot, x.Args[0], y))
	case v.Op == ir.OpOr && k.IsMask() && isCostlyNot(y):
		return s.Op(ir.OpNot, s.Op(ir.OpAndNot, y.Args[0], x))
	case v.Op == ir.OpAnd && y.Op == ir.OpNot:
		return s.Op(ir.OpAndNot, x, y.Args[0])
	case v.Op == ir.OpAnd && x.Op == ir.OpNot:
		return s.Op(ir.OpAndNot, y, x.Args[0])
	case v.Op == ir.OpMul && k.IsInt() && y.Op == ir.OpConst && y.Imm > 0 && y.Imm&(y.Imm-1) == 0:
		return s.OpImm(ir.OpShl, x, int64(bits.TrailingZeros64(uint64(y.Imm))))
	case v.Op == ir.OpMul && k.Size() == 1 && y.Op == ir.OpConst && !s.target.Has(v.Op, k, k, k):
		// Bytes are multiplied in pairs, if no product carries into the next.
		if both(ir.U8) && s.ranges.Of(v.Args[0]).Hi*y.Imm < 1<<8 {
			return s.as(ir.U16, v.Op, x, s.constant(ir.U16, y.Imm))
		}
	case v.Op == ir.OpMul && k.IsInt() && k.Size() == 8 && both(ir.U32):
		return s.Op(ir.OpMulLow, x, y)
	case v.Op == ir.OpMul && k.IsInt() && k.Size() == 8 && both(ir.I32) && s.target.Has(ir.OpMulLowSigned, k, k, k):
		return s.Op(ir.OpMulLowSigned, x, y)
	case v.Op == ir.OpLt && k.IsInt() && both(ir.Signed(k.Size())):
		return s.Op(ir.OpLt, s.Bitcast(ir.Signed(k.Size()), x), s.Bitcast(ir.Signed(k.Size()), y))
	case v.Op == ir.OpShr && k.IsSigned() && s.ranges.Of(v.Args[0]).Lo >= 0:
		unsigned := ir.Unsigned(k.Size())
		return s.Bitcast(k, s.Op(ir.OpShr, s.Bitcast(unsigned, x), s.Bitcast(unsigned, y)))
	}
	return s.Op(v.Op, args...)
}

// isCostlyNot reports whether x is a negation that no comparison of floats can absorb.
// Those are moved outward, where a select or a branch takes them for nothing.
func isCostlyNot(x *ir.Value) bool {
	return x.Op == ir.OpNot && (!x.Args[0].Op.Compares() || !x.Args[0].Args[0].Kind().IsFloat())
}
