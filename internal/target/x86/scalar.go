package x86

import (
	"fmt"
	"math/bits"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// An integer register always holds its value extended to 64 bits, and a Bool as 0 or 1.

func immediate(v *ir.Value) (int64, bool) {
	return v.Imm, v.Op == ir.OpConst && v.Imm == int64(int32(v.Imm))
}

// extension returns the move that extends the low bytes of its source, and the source's width.
func extension(k ir.Kind) (name, width string) {
	switch size := k.Size(); {
	case size == 8:
		return "MOVQ", "q"
	case size == 4 && !k.IsSigned():
		return "MOVLQZX", "l"
	default:
		letter := map[int]string{1: "B", 2: "W", 4: "L"}[size]
		return "MOV" + letter + sign(k, "QSX", "QZX"), map[int]string{1: "b", 2: "w", 4: "l"}[size]
	}
}

// extend wraps a result to its kind.
func extend(e machine.Emitter, x *ir.Value) *ir.Value {
	name, width := extension(e.V.Kind())
	switch name {
	case "MOVQ":
		return x
	case "MOVLQZX":
		return e.Inst(plain(scalar, "MOVL l0, ld"), 0, x)
	}
	return e.Inst(plain(scalar, fmt.Sprintf("%s %s0, qd", name, width)), 0, x)
}

func selectScalar(v *ir.Value) machine.Rule {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	c, isImmediate := immediate(y)
	wrapped := func(inst *ir.Inst, imm int64, args ...*ir.Value) machine.Rule {
		return func(e machine.Emitter) *ir.Value { return extend(e, e.Inst(inst, imm, e.OfAll(args)...)) }
	}
	exact := func(inst *ir.Inst, imm int64, args ...*ir.Value) machine.Rule {
		return func(e machine.Emitter) *ir.Value { return e.Inst(inst, imm, e.OfAll(args)...) }
	}
	either := func(c ir.Cost, name string, others ...ir.Form) *ir.Inst {
		return define(c, append([]ir.Form{{Text: name + " q1, qd", Tied: 0, Mem: 1}, {Text: name + " q0, qd", Tied: 1, Mem: 0}}, others...))
	}
	switch v.Op {
	case ir.OpAdd:
		if v.Kind() == ir.U32 && isImmediate {
			return exact(plain(scalar, "LEAL 0+$, ld"), c, x)
		} else if v.Kind() == ir.U32 {
			return exact(plain(scalar, "LEAL 0+1, ld"), 0, x, y)
		}
		if isImmediate {
			return wrapped(define(scalar, []ir.Form{{Text: "ADDQ $, qd", Tied: 0, Mem: -1}, {Text: "LEAQ 0+$, qd", Tied: -1, Mem: -1}}), c, x)
		}
		for i, term := range v.Args {
			if term.Op == ir.OpMul && v.Kind().Size() == 8 && (term.Args[1].Is(2) || term.Args[1].Is(4) || term.Args[1].Is(8)) && term.Block == v.Block {
				return exact(plain(scalar, "LEAQ 0+1*$, qd"), term.Args[1].Imm, v.Args[1-i], term.Args[0])
			}
		}
		return wrapped(either(scalar, "ADDQ", ir.Form{Text: "LEAQ 0+1, qd", Tied: -1, Mem: -1}), 0, x, y)
	case ir.OpSub:
		return wrapped(define(scalar, []ir.Form{{Text: "SUBQ q1, qd", Tied: 0, Mem: 1}}), 0, x, y)
	case ir.OpMul:
		switch {
		case isImmediate && c > 0 && c&(c-1) == 0:
			return wrapped(updating(scalar, "SHLQ $, qd", 0), int64(bits.TrailingZeros64(uint64(c))), x)
		case isImmediate:
			return wrapped(reading(ir.UnitScalar.Takes(2, 3), "IMUL3Q $, q0, qd", 0), c, x)
		}
		return wrapped(either(ir.UnitScalar.Takes(2, 3), "IMULQ"), 0, x, y)
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		name := map[ir.Op]string{ir.OpAnd: "ANDQ", ir.OpOr: "ORQ", ir.OpXor: "XORQ"}[v.Op]
		if isImmediate {
			return exact(updating(scalar, name+" $, qd", 0), c, x)
		}
		return exact(either(scalar, name), 0, x, y)
	case ir.OpAndNot:
		return exact(reading(scalar, "ANDNQ q0, q1, qd", 0), 0, x, y)
	case ir.OpNeg:
		return wrapped(updating(scalar, "NEGQ qd", 0), 0, x)
	case ir.OpNot:
		if v.Kind() != ir.Bool {
			return wrapped(updating(scalar, "NOTQ qd", 0), 0, x)
		}
		if !x.Op.Compares() {
			return exact(updating(scalar, "XORQ $, qd", 0), 1, x)
		}
		return setFlag
	case ir.OpShl, ir.OpShr:
		name := "SHL"
		if v.Op == ir.OpShr {
			name, wrapped = sign(v.Kind(), "SAR", "SHR"), exact
		}
		if isImmediate {
			return wrapped(updating(scalar, name+"Q $, qd", 0), c, x)
		}
		return wrapped(plain(scalar, name+"XQ q1, q0, qd"), 0, x, y)
	case ir.OpMin, ir.OpMax:
		code := map[ir.Op]string{ir.OpMin: sign(v.Kind(), "GT", "HI"), ir.OpMax: sign(v.Kind(), "LT", "CS")}[v.Op]
		form := func(tied int) ir.Form {
			return ir.Form{Text: fmt.Sprintf("CMPQ qd, q%d; CMOVQ%s q%[1]d, qd", 1-tied, code), Tied: tied, Mem: 1 - tied}
		}
		return exact(define(scalar.Times(2), []ir.Form{form(0), form(1)}), 0, x, y)
	case ir.OpEq, ir.OpLt, ir.OpInRange:
		return setFlag
	case ir.OpSelect:
		return conditionalMove
	case ir.OpConvert, ir.OpBitcast:
		return machine.ScalarConversion(x.Kind(), v.Kind(), extend)
	case ir.OpPopCount:
		return exact(plain(scalar, "POPCNTQ q0, qd"), 0, x)
	case ir.OpTrailingZeros:
		return exact(plain(scalar.Times(2), "TZCNTQ q0, qd"), 0, x)
	}
	return nil
}

// comparison is how to set the flags for a Bool, on arguments from 0 on.
type comparison struct {
	text, code string
	imm        int64
	args       []*ir.Value
	temps      []ir.Type
}

func compare(e machine.Emitter, cond *ir.Value) comparison {
	switch cond.Op {
	case ir.OpNot:
		c := compare(e, cond.Args[0])
		c.code = opposites[c.code]
		return c
	case ir.OpAny:
		if cond.Args[0].Type.Bytes() == zmmBytes {
			return anyLane(e, cond.Args[0])
		}
		if mask := cond.Args[0]; mask.Op == ir.OpNot {
			return comparison{text: "VPMOVMSKB v0, lt; CMPL lt, $", code: "NE", imm: -1, args: e.OfAll(mask.Args), temps: []ir.Type{integerTemp}}
		}
		return comparison{text: "VPMOVMSKB v0, lt; TESTL lt, lt", code: "NE", args: e.OfAll(cond.Args), temps: []ir.Type{integerTemp}}
	case ir.OpEq, ir.OpLt, ir.OpInRange:
		x, y := cond.Args[0], cond.Args[1]
		less, greater := sign(x.Kind(), "LT", "CS"), sign(x.Kind(), "GT", "HI")
		switch cond.Op {
		case ir.OpInRange:
			less, greater = "CS", "HI"
		case ir.OpEq:
			less, greater = "EQ", "EQ"
		}
		if c, ok := immediate(y); ok {
			return comparison{text: "CMPQ q0, $", code: less, imm: c, args: []*ir.Value{e.Of(x)}}
		}
		if c, ok := immediate(x); ok {
			return comparison{text: "CMPQ q0, $", code: greater, imm: c, args: []*ir.Value{e.Of(y)}}
		}
		return comparison{text: "CMPQ q0, q1", code: less, args: e.OfAll(cond.Args)}
	}
	return comparison{text: "TESTQ q0, q0", code: "NE", args: []*ir.Value{e.Of(cond)}}
}

func test(e machine.Emitter, cond *ir.Value) *ir.Value {
	c := compare(e, cond)
	return e.Typed(ir.Type{}, branch(c.text, c.code, needs(c.temps...)), c.imm, c.args...)
}

func setFlag(e machine.Emitter) *ir.Value {
	c := compare(e, e.V)
	return e.Inst(plain(scalar.Times(3), fmt.Sprintf("%s; SET%s bd; MOVBLZX bd, ld", c.text, c.code), needs(c.temps...)), c.imm, c.args...)
}

func conditionalMove(e machine.Emitter) *ir.Value {
	c := compare(e, e.V.Args[0])
	yes, no := len(c.args), len(c.args)+1
	form := func(code string, from, tied int) ir.Form {
		return ir.Form{Text: fmt.Sprintf("%s; CMOVQ%s q%d, qd", c.text, code, from), Tied: tied, Mem: from}
	}
	inst := define(scalar.Times(2), []ir.Form{form(c.code, yes, no), form(opposites[c.code], no, yes)}, needs(c.temps...))
	return e.Inst(inst, c.imm, append(c.args, e.Arg(1), e.Arg(2))...)
}
