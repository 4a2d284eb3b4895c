package neon

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

var lanewiseRows = machine.Table{
	{Op: ir.OpAdd, From: floats, Text: "fadd"},
	{Op: ir.OpSub, From: floats, Text: "fsub"},
	{Op: ir.OpMul, From: floats, Emit: by(multiplyFloats)},
	{Op: ir.OpFMA, From: floats, Emit: by(multiplyFloats)},
	{Op: ir.OpDiv, From: floats, Text: "fdiv"},
	{Op: ir.OpSqrt, From: floats, Text: "fsqrt"},
	{Op: ir.OpNeg, From: floats, Text: "fneg"},
	{Op: ir.OpAbs, From: floats, If: machine.OpAt("0", ir.OpSub), Text: "fabd", Args: "0.0 0.1"},
	{Op: ir.OpAbs, From: floats, Text: "fabs"},
	// FMIN and FMAX treat NaN and zeros as Go's builtins do.
	{Op: ir.OpMin, From: floats, Text: "fmin"},
	{Op: ir.OpMax, From: floats, Text: "fmax"},
	{Op: ir.OpFloor, From: floats, Text: "frintm"},
	{Op: ir.OpCeil, From: floats, Text: "frintp"},
	{Op: ir.OpTrunc, From: floats, Text: "frintz"},
	{Op: ir.OpRoundEven, From: floats, Text: "frintn"},
	{Op: ir.OpConvert, From: floats, To: signed, Text: "fcvtzs"},
	{Op: ir.OpConvert, From: int32s | int64s, To: floats, Text: "{s|u}cvtf"},

	{Op: ir.OpAdd, From: ints, Emit: by(addOrSubtract), Text: "add"},
	{Op: ir.OpSub, From: ints, Emit: by(addOrSubtract), Text: "sub"},
	{Op: ir.OpMul, From: ints, Emit: by(multiplyInts), Text: "mul"},
	{Op: ir.OpMulHigh, From: int8s | int16s | int32s&unsigned, Emit: by(multiplyHigh)},
	{Op: ir.OpNeg, From: ints, Text: "neg"},
	{Op: ir.OpAbs, From: signed, Text: "abs"},
	{Op: ir.OpMin, From: ints &^ int64s, Text: "{s|u}min"},
	{Op: ir.OpMax, From: ints &^ int64s, Text: "{s|u}max"},
	{Op: ir.OpAddSat, From: int8s | int16s, Text: "{s|u}qadd"},
	{Op: ir.OpSubSat, From: int8s | int16s, Text: "{s|u}qsub"},
	{Op: ir.OpAverage, From: (int8s | int16s) & unsigned, Text: "urhadd"},
	{Op: ir.OpAbsDiff, From: ints &^ int64s, Text: "{s|u}abd"},
	{Op: ir.OpPopCount, From: int8s, Text: "cnt"},
	{Op: ir.OpLeadingZeros, From: ints &^ int64s, Text: "clz"},
	{Op: ir.OpByteSwap, From: int16s, Text: "rev16.b"},
	{Op: ir.OpByteSwap, From: int32s, Text: "rev32.b"},
	{Op: ir.OpByteSwap, From: int64s, Text: "rev64.b"},

	{Op: ir.OpShl, Form: machine.ByConstant, If: raisesExtension, Emit: by(raiseExtension)},
	{Op: ir.OpShl, Form: machine.ByConstant, From: ints, Text: "shl", Args: "0 $1"},
	{Op: ir.OpShr, Form: machine.ByConstant, From: ints, Text: "{s|u}shr", Args: "0 $1"},
	{Op: ir.OpShl, From: ints, Text: "ushl"},
	{Op: ir.OpShr, From: ints, Emit: by(shiftRight)},

	{Op: ir.OpEq, From: floats, Text: "fcmeq"},
	{Op: ir.OpLt, From: floats, Text: "fcmgt", Args: "1 0"},
	{Op: ir.OpLe, From: floats, Text: "fcmge", Args: "1 0"},
	{Op: ir.OpEq, From: ints, Text: "cmeq"},
	{Op: ir.OpLt, From: ints, Text: "cm{gt|hi}", Args: "1 0"},
	{Op: ir.OpNot, If: negatesLess(signed), Text: "cmge", Args: "0.0 0.1"},
	{Op: ir.OpNot, If: negatesLess(unsigned), Text: "cmhs", Args: "0.0 0.1"},
	{Op: ir.OpNot, If: testsCommonBits, Text: "cmtst", Args: "0.0.0 0.0.1"},

	{Op: ir.OpNot, From: ints | masks, Text: "mvn.b"},
	{Op: ir.OpAnd, From: ints | masks, Text: "and.b"},
	{Op: ir.OpAndNot, From: ints | masks, Text: "bic.b"},
	{Op: ir.OpXor, From: ints | masks, Text: "eor.b"},
	{Op: ir.OpOr, If: machine.OpAt("0", ir.OpNot), Text: "orn.b", Args: "1 0.0"},
	{Op: ir.OpOr, If: machine.OpAt("1", ir.OpNot), Text: "orn.b", Args: "0 1.0"},
	{Op: ir.OpOr, From: ints | masks, Text: "orr.b"},

	{Op: ir.OpSelect, If: func(v *ir.Value) bool { return gathered(v) != nil }, Emit: by(joinGathered)},
	{Op: ir.OpSelect, If: machine.ZeroAt("2"), Text: "and.b", Args: "1 0"},
	{Op: ir.OpSelect, If: machine.ZeroAt("1"), Text: "bic.b", Args: "2 0"},
	{Op: ir.OpSelect, If: replacesUpperLane, Emit: by(insertUpperLane)},
	{Op: ir.OpSelect, Emit: by(choose)},
}

