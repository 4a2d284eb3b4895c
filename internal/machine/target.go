// Package machine turns lowered IR into instructions with physical registers,
// for any target. A target is a Target value: tables and a selection function.
package machine

import (
	"encoding/binary"
	"go/token"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Class is a kind of register.
type Class int

// The register classes.
const (
	Integer Class = iota
	Vector
	Predicate // holds masks, on targets that have such registers
	NumClasses
)

// Target describes a machine.
type Target struct {
	VectorBytes int
	MaskedSize  int               // the smallest element that loads and stores can mask; zero if none
	Registers   [NumClasses][]int // that may be allocated
	// FrameRegister, if not zero, is the integer register that is given up to
	// point at an aligned frame when vectors are kept there. Go aligns its
	// stack to 8 bytes, and a slot that straddles a page is very slow.
	FrameRegister int
	Indexed       bool // an address may add a scaled register to its base
	Streams       bool // it heeds Access.Streaming
	PairsLoads    bool // loads of adjacent vectors become one if they follow each other

	// GroupRegisters is how many of the last vector registers are not allocated in
	// a function with grouped loads or stores, whose fields pass through them.
	GroupRegisters int

	// Select returns how to compute a lowered value, or nil if the target has
	// no way to, in which case lowering expands it. Every target must take the
	// scalar operations that InIntegerRegister accepts.
	Select func(v *ir.Value) Rule
	// Test returns a value whose Inst has Jumps, for a scalar Bool.
	Test func(e Emitter, cond *ir.Value) *ir.Value
	// Less is the test that its first I64 argument is under its second.
	Less *ir.Inst

	Units      [ir.NumUnits]float64 // how many of each
	VectorRate float64              // vector operations a cycle, of all units together
	IssueRate  float64              // instructions a cycle
}

// Class returns the class of register that holds a type.
func (t *Target) Class(typ ir.Type) Class {
	switch {
	case typ.Lanes == 0:
		return Integer
	case typ.Kind.IsMask() && len(t.Registers[Predicate]) > 0:
		return Predicate
	}
	return Vector
}

// Has reports whether the target has an operation from registers of some kinds to one of kind k.
func (t *Target) Has(op ir.Op, k ir.Kind, from ...ir.Kind) bool {
	probe := &ir.Value{Op: op, Type: t.Full(k)}
	for _, arg := range from {
		probe.Args = append(probe.Args, &ir.Value{Op: ir.OpParam, Type: t.Full(arg)})
	}
	return t.Select(probe) != nil
}

// Full returns the type of a vector register of some kind.
func (t *Target) Full(k ir.Kind) ir.Type { return ir.Type{Kind: k, Lanes: t.VectorBytes / k.Size()} }

// InIntegerRegister reports whether a scalar operation is done in integer
// registers. Others are done in the first lane of a vector.
func InIntegerRegister(v *ir.Value) bool {
	last := v.Args[len(v.Args)-1]
	if v.Kind().IsFloat() || last.Kind().IsFloat() {
		return false
	}
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpNeg, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot, ir.OpNot, ir.OpMin, ir.OpMax,
		ir.OpEq, ir.OpLt, ir.OpInRange, ir.OpSelect, ir.OpConvert, ir.OpBitcast:
		return true
	case ir.OpShl, ir.OpShr:
		return last.Op == ir.OpConst || v.Kind().Size() < 8
	case ir.OpPopCount, ir.OpTrailingZeros:
		return v.Kind().Size() == 8
	}
	return false
}

// Operand is where a value is.
type Operand struct {
	Kind  OperandKind
	Class Class
	N     int       // a register's number, or a slot's offset in the frame
	Value *ir.Value // what is there; for Known, a constant, an input, a table or scratch space
}

// OperandKind tells operands apart.
type OperandKind int

// The kinds of operand.
const (
	None     OperandKind = iota
	Register             // register N
	Slot                 // in the frame
	Known                // can be had anywhere, from Value alone
	Memory               // at the instruction's Address
	Result               // the function's result number N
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
