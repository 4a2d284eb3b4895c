package ir

import (
	"math"
	"math/bits"
)

// Eval computes one lane of a lanewise operation on constants. It reports
// false where the result depends on the machine, or has no use at compile time.
func Eval(v *Value, args ...int64) (int64, bool) {
	from, to := v.Args[len(v.Args)-1].Kind(), v.Kind()
	x, y := args[0], args[len(args)-1]
	switch {
	case v.Op == OpSelect && x != 0:
		return args[1], true
	case v.Op == OpSelect:
		return y, true
	case v.Op == OpBitcast:
		return to.Wrap(x), from.Size() == to.Size() || x == 0
	case v.Op == OpConvert:
		return evalConvert(from, to, x)
	case from.IsFloat():
		r, ok := evalFloat(v.Op, from, from.Decode(x), from.Decode(y))
		return to.Wrap(r), ok
	}
	r, ok := evalInt(v.Op, from, x, y)
	return to.Wrap(r), ok
}

// Magnitude returns the absolute value of a constant. That of the least, which has none, is the greatest.
func Magnitude(x int64) int64 { return max(x, -max(x, -math.MaxInt64)) }

// Truth returns 1 for true and 0 for false. Negated, it wraps to a Bool or a mask.
func Truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func evalConvert(from, to Kind, x int64) (int64, bool) {
	switch {
	case from.IsFloat() && to.IsFloat():
		return to.Encode(from.Decode(x)), true
	case from.IsFloat():
		f := math.Trunc(from.Decode(x))
		return int64(f), math.Abs(f) < 1<<63 && to.Wrap(int64(f)) == int64(f) && (f >= 0 || to.IsSigned())
	case to.IsFloat():
		return to.Encode(float64(x)), -1<<53 <= x && x <= 1<<53 && (x >= 0 || from != U64)
	}
	return to.Wrap(x), true
}

// evalFloat computes float32 results in float64, which rounds them correctly
// for the four basic operations and the square root.
func evalFloat(op Op, k Kind, x, y float64) (int64, bool) {
	var r float64
	switch op {
	case OpEq:
		return -Truth(x == y), true
	case OpLt:
		return -Truth(x < y), true
	case OpLe:
		return -Truth(x <= y), true
	case OpAdd:
		r = x + y
	case OpSub:
		r = x - y
	case OpMul:
		r = x * y
	case OpDiv:
		r = x / y
	case OpNeg:
		r = -x
	case OpAbs:
		r = math.Abs(x)
	case OpSqrt:
		r = math.Sqrt(x)
	case OpMin:
		r = min(x, y)
	case OpMax:
		r = max(x, y)
	default:
		return 0, false
	}
	return k.Encode(r), true
}

func evalInt(op Op, k Kind, x, y int64) (int64, bool) {
	ux, uy := uint64(x), uint64(y)
	less := ux < uy
	if k.IsSigned() {
		less = x < y
	}
	switch op {
	case OpAdd:
		return x + y, true
	case OpSub:
		return x - y, true
	case OpMul:
		return x * y, true
	case OpDiv, OpRem:
		if y == 0 {
			return 0, false
		}
		q := int64(ux / uy)
		if k.IsSigned() {
			q = x / y
		}
		if op == OpRem {
			return x - q*y, true
		}
		return q, true
	case OpNeg:
		return -x, true
	case OpAnd:
		return x & y, true
	case OpOr:
		return x | y, true
	case OpXor:
		return x ^ y, true
	case OpAndNot:
		return x &^ y, true
	case OpNot:
		return ^x, true
	case OpShl:
		return x << uy, true
	case OpShr:
		if k.IsSigned() {
			return x >> uy, true
		}
		return int64(ux >> uy), true
	case OpMin, OpMax, OpLesser, OpGreater:
		if less == (op == OpMin || op == OpLesser) {
			return x, true
		}
		return y, true
	case OpAbsDiff:
		if less {
			return y - x, true
		}
		return x - y, true
	case OpPopCount:
		return int64(bits.OnesCount64(ux << (64 - k.Bits()))), true
	case OpLeadingZeros:
		return min(int64(bits.LeadingZeros64(ux<<(64-k.Bits()))), k.Bits()), true
	case OpTrailingZeros:
		return min(int64(bits.TrailingZeros64(ux)), k.Bits()), true
	case OpReciprocal:
		q, _ := bits.Div64(1<<bits.Len64(ux-1)-ux, 0, ux)
		return int64(q + 1), true
	case OpEq:
		return -Truth(x == y), true
	case OpLt:
		return -Truth(less), true
	case OpLe:
		return -Truth(less || x == y), true
	case OpInRange:
		return -Truth(ux < uy), true
	}
	return 0, false
}

// Identity returns the constant that an associative operation leaves every
// value unchanged by. Lanes, chains and idle lanes all start from it.
func Identity(op Op, k Kind) int64 {
	if k.IsFloat() {
		return k.Encode(map[Op]float64{
			OpAdd: math.Copysign(0, -1), OpMul: 1,
			OpMin: math.Inf(1), OpMathMin: math.Inf(1), OpLesser: math.Inf(1),
			OpMax: math.Inf(-1), OpMathMax: math.Inf(-1), OpGreater: math.Inf(-1),
		}[op])
	}
	return k.Wrap(map[Op]int64{OpMul: 1, OpAnd: -1, OpMin: k.Greatest(), OpMax: k.Least()}[op])
}
