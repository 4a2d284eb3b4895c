package ir

func (b *Builder) simplifySelect(cond, x, y *Value) *Value {
	switch {
	case x == y || cond.Is(-1):
		return x
	case cond.Is(0):
		return y
	case cond.Op == OpNot:
		return b.Op(OpSelect, cond.Args[0], y, x)
	case x.Kind() == Bool:
		if x.Is(1) {
			return b.Op(OpOr, cond, y)
		}
		if y.Is(1) {
			return b.Op(OpOr, b.Op(OpNot, cond), x)
		}
		if x.Is(0) {
			return b.Op(OpAnd, b.Op(OpNot, cond), y)
		}
		if y.Is(0) {
			return b.Op(OpAnd, cond, x)
		}
	}
	switch {
	case x.Op == OpSelect && x.Args[0] == cond:
		return b.Op(OpSelect, cond, x.Args[1], y)
	case y.Op == OpSelect && y.Args[0] == cond:
		return b.Op(OpSelect, cond, x, y.Args[2])
	case x.Op == OpSelect && x.Args[2] == y:
		return b.Op(OpSelect, b.Op(OpAnd, cond, x.Args[0]), x.Args[1], y)
	case x.Op == OpSelect && x.Args[1] == y:
		return b.Op(OpSelect, b.Op(OpAnd, cond, b.Op(OpNot, x.Args[0])), x.Args[2], y)
	case y.Op == OpSelect && y.Args[1] == x:
		return b.Op(OpSelect, b.Op(OpOr, cond, y.Args[0]), x, y.Args[2])
	case y.Op == OpSelect && y.Args[2] == x:
		return b.Op(OpSelect, b.Op(OpAnd, b.Op(OpNot, cond), y.Args[0]), y.Args[1], x)
	case cond.Op == OpLt && !b.Lowered:
		return b.selectExtreme(cond.Args[0], cond.Args[1], x, y)
	}
	return nil
}

// selectExtreme recognises "x if lo < hi, else y" as a minimum, a maximum or
// an absolute value. It leaves a scalar loop's own extremes as selects, since
// other carried values may follow the same comparison.
func (b *Builder) selectExtreme(lo, hi, x, y *Value) *Value {
	if x.Type.Lanes == 0 && (x.Op == OpParam || y.Op == OpParam) {
		return nil
	}
	least, greatest := OpLesser, OpGreater
	if x.Kind().IsInt() {
		least, greatest = OpMin, OpMax
	}
	negates := func(a, c *Value) bool { return c.Kind().IsSigned() && a.Op == OpNeg && a.Args[0] == c }
	switch {
	case x == lo && y == hi:
		return b.Op(least, x, y)
	case x == hi && y == lo:
		return b.Op(greatest, x, y)
	case !x.Kind().IsInt():
		return nil
	case hi.Is(0) && y == lo && negates(x, y):
		return b.Op(OpAbs, y)
	case lo.Is(0) && x == hi && negates(y, x):
		return b.Op(OpAbs, x)
	case x.Op == OpSub && y.Op == OpSub && x.Args[0] == hi && x.Args[1] == lo && y.Args[0] == lo && y.Args[1] == hi:
		return b.Op(OpSub, b.Op(OpMax, lo, hi), b.Op(OpMin, lo, hi))
	case y.Op == OpMin && y.Args[0] == lo && x == hi && ordered(hi, y.Args[1]), y.Op == OpMax && y.Args[0] == hi && x == lo && ordered(y.Args[1], lo):
		// The two arms of a clamp written as if and else if.
		return b.Op(OpMin+OpMax-y.Op, y, x)
	}
	return nil
}

func ordered(a, b *Value) bool {
	return a.Op == OpConst && b.Op == OpConst && a.Kind() != U64 && a.Imm <= b.Imm
}
