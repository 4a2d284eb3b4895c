package neon

import (
	"fmt"
	"math/bits"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

func selectShuffle(v *ir.Value) machine.Rule {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	size := v.Kind().Size()
	switch v.Op {
	case ir.OpSplat:
		if x.Type.Lanes == 0 {
			return direct("dup", size, x)
		}
		return rule(func(e emitter) *ir.Value { return e.Inst(repeatLane(size, v.Imm), v.Imm, e.Arg(0)) })
	case ir.OpExtract:
		lane := v.Imm
		if x.Op == ir.OpPart && x.Imm%int64(size) == 0 {
			x, lane = x.Args[0], lane+x.Imm/int64(size)
		}
		return rule(func(e emitter) *ir.Value { return e.lane(v.Kind(), e.Of(x), lane) })
	case ir.OpAny:
		return setFlag
	case ir.OpMaskBits:
		return rule(func(e emitter) *ir.Value { return e.maskBits(x) })
	case ir.OpPart, ir.OpSlide:
		return rule(func(e emitter) *ir.Value { return e.emit(opcode{name: "ext", size: 1, imm: v.Imm}, e.Of(x), e.Of(y)) })
	case ir.OpReverse:
		return permutation(func(i int64) int64 { return i ^ int64(16-size) })
	case ir.OpShuffle:
		return permutation(func(i int64) int64 { return v.Data[i] })
	case ir.OpLookup:
		return direct("tbl", 1, x, y)
	case ir.OpUnzip:
		return direct(fmt.Sprint("uzp", 1+v.Imm), size, x, y)
	case ir.OpZip:
		return direct(fmt.Sprint("zip", 1+v.Imm), size, x, y)
	case ir.OpWiden:
		return rule(func(e emitter) *ir.Value {
			wider := e.extended(e.lastHalf(v))
			if v.Kind().IsFloat() && x.Kind().IsInt() {
				return e.do("scvtf", size, wider)
			}
			return wider
		})
	case ir.OpNarrow:
		return rule(func(e emitter) *ir.Value { return e.narrowed(v, nil) })
	case ir.OpJoin:
		if y.Op == ir.OpNarrow {
			return rule(func(e emitter) *ir.Value { return e.narrowed(y, e.Arg(0)) })
		}
		return direct("zip1", 8, x, y)
	case ir.OpPack, ir.OpPackSat:
		return rule(pack)
	case ir.OpMulLow, ir.OpMulLowSigned:
		name := map[ir.Op]string{ir.OpMulLow: "umull", ir.OpMulLowSigned: "smull"}[v.Op]
		return rule(func(e emitter) *ir.Value { return e.do(name, 4, e.lowWords(x), e.lowWords(y)) })
	case ir.OpSumLanes:
		if size == 2*x.Kind().Size() {
			return direct(signed(x.Kind(), "addlp"), size/2, x)
		}
	case ir.OpCompress:
		if size > 1 {
			return rule(compress)
		}
	}
	return nil
}

// repeatLane is the instruction that fills a register with one lane. Its values have the lane in Imm.
func repeatLane(size int, lane int64) *ir.Inst {
	return opcode{name: "dup/lane", size: size, imm: lane % int64(16/size)}.on("d0")
}

// permutation is the rule that gives each byte the one that source names, or zero if that is negative.
func permutation(source func(i int64) int64) machine.Rule {
	return rule(func(e emitter) *ir.Value { return e.do("tbl", 1, e.Arg(0), e.Vector(lanesOf(ir.I8), source)) })
}

// lane moves one lane of x to an integer register.
func (e emitter) lane(k ir.Kind, x *ir.Value, lane int64) *ir.Value {
	name := signed(k, "mov")
	if k.Size() == 8 {
		name = "umov/64"
	}
	return e.Typed(ir.Scalar(k), opcode{name: name, size: k.Size(), imm: lane}.on("d0"), 0, x)
}

// weigh adds up the weights of a mask's true lanes, in groups of at most most lanes.
func (e emitter) weigh(mask *ir.Value, most int, weight func(lane int64) int64) *ir.Value {
	size := mask.Kind().Size()
	sum := e.do("and", 1, e.Of(mask), e.Vector(lanesOf(ir.Unsigned(size)), weight))
	for n := min(mask.Type.Lanes, most); n > 1; n /= 2 {
		sum = e.do("addp", size, sum, sum)
	}
	return sum
}

func (e emitter) maskBits(mask *ir.Value) *ir.Value {
	return e.lane(ir.U16, e.weigh(mask, 8, func(lane int64) int64 { return 1 << (lane % 8) }), 0)
}

// compress permutes by a table that has the bytes to take for each mask.
func compress(e emitter) *ir.Value {
	size := e.V.Kind().Size()
	table := make([]int64, 16<<e.V.Type.Lanes)
	for i := range table {
		remaining := uint8(i / 16)
		for range i % 16 / size {
			remaining &= remaining - 1
		}
		table[i] = int64(bits.TrailingZeros8(remaining)*size + i%size)
	}
	start := e.Make(ir.Value{Op: ir.OpTable, Type: ir.Scalar(ir.Ptr), Data: table})
	row := e.Typed(start.Type, plain(scalar, "ADD R%1<<%i, R%0, R%d"), 4, start, e.maskBits(e.V.Args[1]))
	order := e.Make(ir.Value{Op: ir.OpInst, Type: e.V.Type, Inst: plain(load, "FMOVQ %a, F%d"), Args: []*ir.Value{row}, Access: ir.Access{ReadOnly: true}})
	return e.do("tbl", 1, e.Arg(0), order)
}
