package neon

import (
	"fmt"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// vectorMoves are the loads and stores of a register's first bytes. Go's assembler has none for fewer.
var vectorMoves = map[int]string{4: "FMOVS", 8: "FMOVD", 16: "FMOVQ"}

var memoryRows = machine.Table{
	{Op: ir.OpLoad, Form: machine.OnScalars, Emit: by(func(e emitter) *ir.Value { return e.loadInteger(e.V.Kind()) })},
	{Op: ir.OpLoad, Emit: by(func(e emitter) *ir.Value { return e.loadBytes(int(e.V.Imm)) })},
	{Op: ir.OpLoadSplat, Emit: by(loadSplat)},
	{Op: ir.OpStore, Form: machine.OnScalars, Emit: by(storeImmBytes)},
	{Op: ir.OpStore, Emit: by(storeImmBytes)},
	{Op: ir.OpLoadGroup, Emit: by(accessGroup)},
	{Op: ir.OpStoreGroup, Emit: by(accessGroup)},
	{Op: ir.OpResult, Emit: by(takeField)},
	{Op: ir.OpPrefetch, Emit: by(prefetch)},
}

// loadSplat loads a wide element and then repeats it, so that a product can use the lane where it lies.
func loadSplat(e emitter) *ir.Value {
	size := e.V.Kind().Size()
	if size < 4 {
		return e.loadBytes(size)
	}
	return e.vector(repeatLane(size, 0), e.loadBytes(size))
}

func storeImmBytes(e emitter) *ir.Value { return e.storeBytes(int(e.V.Imm), e.V.Args[3]) }

func prefetch(e emitter) *ir.Value {
	return e.ordered(ir.Type{}, load, "PRFM %a, PLDL1KEEP", 0, e.displaced(e.V.Disp))
}

func (e emitter) loadInteger(k ir.Kind) *ir.Value {
	return e.access(ir.Scalar(k), plain(ir.UnitLoad.Takes(1, 4), moveName(k)+" %a, R%d"), k.Size())
}

// loadBytes loads the first bytes of a register. One or two are repeated throughout.
func (e emitter) loadBytes(n int) *ir.Value {
	if n < 4 {
		return e.do("dup", n, e.loadInteger(ir.Unsigned(n)))
	}
	return e.access(e.V.Type, plain(load, vectorMoves[n]+" %a, F%d"), n)
}

func (e emitter) storeBytes(n int, value *ir.Value) *ir.Value {
	x := e.Of(value)
	if value.Type.Lanes > 0 && n >= 4 {
		return e.access(ir.Type{}, plain(store, vectorMoves[n]+" F%0, %a"), n, x)
	} else if value.Type.Lanes > 0 {
		x = e.lane(ir.Unsigned(n), x, 0)
	}
	return e.access(ir.Type{}, plain(store, moveName(ir.Signed(n))+" R%0, %a"), n, x)
}

// access emits an instruction on n bytes of the memory that V names. An address
// has room for a short displacement, or else for an index in units of 1 or n.
func (e emitter) access(t ir.Type, inst *ir.Inst, n int, args ...*ir.Value) *ir.Value {
	v := ir.Value{Op: ir.OpInst, Type: t, Inst: inst, Access: e.V.Access, Args: append(args, e.Arg(0))}
	sum, size := e.V.Args[0], int64(n)
	switch {
	case v.Disp == 0 && n < 16 && sum.Op == ir.OpAdd && sum.Block == e.V.Block && sum.Args[1].Op != ir.OpConst:
		index, shift := shifted(sum.Args[1])
		if 1<<shift != n {
			index, shift = sum.Args[1], 0
		}
		v.Args, v.Scale = append(args, e.Of(sum.Args[0]), e.Of(index)), 1<<shift
	case -256 <= v.Disp && v.Disp < 256, v.Disp > 0 && v.Disp%size == 0 && v.Disp/size < 4096:
	default:
		// Neighbouring accesses share the larger part.
		v.Args[len(args)], v.Disp = e.displaced(v.Disp&^255), v.Disp&255
	}
	return e.Make(v)
}

// displaced returns the base of V's address, some bytes further on.
func (e emitter) displaced(by int64) *ir.Value {
	switch c := e.Int(by); {
	case by == 0:
		return e.Arg(0)
	case isSmall(c):
		return e.Typed(c.Type, plain(scalar, "ADD $%i, R%0, R%d"), by, e.Arg(0))
	default:
		return e.Typed(c.Type, plain(scalar, "ADD R%1, R%0, R%d"), 0, e.Arg(0), c)
	}
}

// gathered returns the load that fills each lane of a tree of constant choices, or nil if there is none.
func gathered(v *ir.Value) (loads []*ir.Value) {
	for lane := range v.Type.Lanes {
		x := v
		for x.Op == ir.OpSelect && x.Args[0].Uncast().Op == ir.OpVector {
			x = x.Args[2+x.Args[0].Uncast().Data[lane]]
		}
		if x.Op != ir.OpLoadSplat || x.Kind().Size() < 4 {
			return nil
		}
		loads = append(loads, x)
	}
	return loads
}

func joinGathered(e emitter) *ir.Value { return e.interleave(gathered(e.V)) }

// interleave puts the elements of some OpLoadSplats side by side, without repeating them first.
func (e emitter) interleave(loads []*ir.Value) *ir.Value {
	n := len(loads) / 2
	if n == 0 {
		return e.Of(loads[0]).Args[0]
	}
	return e.do("zip1", n*e.V.Kind().Size(), e.interleave(loads[:n]), e.interleave(loads[n:]))
}

// A structure load or store needs consecutive registers, so its fields pass
// through fixed ones. To keep their order, whatever writes those counts as a
// store and whatever reads them as a load.

const firstGroupRegister = vectorRegisters - groupRegisters

// The moves into and out of the group register that Imm names.
const (
	putField = "VMOV V%0.B16, V%i.B16"
	getField = "VMOV V%i.B16, V%d.B16"
)

// ordered emits an instruction on an address that counts as a load if it has a result, and else as a store.
func (e emitter) ordered(t ir.Type, c ir.Cost, text string, imm int64, args ...*ir.Value) *ir.Value {
	return e.Typed(t, define(text, c, func(inst *ir.Inst) {
		inst.Forms, inst.Loads, inst.Stores = []ir.Form{form(text, -1)}, t.Kind != ir.Void, t.Kind == ir.Void
	}), imm, args...)
}

func accessGroup(e emitter) *ir.Value {
	base, k := e.displaced(e.V.Disp), e.V.Kind()
	for i, field := range e.V.Args[2:] {
		k = field.Kind()
		e.ordered(ir.Type{}, ir.Cost{}, putField, firstGroupRegister+int64(i), e.Of(field), base)
	}
	list := make([]string, e.V.Imm)
	for i := range list {
		list[i] = fmt.Sprintf("V%%%c.%s", 'i'+i, map[int]string{1: "B16", 2: "H8", 4: "S4", 8: "D2"}[k.Size()])
	}
	format := "VLD%d %%a, [%s]"
	if e.V.Op == ir.OpStoreGroup {
		format = "VST%d [%s], %%a"
	}
	text := fmt.Sprintf(format, len(list), strings.Join(list, ", "))
	return e.ordered(ir.Type{}, logic.Times(float64(len(list))), text, firstGroupRegister, base)
}

// takeField selects a result of a grouped load, which it directly follows.
func takeField(e emitter) *ir.Value {
	return e.ordered(e.V.Type, ir.Cost{Delay: load.Delay}, getField, firstGroupRegister+e.V.Imm, e.Arg(0).Args...)
}
