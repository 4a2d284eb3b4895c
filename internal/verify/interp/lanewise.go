package interp

import (
	"math"
	"math/bits"

	"github.com/kerngen/kerngen/internal/ir"
)

func (fr *frame) lanewise(v *ir.Value, out []int64) {
	var args [4]int64
	for i := range out {
		for j, arg := range v.Args {
			args[j] = fr.lanes[arg.ID][i]
		}
		out[i] = fr.lane(v, args[:len(v.Args)])
	}
}

// Eval computes an expression of lanewise operations on scalars, given its inputs.
func (m *Machine) Eval(v *ir.Value, inputs []int64) int64 {
	switch v.Op {
	case ir.OpConst:
		return v.Imm
	case ir.OpInput:
		return inputs[v.Imm]
	}
	var args [4]int64
	for i, arg := range v.Args {
		args[i] = m.Eval(arg, inputs)
	}
	return m.lane(v, args[:len(v.Args)])
}

// combine does a binary operation on two lanes of a kind.
func (m *Machine) combine(op ir.Op, k ir.Kind, x, y int64) int64 {
	operand := &ir.Value{Type: ir.Scalar(k)}
	return m.lane(&ir.Value{Op: op, Type: operand.Type, Args: []*ir.Value{operand, operand}}, []int64{x, y})
}

// lane computes one lane. It is ir.Eval, and the operations that have no use on constants.
func (m *Machine) lane(v *ir.Value, args []int64) int64 {
	from := v.Args[len(v.Args)-1].Kind()
	switch {
	case v.Op == ir.OpConvert:
		return m.convert(from, v.Kind(), args[0])
	case v.Op == ir.OpBitcast && from.IsFloat():
		m.Unportable = m.Unportable || math.IsNaN(from.Decode(args[0]))
	case from.IsFloat():
		if x, ok := m.floatLane(v.Op, from, args); ok {
			return x
		}
	default:
		if x, ok := intLane(v.Op, from, args[0], args[len(args)-1]); ok {
			return v.Kind().Wrap(x)
		}
	}
	x, ok := ir.Eval(v, args...)
	if !ok {
		trap(v, "has no meaning for %s", from)
	}
	return x
}

func (m *Machine) convert(from, to ir.Kind, x int64) int64 {
	switch {
	case from.IsFloat() && to.IsFloat():
		return to.Encode(from.Decode(x))
	case from.IsFloat():
		return m.truncate(from.Decode(x), to)
	case from == ir.U64 && to == ir.F32:
		return to.Encode(float64(float32(uint64(x))))
	case from == ir.U64 && to == ir.F64:
		return to.Encode(float64(uint64(x)))
	case to == ir.F32:
		return to.Encode(float64(float32(x)))
	case to == ir.F64:
		return to.Encode(float64(x))
	}
	return to.Wrap(x)
}

// truncate converts a float to an integer. Go leaves one that does not fit to the CPU; this saturates, as arm64 does.
func (m *Machine) truncate(x float64, to ir.Kind) int64 {
	x = math.Trunc(x)
	least, past := float64(to.Least()), float64(uint64(to.Greatest()))+1
	if least <= x && x < past {
		if to == ir.U64 {
			return int64(uint64(x))
		}
		return int64(x)
	}
	switch m.Unportable = true; {
	case x < 0:
		return to.Least()
	case x > 0:
		return to.Greatest()
	}
	return 0
}

// sum and product compute in a kind's precision, and note whether that was exact.
func (m *Machine) sum(k ir.Kind, x, y float64) float64 {
	r := k.Decode(k.Encode(x + y))
	m.Rounded = m.Rounded || finite(x) && finite(y) && (r-x != y || r-y != x)
	return r
}

func (m *Machine) product(k ir.Kind, x, y float64) float64 {
	r := k.Decode(k.Encode(float64(x * y)))
	tiny := x != 0 && y != 0 && math.Abs(r) < 0x1p-900 // its error would underflow too
	m.Rounded = m.Rounded || finite(x) && finite(y) && (math.FMA(x, y, -r) != 0 || tiny)
	return r
}

