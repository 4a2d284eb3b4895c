package x86

import (
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// The predicates of VCMPPS and VCMPPD: ordered and quiet, and their negations.
var (
	predicates        = map[ir.Op]int64{ir.OpEq: 0x00, ir.OpLt: 0x11, ir.OpLe: 0x12}
	negatedPredicates = map[ir.Op]int64{ir.OpEq: 0x04, ir.OpLt: 0x15, ir.OpLe: 0x16}
)

// ordered is the predicate that neither argument is a NaN.
const ordered = 0x07

// roundings are the modes of VROUNDPS and VROUNDPD, with the inexact exception off.
var roundings = map[ir.Op]int64{ir.OpRoundEven: 8, ir.OpFloor: 9, ir.OpCeil: 10, ir.OpTrunc: 11}

func selectLanewise(v *ir.Value) machine.Rule {
	k := v.Args[len(v.Args)-1].Kind()
	switch {
	case v.Op == ir.OpSelect:
		return selectChoice(v)
	case v.Op == ir.OpConvert && k == ir.I32:
		return direct(unary(floatAdd, "VCVTDQ2PS"), 0)
	case v.Op == ir.OpConvert && k == ir.F32:
		return direct(unary(floatAdd, "VCVTTPS2DQ"), 0)
	case v.Op == ir.OpFMA:
		return multiplyAdd
	case k.IsFloat():
		return direct(floatInst(v.Op, k), predicates[v.Op]|roundings[v.Op])
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch v.Op {
	case ir.OpNot:
		if x.Op.Compares() && x.Args[0].Kind().IsFloat() {
			return func(e machine.Emitter) *ir.Value {
				return e.Inst(floatInst(x.Op, x.Args[0].Kind()), negatedPredicates[x.Op], e.OfAll(x.Args)...)
			}
		}
		return func(e machine.Emitter) *ir.Value {
			return e.Inst(intInst(ir.OpXor, k), 0, e.Arg(0), e.Const(v.Type, -1))
		}
	case ir.OpAnd:
		if isNumber := func(m *ir.Value) bool { return m.Op == ir.OpEq && m.Args[0] == m.Args[1] }; isNumber(x) && isNumber(y) {
			return func(e machine.Emitter) *ir.Value {
				return e.Inst(floatInst(ir.OpEq, x.Args[0].Kind()), ordered, e.Of(x.Args[0]), e.Of(y.Args[0]))
			}
		}
	case ir.OpNeg:
		return func(e machine.Emitter) *ir.Value {
			return e.Inst(intInst(ir.OpSub, k), 0, e.Const(v.Type, 0), e.Arg(0))
		}
	case ir.OpShl, ir.OpShr:
		name := "VPSLL"
		if v.Op == ir.OpShr {
			name = sign(k, "VPSRA", "VPSRL")
		}
		switch {
		case k.Size() == 1 || name == "VPSRA" && k.Size() == 8:
		case y.Op == ir.OpConst:
			return func(e machine.Emitter) *ir.Value {
				return e.Inst(plain(shift, name+suffix(k)+" $, v0, vd"), y.Imm, e.Arg(0))
			}
		case k.Size() >= 4:
			return direct(binary(shift, name+"V"+suffix(k)), 0)
		}
		return nil
	}
	return direct(intInst(v.Op, k), 0)
}

func floatInst(op ir.Op, k ir.Kind) *ir.Inst {
	s := suffix(k)
	switch op {
	case ir.OpAdd:
		return commutative(floatAdd, "VADD"+s)
	case ir.OpSub:
		return binary(floatAdd, "VSUB"+s)
	case ir.OpMul:
		return commutative(multiply, "VMUL"+s)
	case ir.OpDiv:
		return binary(ir.UnitDivide.Takes(float64(k.Size())/2+2, 12), "VDIV"+s)
	case ir.OpSqrt:
		return unary(ir.UnitDivide.Takes(float64(k.Size())+1, 16), "VSQRT"+s)
	case ir.OpLesser:
		return binary(floatChoice, "VMIN"+s)
	case ir.OpGreater:
		return binary(floatChoice, "VMAX"+s)
	case ir.OpEq, ir.OpLt, ir.OpLe:
		return reading(floatChoice, "VCMP"+s+" $, v1, v0, vd", 1)
	case ir.OpRoundEven, ir.OpFloor, ir.OpCeil, ir.OpTrunc:
		return reading(floatAdd, "VROUND"+s+" $, v0, vd", 0)
	}
	return nil
}

func intInst(op ir.Op, k ir.Kind) *ir.Inst {
	s, size := suffix(k), k.Size()
	switch {
	case op == ir.OpAdd:
		return commutative(logic, "VPADD"+s)
	case op == ir.OpSub:
		return binary(logic, "VPSUB"+s)
	case op == ir.OpAnd:
		return commutative(logic, "VPAND")
	case op == ir.OpOr:
		return commutative(logic, "VPOR")
	case op == ir.OpXor:
		return commutative(logic, "VPXOR")
	case op == ir.OpAndNot:
		return reading(logic, "VPANDN v0, v1, vd", 0)
	case op == ir.OpEq:
		return commutative(logic, "VPCMPEQ"+s)
	case op == ir.OpLt && k.IsSigned():
		return reading(logic, "VPCMPGT"+s+" v0, v1, vd", 0)
	case size == 8:
	case op == ir.OpMin:
		return commutative(logic, "VPMIN"+sign(k, "S", "U")+s)
	case op == ir.OpMax:
		return commutative(logic, "VPMAX"+sign(k, "S", "U")+s)
	case op == ir.OpAbs:
		return unary(logic, "VPABS"+s)
	case op == ir.OpMul && size > 1:
		return commutative(multiply.Times(float64(size)/2), "VPMULL"+s)
	case op == ir.OpMulHigh && size == 2:
		return commutative(multiply, sign(k, "VPMULHW", "VPMULHUW"))
	case op == ir.OpAddSat:
		return commutative(logic, sign(k, "VPADDS", "VPADDUS")+s)
	case op == ir.OpSubSat:
		return binary(logic, sign(k, "VPSUBS", "VPSUBUS")+s)
	case op == ir.OpAverage:
		return commutative(logic, "VPAVG"+s)
	}
	return nil
}

// multiplyAdd takes negations into the instruction.
func multiplyAdd(e machine.Emitter) *ir.Value {
	var negated [3]bool
	args := make([]*ir.Value, 3)
	for i, arg := range e.V.Args {
		if x := negationOf(arg); x != nil {
			arg, negated[i] = x, true
		}
		args[i] = e.Of(arg)
	}
	name := map[bool]string{false: "VFM", true: "VFNM"}[negated[0] != negated[1]] + map[bool]string{false: "ADD", true: "SUB"}[negated[2]]
	return e.Inst(fused(name, suffix(e.V.Kind())), 0, args...)
}

// negationOf returns the float whose sign bit v flips, or nil.
func negationOf(v *ir.Value) *ir.Value {
	if v.Op != ir.OpBitcast {
		return nil
	}
	flip := v.Args[0]
	if flip.Op != ir.OpXor || flip.Kind() != ir.Signed(v.Kind().Size()) || !flip.Args[1].Is(flip.Kind().Least()) {
		return nil
	}
	return flip.Args[0]
}

func selectChoice(v *ir.Value) machine.Rule {
	cond, yes, no := v.Args[0], v.Args[1], v.Args[2]
	return func(e machine.Emitter) *ir.Value {
		switch size := v.Kind().Size(); {
		case no.Is(0):
			return e.Inst(intInst(ir.OpAnd, ir.I64), 0, e.Arg(1), e.Arg(0))
		case yes.Is(0):
			return e.Inst(intInst(ir.OpAndNot, ir.I64), 0, e.Arg(2), e.Arg(0))
		case size >= 4 && cond.Op == ir.OpBitcast && cond.Args[0].Op == ir.OpVector && v.Type.Bytes() == 32:
			var taken int64
			for word := range 8 {
				taken |= cond.Args[0].Data[word*4/cond.Args[0].Kind().Size()] & 1 << word
			}
			return e.Inst(reading(logic, "VPBLENDD $, v1, v0, vd", 1), taken, e.Arg(2), e.Arg(1))
		case size == 2:
		case cond.Op == ir.OpLt && cond.Args[0].Kind().IsSigned() && cond.Args[1].Is(0):
			cond = cond.Args[0] // a blend reads only the sign
		}
		name := map[int]string{1: "VPBLENDVB", 2: "VPBLENDVB", 4: "VBLENDVPS", 8: "VBLENDVPD"}[v.Kind().Size()]
		return e.Inst(reading(blend, name+" v0, v1, v2, vd", 1), 0, e.Of(cond), e.Arg(1), e.Arg(2))
	}
}
