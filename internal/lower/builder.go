package lower

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/opt"
)

// builder makes values that each fill one register.
type builder struct {
	*opt.Builder
	target *machine.Capabilities
}

// full returns the type of a register of some kind.
func (b builder) full(k ir.Kind) ir.Type { return b.target.Full(k) }

func (b builder) constant(k ir.Kind, bits int64) *ir.Value { return b.Const(b.full(k), bits) }

// op makes an operation that yields a register of some kind.
func (b builder) op(op ir.Op, k ir.Kind, imm int64, args ...*ir.Value) *ir.Value {
	return b.Make(ir.Value{Op: op, Type: b.full(k), Imm: imm, Args: args})
}

// part returns a register that starts with the bytes of x from offset on.
func (b builder) part(x *ir.Value, offset int) *ir.Value {
	return b.op(ir.OpPart, x.Kind(), int64(offset%segment), b.op(ir.OpPart, x.Kind(), int64(offset-offset%segment), x))
}

// rearrange makes an operation that moves lanes as its Data says.
func (b builder) rearrange(op ir.Op, data []int64, args ...*ir.Value) *ir.Value {
	return b.Make(ir.Value{Op: op, Type: args[0].Type, Args: args, Data: data})
}

// casts reads the bits of some registers as lanes of a kind.
func (b builder) casts(k ir.Kind, all registers) registers {
	return apply(all, func(x *ir.Value) *ir.Value { return b.Bitcast(k, x) })
}

// times multiplies by a constant.
func (b builder) times(x *ir.Value, factor int) *ir.Value { return b.OpImm(ir.OpMul, x, int64(factor)) }

// fixedMask returns the mask, of some size, of the lanes that are chosen.
func (b builder) fixedMask(size int, chosen func(lane int) bool) *ir.Value {
	lanes := b.Vector(b.full(ir.Signed(size)), func(lane int64) int64 { return -ir.Truth(chosen(int(lane))) })
	return b.Bitcast(ir.Mask(size), lanes)
}

func (b builder) anyLane(mask *ir.Value) *ir.Value {
	return b.Make(ir.Value{Op: ir.OpAny, Type: ir.Scalar(ir.Bool), Args: registers{mask}})
}

// shuffle rearranges the lanes of each segment. A negative source gives zero.
func (b builder) shuffle(x *ir.Value, size int, source func(lane int) int) *ir.Value {
	bytes, same := make([]int64, segment), true
	for i := range bytes {
		bytes[i] = max(int64(source(i/size)*size+i%size), -1)
		same = same && bytes[i] == int64(i)
	}
	if same {
		return x
	}
	return b.rearrange(ir.OpShuffle, bytes, x)
}

type registers = []*ir.Value

func each(n int, register func(i int) *ir.Value) registers {
	all := make(registers, n)
	for i := range all {
		all[i] = register(i)
	}
	return all
}

func apply(all registers, change func(x *ir.Value) *ir.Value) registers {
	return each(len(all), func(i int) *ir.Value { return change(all[i]) })
}

func every(all registers, holds func(x *ir.Value) bool) bool {
	return !slices.ContainsFunc(all, func(x *ir.Value) bool { return !holds(x) })
}
