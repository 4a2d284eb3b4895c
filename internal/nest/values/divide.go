package values

import (
	"math/big"
	"math/bits"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/loops"
	"github.com/kerngen/kerngen/internal/opt"
)

// ExpandDivisions removes integer division from the loops: by a multiplication
// where the divisor is fixed, and otherwise by dividing as floats.
func ExpandDivisions(f *ir.Func) *ir.Func {
	ranges := analysis.NewRanges()
	inCondition := false // of an inner loop
	f = opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if !v.Op.OneOf(ir.OpDiv, ir.OpRem) || !v.Kind().IsInt() || v.Block.Depth == 0 {
			return nil
		}
		x, y := r.Of(v.Args[0]), r.Of(v.Args[1])
		xs, ys := ranges.Of(v.Args[0]), ranges.Of(v.Args[1])
		c, fixed := y.Const()
		powerOfTwo := fixed && c > 0 && c&(c-1) == 0
		if v.Op == ir.OpRem && powerOfTwo && (xs.Lo >= 0 || !v.Kind().IsSigned()) {
			return r.OpImm(ir.OpAnd, x, c-1)
		}
		var quotient *ir.Value
		if y.Block.Depth > 0 {
			quotient = divideAsFloats(r.Builder, x, y, xs.Union(ys))
			inCondition = inCondition || v.Block.Has(ir.OpBreak) && !r.Block().Has(ir.OpBreak)
		} else {
			quotient = divideByFixed(r.Builder, x, y, xs)
		}
		if v.Op == ir.OpRem {
			return r.Op(ir.OpSub, x, r.Op(ir.OpMul, quotient, y))
		}
		return quotient
	})
	if inCondition {
		return loops.RepeatHeaders(f)
	}
	return f
}

// divideAsFloats relies on the truncated quotient of two integers being exact
// when the float type holds both with a bit to spare.
func divideAsFloats(b *opt.Builder, x, y *ir.Value, both analysis.Range) *ir.Value {
	float, whole := ir.F64, ir.I64
	switch {
	case both.Magnitude() < 1<<23:
		float, whole = ir.F32, ir.I32
	case both.Magnitude() >= 1<<51:
		for _, operand := range []*ir.Value{x, y} {
			shift := int64(0)
			if operand.Kind().IsSigned() {
				shift = 1 << 50
			}
			excess := b.OpImm(ir.OpShr, b.Convert(ir.U64, b.OpImm(ir.OpAdd, operand, shift)), 51)
			b.StopUnless(b.OpImm(ir.OpEq, excess, 0))
		}
	}
	return b.Convert(x.Kind(), b.Convert(whole, b.Op(ir.OpDiv, b.Convert(float, x), b.Convert(float, y))))
}

func divideByFixed(b *opt.Builder, x, y *ir.Value, xs analysis.Range) *ir.Value {
	k := x.Kind()
	unsigned, most := ir.Unsigned(k.Size()), uint64(xs.Hi)
	if !xs.Known() {
		most = ^uint64(0)
	}
	if !k.IsSigned() {
		return b.Convert(k, divideUnsigned(b, x, y, most))
	}
	// Divide the magnitudes, and negate where the signs differ.
	size, sign := x, b.OpImm(ir.OpShr, y, k.Bits()-1)
	if xs.Lo < 0 {
		size, most = b.Op(ir.OpAbs, x), max(uint64(max(xs.Hi, 0)), uint64(-xs.Lo))
		sign = b.Op(ir.OpXor, sign, b.OpImm(ir.OpShr, x, k.Bits()-1))
	}
	divisor := b.Op(ir.OpSelect, b.OpImm(ir.OpLt, y, 0), b.Op(ir.OpNeg, y), y)
	quotient := b.Convert(k, divideUnsigned(b, b.Convert(unsigned, size), b.Convert(unsigned, divisor), most))
	return b.Op(ir.OpSub, b.Op(ir.OpXor, quotient, sign), sign)
}

// divideUnsigned divides x, which is at most most, in the narrowest kind that serves.
func divideUnsigned(b *opt.Builder, x, y *ir.Value, most uint64) *ir.Value {
	d, isConst := y.Const()
	switch {
	case isConst && (d == 0 || uint64(d) > most):
		return b.Const(x.Type, 0)
	case isConst && d&(d-1) == 0:
		return b.OpImm(ir.OpShr, x, int64(bits.TrailingZeros64(uint64(d))))
	}
	k := ir.U16
	for k != ir.U64 && (most > uint64(k.Greatest()) || !isConst && k.Size() < y.Kind().Size()) {
		k++
	}
	x, y = b.Convert(k, x), b.Convert(k, y)
	if isConst {
		// m = ceil(2^(w+s) / d) serves while its excess, times x, stays under 2^(w+s).
		for s := range int64(bits.Len64(uint64(d))) {
			scale, divisor := new(big.Int).Lsh(big.NewInt(1), uint(k.Bits()+s)), new(big.Int).SetUint64(uint64(d))
			m, excess := new(big.Int).QuoRem(scale, divisor, new(big.Int))
			excess.Sub(divisor, excess).Mul(excess, new(big.Int).SetUint64(most))
			if excess.Cmp(scale) < 0 {
				return b.OpImm(ir.OpShr, b.OpImm(ir.OpMulHigh, x, int64(m.Uint64()+1)), s)
			}
		}
	}
	// Any divisor works with a multiplier of one more bit, whose top bit is added apart.
	wide := b.OpImm(ir.OpMax, b.Convert(ir.U64, y), 1)
	log := b.Op(ir.OpSub, b.Const(wide.Type, 64), b.Op(ir.OpLeadingZeros, b.OpImm(ir.OpSub, wide, 1)))
	m := b.OpImm(ir.OpAdd, b.OpImm(ir.OpShr, b.OpImm(ir.OpSub, b.Op(ir.OpReciprocal, wide), 1), 64-k.Bits()), 1)
	high, first := b.Op(ir.OpMulHigh, x, b.Convert(k, m)), b.OpImm(ir.OpMin, log, 1)
	sum := b.Op(ir.OpAdd, high, b.Op(ir.OpShr, b.Op(ir.OpSub, x, high), b.Convert(k, first)))
	return b.Op(ir.OpShr, sum, b.Convert(k, b.Op(ir.OpSub, log, first)))
}
