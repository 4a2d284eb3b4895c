package ir

// Single returns the float32 that an F64 value exactly equals, if one is known.
func (b *Builder) Single(x *Value) *Value {
	if x.Kind() != F64 {
		return nil
	}
	switch x.Op {
	case OpConst:
		if f := F64.Decode(x.Imm); float64(float32(f)) == f {
			return b.Float(x.Type.With(F32), f)
		}
	case OpConvert:
		if x.Args[0].Kind() == F32 {
			return x.Args[0]
		}
	}
	return nil
}

func (b *Builder) simplifyConvert(v *Value) *Value {
	x, to := v.Args[0], v.Kind()
	from := x.Kind()
	switch {
	case v.Type == x.Type:
		return x
	case v.Op == OpBitcast && x.Op == OpBitcast:
		return b.Make(Value{Op: OpBitcast, Type: v.Type, Args: x.Args})
	case v.Op == OpBitcast:
		return nil
	case from == F64 && to == F32:
		return b.roundToSingle(x)
	case x.Op != OpConvert:
		return nil
	case x.isMaskedField():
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
	if first == Bool && to.IsInt() || first == F32 && from == F64 && to.IsInt() {
		return b.Convert(to, x.Args[0])
	}
	return nil
}

// roundToSingle moves a rounding to float32 inside x where the result is the
// same: float64 has over twice the precision, so one basic operation on
// float32 values rounds alike either way.
func (b *Builder) roundToSingle(x *Value) *Value {
	if s := b.Single(x); s != nil {
		return s
	}
	switch x.Op {
	case OpNeg, OpAbs:
		return b.Op(x.Op, b.Convert(F32, x.Args[0]))
	case OpAdd, OpSub, OpMul, OpDiv, OpSqrt, OpFloor, OpCeil, OpTrunc, OpRoundEven, OpMin, OpMax:
		if args := b.Singles(x.Args); args != nil {
			return b.Op(x.Op, args...)
		}
	}
	return nil
}

// Singles applies Single to each value, and returns nil if one has no float32.
func (b *Builder) Singles(values []*Value) []*Value {
	singles := make([]*Value, len(values))
	for i, v := range values {
		if singles[i] = b.Single(v); singles[i] == nil {
			return nil
		}
	}
	return singles
}

// isMaskedField reports whether v narrows an integer that a mask has already made to fit.
func (v *Value) isMaskedField() bool {
	if v.Op != OpConvert || !v.Kind().IsInt() || v.Kind().Size() >= v.Args[0].Kind().Size() || v.Args[0].Op != OpAnd {
		return false
	}
	mask, fixed := v.Args[0].Args[1].Const()
	return fixed && 0 <= mask && mask <= v.Kind().Greatest()
}
