package opt

import "github.com/kerngen/kerngen/internal/ir"

func (b *Builder) simplifySelect(cond, x, y *ir.Value) *ir.Value {
	switch {
	case x == y || cond.Is(-1):
		return x
	case cond.Is(0):
		return y
	case cond.Op == ir.OpNot:
		return b.Op(ir.OpSelect, cond.Args[0], y, x)
	case x.Kind() == ir.Bool:
		if x.Is(1) {
			return b.Op(ir.OpOr, cond, y)
		}
		if y.Is(1) {
			return b.Op(ir.OpOr, b.Op(ir.OpNot, cond), x)
		}
		if x.Is(0) {
			return b.Op(ir.OpAnd, b.Op(ir.OpNot, cond), y)
		}
		if y.Is(0) {
			return b.Op(ir.OpAnd, cond, x)
		}
	}
	switch {
	case x.Op == ir.OpSelect && x.Args[0] == cond:
		return b.Op(ir.OpSelect, cond, x.Args[1], y)
	case y.Op == ir.OpSelect && y.Args[0] == cond:
		return b.Op(ir.OpSelect, cond, x, y.Args[2])
	case y.Op == ir.OpSelect && unless(cond, y.Args[0]) != nil:
		return b.Op(ir.OpSelect, cond, x, b.Op(ir.OpSelect, unless(cond, y.Args[0]), y.Args[1], y.Args[2]))
	case x.Op == ir.OpSelect && x.Args[2] == y:
		return b.Op(ir.OpSelect, b.Op(ir.OpAnd, cond, x.Args[0]), x.Args[1], y)
	case x.Op == ir.OpSelect && x.Args[1] == y:
		return b.Op(ir.OpSelect, b.Op(ir.OpAnd, cond, b.Op(ir.OpNot, x.Args[0])), x.Args[2], y)
	case y.Op == ir.OpSelect && y.Args[1] == x:
		return b.Op(ir.OpSelect, b.Op(ir.OpOr, cond, y.Args[0]), x, y.Args[2])
	case y.Op == ir.OpSelect && y.Args[2] == x:
		return b.Op(ir.OpSelect, b.Op(ir.OpAnd, b.Op(ir.OpNot, cond), y.Args[0]), y.Args[1], x)
	case cond.Op == ir.OpLt && !b.Lowered:
		// A clamp that converts in one arm is a clamp all the same.
		if wideX, wideY := b.unconverted(x, y, cond), b.unconverted(y, x, cond); wideX != nil && wideY != nil {
			if extreme := b.selectExtreme(cond.Args[0], cond.Args[1], wideX, wideY); extreme != nil {
				return b.Convert(x.Kind(), extreme)
			}
		}
		return b.selectExtreme(cond.Args[0], cond.Args[1], x, y)
	}
	return nil
}

// unless returns d if both is !cond && d, or else nil.
func unless(cond, both *ir.Value) *ir.Value {
	for i, arg := range both.Args {
		if both.Op == ir.OpAnd && arg.Op == ir.OpNot && arg.Args[0] == cond {
			return both.Args[1-i]
		}
	}
	return nil
}

// unconverted returns a value of the type that a select compares, which converts to
// one of its arms. It returns nil unless one arm is such a conversion and the other a constant.
func (b *Builder) unconverted(arm, other, compare *ir.Value) *ir.Value {
	wide := compare.Args[0].Type
	switch {
	case !arm.Kind().IsInt() || wide.Kind.Size() <= arm.Kind().Size():
	case arm.Op == ir.OpConvert && arm.Args[0].Type == wide && other.Op == ir.OpConst:
		return arm.Args[0]
	case arm.Op == ir.OpConst && other.Op == ir.OpConvert && (wide.Kind.IsInt() || max(arm.Imm, -arm.Imm) < 1<<24):
		return b.Convert(wide.Kind, arm)
	}
	return nil
}

// selectExtreme recognises "x if lo < hi, else y" as a minimum, a maximum or
// an absolute value. It leaves a scalar loop's own extremes as selects, since
// other carried values may follow the same comparison.
func (b *Builder) selectExtreme(lo, hi, x, y *ir.Value) *ir.Value {
	if x.Type.Lanes == 0 && (x.Op == ir.OpParam || y.Op == ir.OpParam) {
		return nil
	}
	least, greatest := ir.OpLesser, ir.OpGreater
	if x.Kind().IsInt() {
		least, greatest = ir.OpMin, ir.OpMax
	}
	negates := func(a, c *ir.Value) bool { return c.Kind().IsSigned() && a.Op == ir.OpNeg && a.Args[0] == c }
	switch {
	case x == lo && y == hi:
		return b.Op(least, x, y)
	case x == hi && y == lo:
		return b.Op(greatest, x, y)
	case !x.Kind().IsInt():
		return nil
	case hi.Is(0) && y == lo && negates(x, y):
		return b.Op(ir.OpAbs, y)
	case lo.Is(0) && x == hi && negates(y, x):
		return b.Op(ir.OpAbs, x)
	case x.Op == ir.OpSub && y.Op == ir.OpSub && x.Args[0] == hi && x.Args[1] == lo && y.Args[0] == lo && y.Args[1] == hi:
		return b.Op(ir.OpSub, b.Op(ir.OpMax, lo, hi), b.Op(ir.OpMin, lo, hi))
	case y.Op == ir.OpMin && y.Args[0] == lo && x == hi && ordered(hi, y.Args[1]), y.Op == ir.OpMax && y.Args[0] == hi && x == lo && ordered(y.Args[1], lo):
		// The two arms of a clamp written as if and else if.
		return b.Op(ir.OpMin+ir.OpMax-y.Op, y, x)
	}
	return nil
}

func ordered(a, b *ir.Value) bool {
	return a.Op == ir.OpConst && b.Op == ir.OpConst && a.Kind() != ir.U64 && a.Imm <= b.Imm
}
