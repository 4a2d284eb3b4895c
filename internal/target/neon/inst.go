package neon

import (
	"strings"
	"sync"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// UnitShuffle stands for the half of the vector pipes that shift, multiply integers and convert.
var (
	scalar     = ir.UnitScalar.Takes(1, 1)
	logic      = ir.UnitLogic.Takes(1, 2)
	floatAdd   = ir.UnitAdd.Takes(1, 3)
	floatMul   = ir.UnitMul.Takes(1, 4)
	shift      = ir.UnitShuffle.Takes(1, 2)
	multiply   = ir.UnitShuffle.Takes(1, 3)
	accumulate = ir.UnitShuffle.Takes(1, 2)
	convert    = ir.UnitShuffle.Takes(1.5, 4)
	crossing   = ir.UnitShuffle.Takes(1.5, 3) // between register files
	divide     = ir.UnitDivide.Takes(5, 11)
	load       = ir.UnitLoad.Takes(1, 6)
	store      = ir.UnitStore.Takes(1, 1)
)

// insts holds one Inst for each key, since the builder shares values by their Inst.
var insts sync.Map

// define returns the instruction for a key, and has describe fill in a new one.
func define[Key comparable](key Key, c ir.Cost, describe func(*ir.Inst)) *ir.Inst {
	shared, ok := insts.Load(key)
	if !ok {
		inst := &ir.Inst{Cost: c}
		describe(inst)
		shared, _ = insts.LoadOrStore(key, inst)
	}
	return shared.(*ir.Inst)
}

func form(text string, tied int) ir.Form { return ir.Form{Text: text, Tied: tied, Mem: -1} }

// plain is an instruction in Go's syntax.
func plain(c ir.Cost, text string) *ir.Inst {
	return define(text, c, func(inst *ir.Inst) {
		inst.Forms, inst.Loads, inst.Stores = []ir.Form{form(text, -1)}, c.Unit == ir.UnitLoad, c.Unit == ir.UnitStore
	})
}

// on returns the instruction on some registers. If they leave out argument 0,
// that is the register which it updates.
func (o opcode) on(registers string) *ir.Inst {
	type key struct {
		opcode
		registers string
	}
	return define(key{o, registers}, encodings[o.name].cost, func(inst *ir.Inst) {
		if inst.Forms = []ir.Form{form(o.text(registers), -1)}; registers[1] != '0' {
			inst.Forms[0].Tied = 0
		}
	})
}

// emitter adds vector instructions. Their types matter only for the class of register.
type emitter struct{ machine.Emitter }

// by makes the Emit of a row.
func by(emit func(e emitter) *ir.Value) func(machine.Emitter) *ir.Value {
	return func(e machine.Emitter) *ir.Value { return emit(emitter{e}) }
}

func lanesOf(k ir.Kind) ir.Type { return ir.Type{Kind: k, Lanes: 16 / k.Size()} }

func (e emitter) vector(inst *ir.Inst, args ...*ir.Value) *ir.Value {
	if e.V.Type.Lanes > 0 {
		return e.Inst(inst, 0, args...)
	}
	return e.Typed(lanesOf(ir.U8), inst, 0, args...)
}

// emit adds an instruction that writes a new register.
func (e emitter) emit(o opcode, args ...*ir.Value) *ir.Value {
	return e.vector(o.on("d01"[:1+len(args)]), args...)
}

// do is emit for an instruction with nothing to choose but its lanes.
func (e emitter) do(name string, size int, args ...*ir.Value) *ir.Value {
	return e.emit(opcode{name: name, size: size}, args...)
}

// update adds an instruction that reads and writes its first argument.
func (e emitter) update(o opcode, args ...*ir.Value) *ir.Value {
	return e.vector(o.on("d12"[:len(args)]), args...)
}

func defineRow(row *machine.Row, v *ir.Value, imm int64) *ir.Inst {
	k := machine.OperandKind(v)
	text := machine.Spell(row.Text, k, nil)
	if row.Form == machine.OnScalars {
		return plain(row.Cost, text)
	}
	o := opcode{name: text, size: k.Size(), imm: imm}
	if name, onBytes := strings.CutSuffix(text, ".b"); onBytes {
		o.name, o.size = name, 1
	}
	return o.on("d01"[:2+strings.Count(encodings[o.name].shape.operands, "M")])
}

// prefixed returns a mnemonic with the prefix for the sign of a kind.
func prefixed(k ir.Kind, name string) string { return machine.Spell("{s|u}", k, nil) + name }
