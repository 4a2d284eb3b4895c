package machine

import (
	"encoding/binary"
	"go/token"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Operand is where a value is.
type Operand struct {
	Kind  Storage
	Class Class
	N     int       // a register's number, or a slot's offset in the frame
	Value *ir.Value // what is there; for Known, a constant, an input, a table or scratch space
}

// Storage tells operands apart.
type Storage int

// The kinds of operand.
const (
	None     Storage = iota
	Register         // register N
	Slot             // in the frame
	Known            // can be had anywhere, from Value alone
	Memory           // at the instruction's Address
	Result           // the function's result number N
)

// Address is base + index*scale + disp.
type Address struct {
	Base, Index Operand
	Scale       int8
	Disp        int64
}

// Op is one step of a finished function.
type Op struct {
	Kind    OpKind
	Text    string // of an Instruction, its form; of a Jump, its mnemonic, or "" if it is always taken
	Dst     Operand
	Args    []Operand
	Temps   []Operand
	Imm     int64
	Address Address
	Label   int
	Note    string
	Pos     token.Pos

	cost  ir.Cost
	block *ir.Block // in which it runs
}

// OpKind tells steps apart.
type OpKind int

// The kinds of step.
const (
	Instruction OpKind = iota
	Move               // Args[0] to Dst, at least one of which is a register
	Label
	LoopLabel // a label worth aligning
	Jump
	Return
)

// Code is a function with physical registers.
type Code struct {
	Ops          []Op
	FrameSize    int
	AlignedFrame bool    // slots are relative to the target's FrameRegister
	HotSize      int     // instructions in the hottest loop
	Spills       int     // moves to and from the frame in the hottest loop
	Cycles       float64 // what the model expects of one call, at the expected trip counts
}

// Bytes returns a constant vector or table as it lies in memory.
func Bytes(v *ir.Value) []byte {
	size, lanes := v.Kind().Size(), v.Data
	switch v.Op {
	case ir.OpTable:
		size = 1
	case ir.OpConst:
		lanes = slices.Repeat([]int64{v.Imm}, v.Type.Lanes)
	}
	var data []byte
	for _, lane := range lanes {
		data = binary.LittleEndian.AppendUint64(data, uint64(lane))[:len(data)+size]
	}
	return data
}