// fma returns x*y + z such that rounding it to a kind is the only rounding. A float32 must
// not be rounded to the nearest float64 first, so an inexact sum goes to the odd neighbour.
func fma(k ir.Kind, x, y, z float64) float64 {
	r := math.FMA(x, y, z)
	if k == ir.F64 || !finite(r) || math.Float64bits(r)&1 == 1 {
		return r
	}
	product := float64(x * y) // which is exact
	part := r - product
	if lost := (product - (r - part)) + (z - part); lost != 0 {
		return math.Nextafter(r, math.Copysign(math.Inf(1), lost))
	}
	return r
}

func finite(x float64) bool { return x-x == 0 }

var rounders = map[ir.Op]func(float64) float64{
	ir.OpFloor: math.Floor, ir.OpCeil: math.Ceil, ir.OpTrunc: math.Trunc, ir.OpRoundEven: math.RoundToEven,
}

func (m *Machine) floatLane(op ir.Op, k ir.Kind, args []int64) (int64, bool) {
	x, y := k.Decode(args[0]), k.Decode(args[min(1, len(args)-1)])
	sign := ir.Unsigned(k.Size()).Wrap(1 << (k.Bits() - 1))
	var r float64
	switch op {
	case ir.OpAdd:
		r = m.sum(k, x, y)
	case ir.OpSub:
		r = m.sum(k, x, -y)
	case ir.OpMul:
		r = m.product(k, x, y)
	case ir.OpFMA, ir.OpMulAdd:
		m.sum(k, m.product(k, x, y), k.Decode(args[2]))
		r = fma(k, x, y, k.Decode(args[2]))
	case ir.OpTwoProducts:
		z, w := k.Decode(args[2]), k.Decode(args[3])
		if r = m.sum(k, m.product(k, x, y), m.product(k, z, w)); !finite(r) {
			r = x*y + z*w
		}
	case ir.OpFloor, ir.OpCeil, ir.OpTrunc, ir.OpRoundEven:
		r = rounders[op](x)
	case ir.OpMathMin:
		r = math.Min(x, y)
	case ir.OpMathMax:
		r = math.Max(x, y)
	// The rest keep the bits of a NaN.
	case ir.OpLesser:
		return args[ir.Truth(!(x < y))], true
	case ir.OpGreater:
		return args[ir.Truth(!(x > y))], true
	case ir.OpNeg:
		return args[0] ^ sign, true
	case ir.OpAbs:
		return args[0] &^ sign, true
	default:
		return 0, false
	}
	return k.Encode(r), true
}

func intLane(op ir.Op, k ir.Kind, x, y int64) (int64, bool) {
	switch op {
	case ir.OpDiv, ir.OpRem:
		return 0, y == 0 // the front end stops before the result is used
	case ir.OpReciprocal:
		return 0, x == 0
	case ir.OpAbs:
		return max(x, -x), true
	case ir.OpMulHigh:
		return mulHigh(k, x, y), true
	case ir.OpMulLow:
		return int64(uint32(x)) * int64(uint32(y)), true
	case ir.OpMulLowSigned:
		return int64(int32(x)) * int64(int32(y)), true
	case ir.OpAddSat:
		return saturate(k, x+y), k.Size() < 8
	case ir.OpSubSat:
		return saturate(k, x-y), k.Size() < 8
	case ir.OpAverage:
		return (x + y + 1) >> 1, k.Size() < 8
	case ir.OpByteSwap:
		return int64(bits.ReverseBytes64(uint64(x)) >> (64 - k.Bits())), true
	}
	return 0, false
}

func saturate(k ir.Kind, x int64) int64 { return min(max(x, k.Least()), k.Greatest()) }

func mulHigh(k ir.Kind, x, y int64) int64 {
	if k.Size() < 8 {
		return x * y >> k.Bits()
	}
	high, _ := bits.Mul64(uint64(x), uint64(y))
	if k.IsSigned() {
		return int64(high) - x>>63&y - y>>63&x
	}
	return int64(high)
}
