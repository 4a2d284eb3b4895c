package opt

import "github.com/kerngen/kerngen/internal/ir"

// Single returns the float32 that an F64 value exactly equals, if one is known.
func (b *Builder) Single(x *ir.Value) *ir.Value {
	if x.Kind() != ir.F64 {
		return nil
	}
	switch x.Op {
	case ir.OpConst:
		if f := ir.F64.Decode(x.Imm); float64(float32(f)) == f {
			return b.Float(x.Type.With(ir.F32), f)
		}
	case ir.OpConvert:
		if x.Args[0].Kind() == ir.F32 {
			return x.Args[0]
		}
	}
	return nil
}

func (b *Builder) simplifyConvert(v *ir.Value) *ir.Value {
	x, to := v.Args[0], v.Kind()
	from := x.Kind()
	switch {
	case v.Type == x.Type:
		return x
	case v.Op == ir.OpBitcast && x.Op == ir.OpBitcast:
		return b.Make(ir.Value{Op: ir.OpBitcast, Type: v.Type, Args: x.Args})
	case v.Op == ir.OpBitcast:
		return nil
	case from == ir.F64 && to == ir.F32:
		return b.roundToSingle(x)
	case x.Op != ir.OpConvert:
		return nil
	case isMaskedField(x):
		return b.Convert(to, x.Args[0])
	}
	// A conversion that loses nothing, or nothing that is kept, can be skipped.
	first := x.Args[0].Kind()
	if from.IsInt() && first.IsInt() {
		keepsValue := from.Size() > first.Size() && (from.IsSigned() || !first.IsSigned())
		if keepsValue || to.IsInt() && to.Size() <= from.Size() {
			return b.Convert(to, x.Args[0])
		}
	}
	if first == ir.Bool && to.IsInt() || first == ir.F32 && from == ir.F64 && to.IsInt() {
		return b.Convert(to, x.Args[0])
	}
	return nil
}

// roundToSingle moves a rounding to float32 inside x where the result is the
// same: float64 has over twice the precision, so one basic operation on
// float32 values rounds alike either way.
func (b *Builder) roundToSingle(x *ir.Value) *ir.Value {
	if s := b.Single(x); s != nil {
		return s
	}
	switch x.Op {
	case ir.OpNeg, ir.OpAbs:
		return b.Op(x.Op, b.Convert(ir.F32, x.Args[0]))
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpSqrt, ir.OpFloor, ir.OpCeil, ir.OpTrunc, ir.OpRoundEven, ir.OpMin, ir.OpMax:
		if args := b.Singles(x.Args); args != nil {
			return b.Op(x.Op, args...)
		}
	}
	return nil
}

// Singles applies Single to each value, and returns nil if one has no float32.
func (b *Builder) Singles(values []*ir.Value) []*ir.Value {
	singles := make([]*ir.Value, len(values))
	for i, v := range values {
		if singles[i] = b.Single(v); singles[i] == nil {
			return nil
		}
	}
	return singles
}

// isMaskedField reports whether v narrows an integer that a mask has already made to fit.
func isMaskedField(v *ir.Value) bool {
	if v.Op != ir.OpConvert || !v.Kind().IsInt() || v.Kind().Size() >= v.Args[0].Kind().Size() || v.Args[0].Op != ir.OpAnd {
		return false
	}
	mask, fixed := v.Args[0].Args[1].Const()
	return fixed && 0 <= mask && mask <= v.Kind().Greatest()
}