func negatesLess(kinds machine.Kinds) func(*ir.Value) bool {
	return func(v *ir.Value) bool { return v.Args[0].Op == ir.OpLt && kinds.Admits(machine.OperandKind(v.Args[0])) }
}

func testsCommonBits(v *ir.Value) bool {
	equal := v.Args[0]
	return equal.Op == ir.OpEq && equal.Args[0].Op == ir.OpAnd && equal.Args[1].Is(0)
}

// multiplyFloats takes negations into a multiply-add, and uses a repeated lane where it lies.
func multiplyFloats(e emitter) *ir.Value {
	o, factors := opcode{name: "fmul", size: e.V.Kind().Size()}, slices.Clone(e.V.Args[:2])
	if e.V.Op == ir.OpFMA {
		negations := 0
		for i, factor := range factors {
			if factor.Op == ir.OpNeg {
				factors[i], negations = factor.Args[0], negations+1
			}
		}
		o.name = []string{"fmla", "fmls"}[negations%2]
	}
	args := e.OfAll(factors)
	for i, factor := range args {
		if factor.Inst != nil && factor.Inst == repeatLane(o.size, factor.Imm) && factor.Block == e.Block() {
			o.name, o.imm, args = o.name+"/lane", factor.Imm, []*ir.Value{args[1-i], factor.Args[0]}
			break
		}
	}
	if e.V.Op == ir.OpMul {
		return e.emit(o, args...)
	}
	return e.update(o, e.Arg(2), args[0], args[1])
}

// raisesExtension reports whether v moves extended lanes into their upper halves.
func raisesExtension(v *ir.Value) bool {
	return v.Args[1].Is(v.Kind().Bits()/2) && isExtension(v.Args[0])
}

func raiseExtension(e emitter) *ir.Value {
	h := e.lastHalf(e.V.Args[0].Uncast())
	return e.do(h.zip(), h.kind.Size(), e.zero(), h.of)
}

// shiftRight shifts left by the negated count.
func shiftRight(e emitter) *ir.Value {
	k := e.V.Kind()
	return e.do(prefixed(k, "shl"), k.Size(), e.Arg(0), e.do("neg", k.Size(), e.Arg(1)))
}

// replacesUpperLane reports whether a select takes the second of two lanes from an integer register.
func replacesUpperLane(v *ir.Value) bool {
	cond, no := v.Args[0].Uncast(), v.Args[2]
	takesFirst := cond.Op == ir.OpVector && slices.Equal(cond.Data, []int64{-1, 0})
	return takesFirst && no.Op == ir.OpSplat && machine.FromInteger(no)
}

func insertUpperLane(e emitter) *ir.Value {
	return e.update(opcode{name: "ins", size: 8, imm: 1}, e.Arg(1), e.Of(e.V.Args[2].Args[0]))
}

// choose has a form that overwrites each of its three arguments.
func choose(e emitter) *ir.Value {
	return e.vector(define("select", logic, func(inst *ir.Inst) {
		text := func(name, registers string) string { return opcode{name: name, size: 1}.text(registers) }
		inst.Forms = []ir.Form{form(text("bsl", "d12"), 0), form(text("bif", "d20"), 1), form(text("bit", "d10"), 2)}
	}), e.OfAll(e.V.Args)...)
}
