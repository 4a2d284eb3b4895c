package front

import (
	"go/ast"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// floatOps are the functions of package math, and the intrinsics of the math
// library in lower case, that are one operation.
var floatOps = map[string]ir.Op{
	"abs": ir.OpAbs, "sqrt": ir.OpSqrt, "floor": ir.OpFloor, "ceil": ir.OpCeil, "trunc": ir.OpTrunc,
	"roundtoeven": ir.OpRoundEven, "roundeven": ir.OpRoundEven, "fma": ir.OpFMA, "min": ir.OpMathMin,
	"max": ir.OpMathMax,
}

// intrinsic translates a call of a function that has no body to inline.
func (t *translator) intrinsic(fn *types.Func, call *ast.CallExpr) []value {
	var translate func(name string, args []value) []value
	switch path := fn.Pkg().Path(); {
	case t.outer == nil, path == "math":
		translate = t.mathCall
	case path == "math/bits":
		translate = t.bitsCall
	case path == "math/cmplx":
		translate = t.complexCall
	case path == "encoding/binary" && fn.Signature().Recv() != nil:
		bigEndian := strings.HasSuffix(fn.Signature().Recv().Type().String(), "bigEndian")
		translate = func(name string, args []value) []value { return t.binaryCall(name, bigEndian, args) }
	}
	if translate != nil {
		args := t.list(call.Args)
		t.at(call)
		if results := translate(fn.Name(), args); results != nil {
			return results
		}
	}
	diag.Refuse(call.Pos(), "%s has no vector form, and only functions of this package are inlined; "+
		"move the call out of the loop or write it here", types.ExprString(call.Fun))
	return nil
}

func single(v *ir.Value) []value { return []value{{v}} }

func (t *translator) mathCall(name string, list []value) []value {
	args := slices.Concat(list...)
	if op, ok := floatOps[strings.ToLower(strings.TrimRight(name, "2346"))]; ok {
		return single(t.Op(op, args...))
	}
	if name == "Pow" && args[1].Is(ir.F64.Encode(2)) && !t.exact {
		return single(t.Op(ir.OpMul, args[0], args[0]))
	}
	if i := slices.Index(ir.MathNames, name); i >= 0 {
		operands := append(value{t.running()}, args...)
		return single(t.Make(ir.Value{Op: ir.OpMath, Type: args[0].Type, Imm: int64(i), Args: operands}))
	}
	f64 := ir.Scalar(ir.F64)
	isInf := func(x *ir.Value, sign int) *ir.Value { return t.Op(ir.OpEq, x, t.Float(f64, math.Inf(sign))) }
	switch name {
	case "Sincos":
		return append(t.mathCall("Sin", list), t.mathCall("Cos", list)...)
	case "Float32bits", "Float64bits", "bits32", "bits64":
		return single(t.Bitcast(ir.Unsigned(args[0].Kind().Size()), args[0]))
	case "Float32frombits", "fromBits32":
		return single(t.Bitcast(ir.F32, args[0]))
	case "Float64frombits", "fromBits64":
		return single(t.Bitcast(ir.F64, args[0]))
	case "NaN":
		return single(t.Float(f64, math.NaN()))
	case "Inf":
		negative := t.OpImm(ir.OpLt, args[0], 0)
		return single(t.Op(ir.OpSelect, negative, t.Float(f64, math.Inf(-1)), t.Float(f64, math.Inf(1))))
	case "IsNaN":
		return single(t.Op(ir.OpNot, t.Op(ir.OpEq, args[0], args[0])))
	case "IsInf":
		above := t.Op(ir.OpAnd, t.Op(ir.OpLe, t.Int(0), args[1]), isInf(args[0], 1))
		return single(t.Op(ir.OpOr, above, t.Op(ir.OpAnd, t.OpImm(ir.OpLe, args[1], 0), isInf(args[0], -1))))
	case "Signbit":
		x := t.narrowest(args)[0]
		return single(t.OpImm(ir.OpLt, t.Bitcast(ir.Signed(x.Kind().Size()), x), 0))
	case "Copysign":
		args = t.narrowest(args)
		k := ir.Signed(args[0].Kind().Size())
		size := t.OpImm(ir.OpAnd, t.Bitcast(k, args[0]), k.Greatest())
		sign := t.OpImm(ir.OpAnd, t.Bitcast(k, args[1]), k.Least())
		return single(t.Convert(ir.F64, t.Bitcast(args[0].Kind(), t.Op(ir.OpOr, size, sign))))
	}
	return nil
}

// narrowest returns float64 arguments as float32 if all of them came from it.
func (t *translator) narrowest(args value) value {
	if singles := t.Singles(args); singles != nil {
		return singles
	}
	return args
}

func (t *translator) complexCall(name string, args []value) []value {
	switch name {
	case "Conj":
		return []value{{args[0][0], t.Op(ir.OpNeg, args[0][1])}}
	case "Abs":
		return t.mathCall("Hypot", args)
	case "Phase":
		return t.mathCall("Atan2", []value{{args[0][1], args[0][0]}})
	}
	return nil
}

func (t *translator) bitsCall(name string, args []value) []value {
	x := args[0][0]
	k := x.Kind()
	count := func(v *ir.Value) []value { return single(t.Convert(ir.I64, v)) }
	switch strings.TrimRight(name, "123468") {
	case "OnesCount":
		return count(t.Op(ir.OpPopCount, x))
	case "LeadingZeros":
		return count(t.Op(ir.OpLeadingZeros, x))
	case "Len":
		return count(t.Op(ir.OpSub, t.Const(x.Type, k.Bits()), t.Op(ir.OpLeadingZeros, x)))
	case "TrailingZeros":
		return count(t.Op(ir.OpTrailingZeros, x))
	case "RotateLeft":
		by := t.OpImm(ir.OpAnd, t.Convert(k, args[1][0]), k.Bits()-1)
		high := t.Op(ir.OpShl, x, by)
		return single(t.Op(ir.OpOr, high, t.Op(ir.OpShr, x, t.Op(ir.OpSub, t.Const(x.Type, k.Bits()), by))))
	case "ReverseBytes":
		return single(t.Op(ir.OpByteSwap, x))
	case "Reverse":
		for i, low := range []int64{0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f} {
			down := t.OpImm(ir.OpAnd, t.OpImm(ir.OpShr, x, 1<<i), low)
			x = t.Op(ir.OpOr, down, t.OpImm(ir.OpShl, t.OpImm(ir.OpAnd, x, low), 1<<i))
		}
		if k.Size() > 1 {
			x = t.Op(ir.OpByteSwap, x)
		}
		return single(x)
	case "Mul":
		return []value{{t.Op(ir.OpMulHigh, x, args[1][0])}, {t.Op(ir.OpMul, x, args[1][0])}}
	case "Add":
		y := args[1][0]
		sum := t.Op(ir.OpAdd, t.Op(ir.OpAdd, x, y), args[2][0])
		carries := t.Op(ir.OpOr, t.Op(ir.OpAnd, x, y), t.Op(ir.OpAndNot, t.Op(ir.OpOr, x, y), sum))
		return []value{{sum}, {t.OpImm(ir.OpShr, carries, k.Bits()-1)}}
	case "Sub":
		y := args[1][0]
		diff := t.Op(ir.OpSub, t.Op(ir.OpSub, x, y), args[2][0])
		borrows := t.Op(ir.OpOr, t.Op(ir.OpAndNot, y, x), t.Op(ir.OpAndNot, diff, t.Op(ir.OpXor, x, y)))
		return []value{{diff}, {t.OpImm(ir.OpShr, borrows, k.Bits()-1)}}
	}
	return nil
}

// binaryCall translates a method of a byte order. Variants run only on little-endian machines.
func (t *translator) binaryCall(name string, bigEndian bool, args []value) []value {
	word, isPut := strings.CutPrefix(name, "Put")
	kind, ok := map[string]types.BasicKind{"Uint16": types.Uint16, "Uint32": types.Uint32, "Uint64": types.Uint64}[word]
	if !ok {
		return nil
	}
	ordered := func(v *ir.Value) *ir.Value {
		if bigEndian {
			return t.Op(ir.OpByteSwap, v)
		}
		return v
	}
	p := place{typ: types.Typ[kind]}
	p.ref = t.leading(args[0], t.size(p.typ))
	if isPut {
		t.write(p, value{ordered(args[1][0])})
		return []value{}
	}
	return single(ordered(t.read(p)[0]))
}
