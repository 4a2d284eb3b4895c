package neon

import (
	"math/bits"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

var shuffleRows = machine.Table{
	{Op: ir.OpSplat, If: machine.FromInteger, Text: "dup"},
	{Op: ir.OpSplat, Text: "dup/lane", Args: "0 $"},
	{Op: ir.OpExtract, Emit: by(extract)},
	{Op: ir.OpAny, Emit: setFlag},
	{Op: ir.OpMaskBits, Emit: by(func(e emitter) *ir.Value { return e.maskBits(e.V.Args[0]) })},
	{Op: ir.OpPart, Text: "ext.b", Args: "0 0 $"},
	{Op: ir.OpSlide, Text: "ext.b", Args: "0 1 $"},
	{Op: ir.OpReverse, Emit: permutation(func(v *ir.Value, i int64) int64 { return i ^ int64(16-v.Kind().Size()) })},
	{Op: ir.OpShuffle, Emit: permutation(func(v *ir.Value, i int64) int64 { return v.Data[i] })},
	{Op: ir.OpLookup, Text: "tbl.b"},
	{Op: ir.OpUnzip, If: machine.ImmIs(0), Text: "uzp1"},
	{Op: ir.OpUnzip, Text: "uzp2"},
	{Op: ir.OpZip, If: machine.ImmIs(0), Text: "zip1"},
	{Op: ir.OpZip, Text: "zip2"},
	{Op: ir.OpJoin, If: machine.OpAt("1", ir.OpNarrow), Emit: by(narrowIntoUpperHalf)},
	{Op: ir.OpJoin, Emit: by(func(e emitter) *ir.Value { return e.do("zip1", 8, e.Arg(0), e.Arg(1)) })},
	{Op: ir.OpCompress, To: ints&^int8s | floats, Emit: by(compress)},
	{Op: ir.OpExpand, To: ints&^int8s | floats, Emit: by(expand)},
}

// extract takes a lane from where it lay before an OpPart moved it.
func extract(e emitter) *ir.Value {
	x, lane, size := e.V.Args[0], e.V.Imm, int64(e.V.Kind().Size())
	if x.Op == ir.OpPart && x.Imm%size == 0 {
		x, lane = x.Args[0], lane+x.Imm/size
	}
	return e.lane(e.V.Kind(), e.Of(x), lane)
}

// repeatLane is the instruction that fills a register with one lane. Its values have the lane in Imm.
func repeatLane(size int, lane int64) *ir.Inst {
	return opcode{name: "dup/lane", size: size, imm: lane}.on("d0")
}

// permutation gives each byte the one that source names, or zero if that is negative.
func permutation(source func(v *ir.Value, i int64) int64) func(machine.Emitter) *ir.Value {
	return by(func(e emitter) *ir.Value {
		return e.do("tbl", 1, e.Arg(0), e.Vector(lanesOf(ir.I8), func(i int64) int64 { return source(e.V, i) }))
	})
}

// lane moves one lane of x to an integer register.
func (e emitter) lane(k ir.Kind, x *ir.Value, lane int64) *ir.Value {
	name := prefixed(k, "mov")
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
	return permuteByMask(e, table)
}

// expand gives each lane the one whose number is the count of those chosen before it.
func expand(e emitter) *ir.Value {
	size := e.V.Kind().Size()
	table := make([]int64, 16<<e.V.Type.Lanes)
	for i := range table {
		table[i] = int64(bits.OnesCount8(uint8(i/16)&(1<<(i%16/size)-1))*size + i%size)
	}
	return permuteByMask(e, table)
}

func permuteByMask(e emitter, table []int64) *ir.Value {
	start := e.Make(ir.Value{Op: ir.OpTable, Type: ir.Scalar(ir.Ptr), Data: table})
	row := e.Typed(start.Type, plain(scalar, "ADD R%1<<%i, R%0, R%d"), 4, start, e.maskBits(e.V.Args[1]))
	order := e.Make(ir.Value{Op: ir.OpInst, Type: e.V.Type, Inst: plain(load, "FMOVQ %a, F%d"),
		Args: []*ir.Value{row}, Access: ir.Access{ReadOnly: true}})
	return e.do("tbl", 1, e.Arg(0), order)
}
