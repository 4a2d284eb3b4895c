package x86

import (
	"fmt"
	"math/bits"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// scalarRows has the operations in integer registers.
var scalarRows = machine.Scalars(machine.Table{
	{Op: ir.OpAdd, From: int32s & unsigned, If: byImmediate, Cost: scalar, Text: "LEAL 0+$, ld", Args: "0 $1"},
	{Op: ir.OpAdd, From: int32s & unsigned, Cost: scalar, Text: "LEAL 0+1, ld"},
	{Op: ir.OpAdd, If: byImmediate, Cost: scalar, Text: "ADDQ $, qd=0 | LEAQ 0+$, qd", Args: "0 $1", Wraps: true},
	{Op: ir.OpAdd, From: int64s, If: scales(0), Cost: scalar, Text: "LEAQ 0+1*$, qd", Args: "1 0.0 $0.1"},
	{Op: ir.OpAdd, From: int64s, If: scales(1), Cost: scalar, Text: "LEAQ 0+1*$, qd", Args: "0 1.0 $1.1"},
	{Op: ir.OpAdd, Cost: scalar, Text: either("ADDQ") + " | LEAQ 0+1, qd", Wraps: true},
	{Op: ir.OpSub, Cost: scalar, Text: "SUBQ q1?, qd=0", Wraps: true},
	{Op: ir.OpNeg, Cost: scalar, Text: "NEGQ qd=0", Wraps: true},
	{Op: ir.OpMul, If: byPowerOfTwo, Emit: multiplyByShift},
	{Op: ir.OpMul, If: byScalePlusOne, Emit: multiplyByAddress},
	{Op: ir.OpMul, If: byImmediate, Cost: scalarMul, Text: "IMUL3Q $, q0?, qd", Args: "0 $1", Wraps: true},
	{Op: ir.OpMul, Cost: scalarMul, Text: either("IMULQ"), Wraps: true},
	{Op: ir.OpMin, Cost: scalar.Times(2), Text: extreme("{GT|HI}")},
	{Op: ir.OpMax, Cost: scalar.Times(2), Text: extreme("{LT|CS}")},

	{Op: ir.OpAnd, If: byImmediate, Cost: scalar, Text: "ANDQ $, qd=0", Args: "0 $1"},
	{Op: ir.OpAnd, Cost: scalar, Text: either("ANDQ")},
	{Op: ir.OpOr, If: byImmediate, Cost: scalar, Text: "ORQ $, qd=0", Args: "0 $1"},
	{Op: ir.OpOr, Cost: scalar, Text: either("ORQ")},
	{Op: ir.OpXor, If: byImmediate, Cost: scalar, Text: "XORQ $, qd=0", Args: "0 $1"},
	{Op: ir.OpXor, Cost: scalar, Text: either("XORQ")},
	{Op: ir.OpAndNot, Cost: scalar, Text: "ANDNQ q0?, q1, qd"},
	{Op: ir.OpNot, From: ints, Cost: scalar, Text: "NOTQ qd=0", Wraps: true},
	{Op: ir.OpNot, If: func(v *ir.Value) bool { return v.Args[0].Op.Compares() }, Emit: setFlag},
	{Op: ir.OpNot, Cost: scalar, Text: "XORQ $1, qd=0"},
	{Op: ir.OpShl, If: byImmediate, Cost: scalar, Text: "SHLQ $, qd=0", Args: "0 $1", Wraps: true},
	{Op: ir.OpShl, Cost: scalar, Text: "SHLXQ q1, q0, qd", Wraps: true},
	{Op: ir.OpShr, If: byImmediate, Cost: scalar, Text: "{SAR|SHR}Q $, qd=0", Args: "0 $1"},
	{Op: ir.OpShr, Cost: scalar, Text: "{SAR|SHR}XQ q1, q0, qd"},
	{Op: ir.OpPopCount, From: int64s, Cost: scalar, Text: "POPCNTQ q0, qd"},
	{Op: ir.OpTrailingZeros, From: int64s, Cost: scalar.Times(2), Text: "TZCNTQ q0, qd"},

	{Op: ir.OpEq, Emit: setFlag},
	{Op: ir.OpLt, Emit: setFlag},
	{Op: ir.OpInRange, Emit: setFlag},
	{Op: ir.OpSelect, Emit: conditionalMove},
	{Op: ir.OpConvert, Emit: machine.ConvertScalar},
	{Op: ir.OpBitcast, Emit: machine.ConvertScalar},

	{Op: ir.OpLoad, Emit: loadLow, Cost: scalarLoad, Text: "{extend} @, qd"},
	{Op: ir.OpStore, If: machine.ImmIs(1), Cost: store, Text: "MOVB b0, @", Args: "3"},
	{Op: ir.OpStore, If: machine.ImmIs(2), Cost: store, Text: "MOVW w0, @", Args: "3"},
	{Op: ir.OpStore, If: machine.ImmIs(4), Cost: store, Text: "MOVL l0, @", Args: "3"},
	{Op: ir.OpStore, Cost: store, Text: "MOVQ q0, @", Args: "3"},
})

// either returns the forms of a commutative instruction that overwrites an argument.
func either(name string) string { return name + " q1?, qd=0 | " + name + " q0?, qd=1" }

// extreme returns the forms that replace either argument with the other under a condition code.
func extreme(code string) string {
	return "CMPQ qd=0, q1?; CMOVQ" + code + " q1, qd | CMPQ qd=1, q0?; CMOVQ" + code + " q0, qd"
}

func isImmediate(v *ir.Value) bool { return v.Op == ir.OpConst && v.Imm == int64(int32(v.Imm)) }
func byImmediate(v *ir.Value) bool { return isImmediate(v.Args[1]) }

func byPowerOfTwo(v *ir.Value) bool {
	return byImmediate(v) && bits.OnesCount64(uint64(v.Args[1].Imm)) == 1
}

// scales returns the condition that a term is a product which an address can compute, and is made as often as the sum.
func scales(i int) func(*ir.Value) bool {
	return func(v *ir.Value) bool {
		term := v.Args[i]
		return term.Op == ir.OpMul && term.Block == v.Block &&
			(term.Args[1].Is(2) || term.Args[1].Is(4) || term.Args[1].Is(8))
	}
}

func multiplyByShift(e machine.Emitter) *ir.Value {
	by := bits.TrailingZeros64(uint64(e.V.Args[1].Imm))
	return e.Wrap(e.Inst(inst(scalar, "SHLQ $, qd=0"), int64(by), e.Arg(0)))
}

func byScalePlusOne(v *ir.Value) bool { return v.Args[1].Is(3) || v.Args[1].Is(5) || v.Args[1].Is(9) }

func multiplyByAddress(e machine.Emitter) *ir.Value {
	return e.Wrap(e.Inst(inst(scalar, "LEAQ 0+1*$, qd"), e.V.Args[1].Imm-1, e.Arg(0), e.Arg(0)))
}

// loadLow loads 32 bits without their sign, if that is not needed. Some cores then forward a store at no cost.
func loadLow(e machine.Emitter) *ir.Value {
	if e.V.Kind() != ir.I32 || e.NeedsUpperBits() {
		return nil
	}
	return e.Access(inst(scalarLoad, "MOVL @, ld"), 0, 0)
}

var scalarLoad = ir.UnitLoad.Takes(0.67, 4)

// extension returns the move that extends the low bytes of its source, and the source's width.
func extension(k ir.Kind) (name, width string) {
	if k.Size() == 8 {
		return "MOVQ", "q"
	}
	name = []string{1: "MOVBQ{SX|ZX}", 2: "MOVWQ{SX|ZX}", 4: "MOVLQ{SX|ZX}"}[k.Size()]
	return machine.Spell(name, k, nil), []string{1: "b", 2: "w", 4: "l"}[k.Size()]
}

func extend(e machine.Emitter, x *ir.Value) *ir.Value {
	name, width := extension(e.V.Kind())
	switch name {
	case "MOVQ":
		return x
	case "MOVLQZX":
		return e.Inst(inst(scalar, "MOVL l0, ld"), 0, x)
	}
	return e.Inst(inst(scalar, name+" "+width+"0, qd"), 0, x)
}

var opposites = map[string]string{"LT": "GE", "GE": "LT", "GT": "LE", "LE": "GT",
	"CS": "CC", "CC": "CS", "HI": "LS", "LS": "HI", "EQ": "NE", "NE": "EQ"}

// comparison is how to set the flags for a Bool, on arguments from 0 on.
type comparison struct {
	text, code string
	imm        int64
	args       []*ir.Value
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
			return comparison{"VPMOVMSKB v0, lt; CMPL lt, $", "NE", -1, e.OfAll(mask.Args)}
		}
		return comparison{"VPMOVMSKB v0, lt; TESTL lt, lt", "NE", 0, e.OfAll(cond.Args)}
	case ir.OpEq, ir.OpLt, ir.OpInRange:
		x, y := cond.Args[0], cond.Args[1]
		less, greater := "CS", "HI"
		if cond.Op == ir.OpEq {
			less, greater = "EQ", "EQ"
		} else if cond.Op == ir.OpLt && x.Kind().IsSigned() {
			less, greater = "LT", "GT"
		}
		switch {
		case isImmediate(y):
			return comparison{"CMPQ q0, $", less, y.Imm, []*ir.Value{e.Of(x)}}
		case isImmediate(x):
			return comparison{"CMPQ q0, $", greater, x.Imm, []*ir.Value{e.Of(y)}}
		}
		return comparison{"CMPQ q0, q1", less, 0, e.OfAll(cond.Args)}
	}
	return comparison{"TESTQ q0, q0", "NE", 0, []*ir.Value{e.Of(cond)}}
}

func test(e machine.Emitter, cond *ir.Value) *ir.Value {
	c := compare(e, cond)
	return e.Typed(ir.Type{}, branch(c.text, c.code), c.imm, c.args...)
}

func setFlag(e machine.Emitter) *ir.Value {
	c := compare(e, e.V)
	return e.Inst(inst(scalar.Times(3), c.text+"; SET"+c.code+" bd; MOVBLZX bd, ld"), c.imm, c.args...)
}

func conditionalMove(e machine.Emitter) *ir.Value {
	c := compare(e, e.V.Args[0])
	form := func(code string, from, tied int) string {
		return fmt.Sprintf("%s; CMOVQ%s q%d?, qd=%d", c.text, code, from, tied)
	}
	yes, no := len(c.args), len(c.args)+1
	text := form(c.code, yes, no) + " | " + form(opposites[c.code], no, yes)
	return e.Inst(inst(scalar.Times(2), text), c.imm, append(c.args, e.Arg(1), e.Arg(2))...)
}
