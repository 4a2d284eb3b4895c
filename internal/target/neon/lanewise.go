package neon

import (
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// The operations that are one instruction on their own arguments. FMIN and
// FMAX treat NaN and zeros as Go's builtins do.
var (
	floatNames = map[ir.Op]string{ir.OpAdd: "fadd", ir.OpSub: "fsub", ir.OpDiv: "fdiv", ir.OpNeg: "fneg", ir.OpAbs: "fabs",
		ir.OpSqrt: "fsqrt", ir.OpMin: "fmin", ir.OpMax: "fmax", ir.OpEq: "fcmeq",
		ir.OpFloor: "frintm", ir.OpCeil: "frintp", ir.OpTrunc: "frintz", ir.OpRoundEven: "frintn"}
	bitwiseNames = map[ir.Op]string{ir.OpAnd: "and", ir.OpOr: "orr", ir.OpXor: "eor", ir.OpAndNot: "bic", ir.OpNot: "mvn"}
	intNames     = map[ir.Op]string{ir.OpNeg: "neg", ir.OpAbs: "abs", ir.OpEq: "cmeq", ir.OpPopCount: "cnt", ir.OpLeadingZeros: "clz"}
	signedNames  = map[ir.Op]string{ir.OpMin: "min", ir.OpMax: "max", ir.OpAddSat: "qadd", ir.OpSubSat: "qsub",
		ir.OpAverage: "rhadd", ir.OpAbsDiff: "abd"}
)

func selectLanewise(v *ir.Value) machine.Rule {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	k, size := y.Kind(), y.Kind().Size()
	switch {
	case v.Op == ir.OpSelect:
		return rule(choose)
	case k.IsFloat():
		return selectFloat(v, x, y)
	case v.Op == ir.OpNot && x.Op == ir.OpLt && x.Args[0].Kind().IsInt():
		return direct(sign(x.Args[0].Kind(), "cmge", "cmhs"), size, x.Args...)
	case v.Op == ir.OpNot && x.Op == ir.OpEq && x.Args[0].Op == ir.OpAnd && x.Args[1].Is(0):
		return direct("cmtst", size, x.Args[0].Args...)
	case v.Op == ir.OpOr && x.Op == ir.OpNot:
		return direct("orn", 1, y, x.Args[0])
	case v.Op == ir.OpOr && y.Op == ir.OpNot:
		return direct("orn", 1, x, y.Args[0])
	case bitwiseNames[v.Op] != "":
		return direct(bitwiseNames[v.Op], 1, v.Args...)
	case intNames[v.Op] != "":
		return direct(intNames[v.Op], size, v.Args...)
	case signedNames[v.Op] != "":
		return direct(signed(k, signedNames[v.Op]), size, v.Args...)
	}
	switch v.Op {
	case ir.OpAdd, ir.OpSub:
		if v.Op == ir.OpSub && size < 8 && x.Op == ir.OpMax && y.Op == ir.OpMin && slices.Equal(x.Args, y.Args) {
			return direct(signed(k, "abd"), size, x.Args...)
		}
		return rule(addOrSubtract)
	case ir.OpMul, ir.OpMulHigh:
		return selectProduct(v)
	case ir.OpLt:
		return direct(sign(k, "cmgt", "cmhi"), size, y, x)
	case ir.OpShl, ir.OpShr:
		return rule(shiftLanes)
	case ir.OpByteSwap:
		return direct(fmt.Sprint("rev", k.Bits()), 1, x)
	case ir.OpConvert:
		return direct(signed(k, "cvtf"), size, x)
	}
	return nil
}

func selectFloat(v, x, y *ir.Value) machine.Rule {
	size := x.Kind().Size()
	switch v.Op {
	case ir.OpLt:
		return direct("fcmgt", size, y, x)
	case ir.OpLe:
		return direct("fcmge", size, y, x)
	case ir.OpConvert:
		return direct("fcvtzs", size, x)
	case ir.OpMul, ir.OpFMA:
		return rule(multiplyFloats)
	case ir.OpAbs:
		if x.Op == ir.OpSub {
			return direct("fabd", size, x.Args...)
		}
	}
	return direct(floatNames[v.Op], size, v.Args...)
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

func shiftLanes(e emitter) *ir.Value {
	k, count := e.V.Kind(), e.V.Args[1]
	switch {
	case count.Is(k.Bits()/2) && e.V.Op == ir.OpShl && isExtension(e.V.Args[0]):
		h := e.lastHalf(e.V.Args[0].Uncast())
		return e.do(h.zip(), h.kind.Size(), e.zero(), h.of)
	case count.Op == ir.OpConst && e.V.Op == ir.OpShl:
		return e.emit(opcode{name: "shl", size: k.Size(), imm: count.Imm}, e.Arg(0))
	case count.Op == ir.OpConst:
		return e.emit(opcode{name: signed(k, "shr"), size: k.Size(), imm: count.Imm}, e.Arg(0))
	case e.V.Op == ir.OpShl:
		return e.do("ushl", k.Size(), e.Arg(0), e.Arg(1))
	}
	return e.do(signed(k, "shl"), k.Size(), e.Arg(0), e.do("neg", k.Size(), e.Arg(1)))
}

// choose has a form that overwrites each of its three arguments.
func choose(e emitter) *ir.Value {
	cond, yes, no := e.V.Args[0], e.V.Args[1], e.V.Args[2]
	if loads := gathered(e.V); loads != nil {
		return e.interleave(loads)
	}
	switch {
	case no.Is(0):
		return e.do("and", 1, e.Arg(1), e.Arg(0))
	case yes.Is(0):
		return e.do("bic", 1, e.Arg(2), e.Arg(0))
	case no.Op == ir.OpSplat && no.Args[0].Type.Lanes == 0 && cond.Uncast().Op == ir.OpVector && slices.Equal(cond.Uncast().Data, []int64{-1, 0}):
		return e.update(opcode{name: "ins", size: 8, imm: 1}, e.Arg(1), e.Of(no.Args[0]))
	}
	return e.vector(define("select", logic, func(inst *ir.Inst) {
		text := func(name, registers string) string { return opcode{name: name, size: 1}.text(registers) }
		inst.Forms = []ir.Form{form(text("bsl", "d12"), 0), form(text("bif", "d20"), 1), form(text("bit", "d10"), 2)}
	}), e.OfAll(e.V.Args)...)
}
