package ir

import (
	"math"
	"math/bits"
	"slices"
)

// simplify returns a value equal to v that is simpler, or nil. Every rule is
// exact: none holds only for real numbers.
func (b *Builder) simplify(v *Value) *Value {
	if v.Op == OpVector && slices.Min(v.Data) == slices.Max(v.Data) {
		return b.Const(v.Type, v.Data[0])
	}
	if len(v.Args) == 0 {
		return nil
	}
	if !v.Op.Lanewise() {
		return b.simplifyLanes(v)
	}
	if folded := b.foldConstants(v); folded != nil {
		return folded
	}
	switch k := v.Args[0].Kind(); {
	case v.Op == OpSelect:
		return b.simplifySelect(v.Args[0], v.Args[1], v.Args[2])
	case v.Op == OpConvert || v.Op == OpBitcast:
		return b.simplifyConvert(v)
	case k.IsFloat():
		return b.simplifyFloat(v)
	case k == Bool:
		if simpler := b.simplifyLogic(v); simpler != nil {
			return simpler
		}
	}
	return b.simplifyInt(v)
}

func (b *Builder) foldConstants(v *Value) *Value {
	var consts [3]int64
	for i, arg := range v.Args {
		if arg.Op != OpConst {
			return nil
		}
		consts[i] = arg.Imm
	}
	if r, ok := Eval(v, consts[:len(v.Args)]...); ok {
		return b.Const(v.Type, r)
	}
	return nil
}

func (b *Builder) simplifyLanes(v *Value) *Value {
	x := v.Args[0]
	switch v.Op {
	case OpSplat:
		if x.Op == OpConst {
			return b.Const(v.Type, x.Imm)
		}
		if x.Op == OpExtract && x.Args[0].Type == v.Type && v.Type.Lanes == 1 {
			return x.Args[0]
		}
	case OpExtract, OpAny:
		if x.Op == OpConst {
			return b.Const(v.Type, x.Imm)
		}
		if x.Op == OpSplat && x.Args[0].Type == v.Type {
			return x.Args[0]
		}
		if v.Op == OpAny && x.Type.Lanes == 1 {
			return b.Extract(x, 0)
		}
	case OpReduce:
		if x.Type.Lanes == 1 {
			return b.Extract(x, 0)
		}
	case OpReverse, OpScan:
		if x.Type.Lanes == 1 || v.Op == OpReverse && (x.Op == OpConst || x.Op == OpSplat) {
			return x
		}
		if v.Op == OpReverse && x.Op == OpReverse {
			return x.Args[0]
		}
	case OpDistance:
		if x == v.Args[1] {
			return b.Int(0)
		}
	case OpSlide, OpPart:
		if v.Imm == 0 {
			return x
		}
	}
	return nil
}

