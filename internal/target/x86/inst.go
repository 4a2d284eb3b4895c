package x86

import (
	"fmt"
	"sync"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

var (
	scalar      = ir.UnitScalar.Takes(1, 1)
	logic       = ir.UnitLogic.Takes(1, 1)
	floatAdd    = ir.UnitAdd.Takes(1, 4)
	floatChoice = ir.UnitMul.Takes(1, 2)
	multiply    = ir.UnitMul.Takes(1, 4)
	shift       = ir.UnitShuffle.Takes(0.75, 1)
	shuffle     = ir.UnitShuffle.Takes(1, 1)
	crossing    = ir.UnitShuffle.Takes(1.5, 4) // between segments or register files
	blend       = ir.UnitMul.Takes(1, 2)
	load        = ir.UnitLoad.Takes(1, 7)
	store       = ir.UnitStore.Takes(1, 1)
)

// insts holds one Inst for each instKey, since the builder shares values by their Inst.
var insts sync.Map

// instKey holds the cost too, or else the kernel that was compiled first would set it.
type instKey struct {
	text, jump string
	ir.Cost
}

// define returns the instruction with some forms. options adjust a new one.
func define(c ir.Cost, forms []ir.Form, options ...func(*ir.Inst)) *ir.Inst {
	inst := &ir.Inst{Forms: forms, Cost: c}
	for _, option := range options {
		option(inst)
	}
	shared, _ := insts.LoadOrStore(instKey{forms[0].Text, inst.Jumps[0], c}, inst)
	return shared.(*ir.Inst)
}

// plain is an instruction on registers alone.
func plain(c ir.Cost, text string, options ...func(*ir.Inst)) *ir.Inst {
	return define(c, []ir.Form{{Text: text, Tied: -1, Mem: -1}}, options...)
}

// reading is an instruction whose argument mem may be in memory.
func reading(c ir.Cost, text string, mem int) *ir.Inst {
	return define(c, []ir.Form{{Text: text, Tied: -1, Mem: mem}})
}

// updating is an instruction that overwrites its argument tied.
func updating(c ir.Cost, text string, tied int, options ...func(*ir.Inst)) *ir.Inst {
	return define(c, []ir.Form{{Text: text, Tied: tied, Mem: -1}}, options...)
}

func unary(c ir.Cost, name string) *ir.Inst  { return reading(c, name+" v0, vd", 0) }
func binary(c ir.Cost, name string) *ir.Inst { return reading(c, name+" v1, v0, vd", 1) }

func commutative(c ir.Cost, name string) *ir.Inst {
	return define(c, []ir.Form{{Text: name + " v1, v0, vd", Tied: -1, Mem: 1}, {Text: name + " v0, v1, vd", Tied: -1, Mem: 0}})
}

// fused is a multiply-add. Its forms let any argument be overwritten and any be in memory.
func fused(name, suffix string) *ir.Inst {
	form := func(order, mem, other, tied int) ir.Form {
		return ir.Form{Text: fmt.Sprintf("%s%d%s v%d, v%d, vd", name, order, suffix, mem, other), Tied: tied, Mem: mem}
	}
	return define(multiply, []ir.Form{form(231, 1, 0, 2), form(231, 0, 1, 2), form(213, 2, 1, 0), form(213, 2, 0, 1), form(132, 1, 2, 0), form(132, 0, 2, 1)})
}

var opposites = map[string]string{"LT": "GE", "GE": "LT", "GT": "LE", "LE": "GT", "CS": "CC", "CC": "CS", "HI": "LS", "LS": "HI", "EQ": "NE", "NE": "EQ"}

// branch is a test that holds under a condition code.
func branch(text, code string, options ...func(*ir.Inst)) *ir.Inst {
	return plain(scalar, text, append(options, func(inst *ir.Inst) { inst.Jumps = [2]string{"J" + opposites[code], "J" + code} })...)
}

func loads(inst *ir.Inst)  { inst.Loads = true }
func stores(inst *ir.Inst) { inst.Stores = true }
func early(inst *ir.Inst)  { inst.Early = true }
func whole(inst *ir.Inst)  { inst.Loads, inst.Plain = true, true }

func needs(temps ...ir.Type) func(*ir.Inst) { return func(inst *ir.Inst) { inst.Temps = temps } }

var (
	integerTemp = ir.Scalar(ir.I64)
	vectorTemp  = ir.Type{Kind: ir.I64, Lanes: 1}
)

// direct is the rule for an instruction that takes the value's own arguments.
func direct(inst *ir.Inst, imm int64) machine.Rule {
	if inst == nil {
		return nil
	}
	return func(e machine.Emitter) *ir.Value { return e.Inst(inst, imm, e.OfAll(e.V.Args)...) }
}

// suffix returns the ending of a vector instruction's name for some lanes.
func suffix(k ir.Kind) string {
	if k.IsFloat() {
		return map[int]string{4: "PS", 8: "PD"}[k.Size()]
	}
	return map[int]string{1: "B", 2: "W", 4: "D", 8: "Q"}[k.Size()]
}

// sign returns signed for a signed kind, and otherwise unsigned.
func sign(k ir.Kind, signed, unsigned string) string {
	if k.IsSigned() {
		return signed
	}
	return unsigned
}
