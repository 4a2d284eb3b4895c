package neon

import (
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
	return define(key{o, registers}, rows[o.name].cost, func(inst *ir.Inst) {
		if inst.Forms = []ir.Form{form(o.text(registers), -1)}; registers[1] != '0' {
			inst.Forms[0].Tied = 0
		}
	})
}

// emitter adds vector instructions. Their types matter only for the class of register.
type emitter struct{ machine.Emitter }

func rule(emit func(e emitter) *ir.Value) machine.Rule {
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

// direct is the rule for an instruction on some lowered values, or nil if it lacks that size.
func direct(name string, size int, args ...*ir.Value) machine.Rule {
	if !(opcode{name: name, size: size}).exists() {
		return nil
	}
	return rule(func(e emitter) *ir.Value { return e.do(name, size, e.OfAll(args)...) })
}

// sign returns signed for a signed kind, and otherwise unsigned.
func sign(k ir.Kind, signed, unsigned string) string {
	if k.IsSigned() {
		return signed
	}
	return unsigned
}

// signed returns a mnemonic with the prefix for a kind.
func signed(k ir.Kind, name string) string { return sign(k, "s", "u") + name }