func (b *Builder) simplifyInt(v *Value) *Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	c, isConst := y.Const()
	switch v.Op {
	case OpAdd:
		switch {
		case y.Is(0):
			return x
		case isConst && x.Op == OpAdd && x.Args[1].Op == OpConst:
			return b.OpImm(OpAdd, x.Args[0], x.Args[1].Imm+c)
		case y.Op == OpNeg:
			return b.Op(OpSub, x, y.Args[0])
		case x.Op == OpNeg && !isConst:
			return b.Op(OpSub, y, x.Args[0])
		case y.Op == OpSub && y.Args[1] == x:
			return y.Args[0]
		case x.Op == OpSub && x.Args[1] == y:
			return x.Args[0]
		}
	case OpSub:
		switch {
		case isConst:
			return b.OpImm(OpAdd, x, -c)
		case x == y:
			return b.Const(v.Type, 0)
		case x.Is(0):
			return b.Op(OpNeg, y)
		case x.Op == OpAdd && x.Args[0] == y:
			return x.Args[1]
		case x.Op == OpAdd && x.Args[1] == y:
			return x.Args[0]
		}
	case OpMul:
		switch {
		case y.Is(0):
			return y
		case y.Is(1):
			return x
		case y.Is(-1):
			return b.Op(OpNeg, x)
		case isConst && x.Op == OpMul && x.Args[1].Op == OpConst:
			return b.OpImm(OpMul, x.Args[0], x.Args[1].Imm*c)
		}
	case OpDiv:
		if y.Is(1) {
			return x
		}
		if isConst && c > 0 && c&(c-1) == 0 && !v.Kind().IsSigned() {
			return b.OpImm(OpShr, x, int64(bits.TrailingZeros64(uint64(c))))
		}
	case OpAnd, OpOr, OpMin, OpMax, OpXor:
		return b.simplifyAssociative(v.Op, x, y)
	case OpAndNot:
		if isConst {
			return b.OpImm(OpAnd, x, ^c)
		}
	case OpNot, OpNeg:
		if x.Op == v.Op {
			return x.Args[0]
		}
	case OpShl, OpShr:
		switch width := v.Kind().Bits(); {
		case y.Is(0):
			return x
		case isConst && uint64(c) >= uint64(width) && v.Op == OpShr && v.Kind().IsSigned():
			return b.OpImm(OpShr, x, width-1)
		case isConst && uint64(c) >= uint64(width):
			return b.Const(v.Type, 0)
		}
	case OpEq, OpLe, OpLt:
		least, greatest := x.Kind().Least(), x.Kind().Greatest()
		switch {
		case x == y:
			return b.Const(v.Type, truth(v.Op != OpLt))
		case v.Op == OpLt && (y.Is(least) || x.Is(greatest)):
			return b.Const(v.Type, 0)
		case v.Op == OpLe:
			// One form of integer ordering leaves less for the passes to match.
			return b.Op(OpNot, b.Op(OpLt, y, x))
		}
	}
	return nil
}

func (b *Builder) simplifyAssociative(op Op, x, y *Value) *Value {
	k := x.Kind()
	switch {
	case x == y && op == OpXor:
		return b.Const(x.Type, 0)
	case x == y:
		return x
	case y.Op != OpConst:
		return nil
	case y.Is(Identity(op, k)):
		return x
	case op == OpAnd && y.Is(0), op == OpOr && y.Is(-1):
		return y
	case op == OpXor && y.Is(-1):
		return b.Op(OpNot, x)
	case x.Op == op && x.Args[1].Op == OpConst:
		return b.Op(op, x.Args[0], b.Op(op, x.Args[1], y))
	}
	return nil
}

func (b *Builder) simplifyFloat(v *Value) *Value {
	x, y, k := v.Args[0], v.Args[len(v.Args)-1], v.Args[0].Kind()
	// These give a float32 when given float32, so they can be done in its lanes.
	if slices.Contains([]Op{OpFloor, OpCeil, OpTrunc, OpRoundEven, OpAbs, OpMin, OpMax}, v.Op) && !b.Lowered {
		if args := b.Singles(v.Args); args != nil {
			return b.Convert(F64, b.Op(v.Op, args...))
		}
	}
	switch v.Op {
	case OpAdd, OpMul, OpMin, OpMax:
		if y.Op == OpConst && y.Imm == Identity(v.Op, k) {
			return x
		}
	case OpDiv:
		// The reciprocal of a power of two is exact.
		if fraction, exp := math.Frexp(k.Decode(y.Imm)); y.Op == OpConst && math.Abs(fraction) == 0.5 && -100 < exp && exp < 100 {
			return b.Op(OpMul, x, b.Float(v.Type, 1/k.Decode(y.Imm)))
		}
	case OpNeg:
		if x.Op == OpNeg {
			return x.Args[0]
		}
	case OpAbs:
		if x.Op == OpNeg || x.Op == OpAbs {
			return b.Op(OpAbs, x.Args[0])
		}
	case OpEq, OpLt, OpLe:
		if a, c := b.Single(x), b.Single(y); a != nil && c != nil {
			return b.Op(v.Op, a, c)
		}
	}
	return nil
}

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
