// Package machine is the back end that all targets share. It turns lowered IR into instructions with
// physical registers, in four steps:
//
//  1. Instruction selection matches each value against the rows of a Target, of which the first
//     that fits wins. A row may cover a tree of values; those left unused are removed as dead code.
//  2. A load with one user, and no store in between, becomes that user's memory operand.
//  3. List scheduling orders the instructions between regions, by critical path and register pressure.
//  4. Register allocation makes one pass, and spills the value whose next use is furthest away.
//
// The cost model then runs the result on a simple out-of-order core.
//
// The input must be legal: Capabilities.Supports holds for each value. The code stays in structured SSA
// until allocation. An integer register holds its value extended to 64 bits, unless no user could tell,
// and a Bool as 0 or 1.
package machine

import "github.com/kerngen/kerngen/internal/ir"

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
	Capabilities

	Registers [NumClasses][]int // that may be allocated
	// FrameRegister, if not zero, is the integer register that is given up to
	// point at an aligned frame when vectors are kept there. Go aligns its
	// stack to 8 bytes, and a slot that straddles a page is very slow.
	FrameRegister int
	Indexed       bool // an address may add a scaled register to its base
	PairsLoads    bool // loads of adjacent vectors become one if they follow each other

	Rows Table
	// Define returns the instruction that a row's text stands for, given the value and the immediate.
	Define func(row *Row, v *ir.Value, imm int64) *ir.Inst
	// Extend wraps x to the kind of the value being selected, and extends it to the whole register.
	Extend func(e Emitter, x *ir.Value) *ir.Value
	// Test returns a value whose Inst has Jumps, for a scalar Bool.
	Test func(e Emitter, cond *ir.Value) *ir.Value
	// Less is the test that its first I64 argument is under its second.
	Less *ir.Inst

	Units      [ir.NumUnits]float64 // how many of each
	VectorRate float64              // vector operations a cycle, of all units together
	IssueRate  float64              // instructions a cycle

	byOp []Table
}

// NewTarget completes a description: it derives the legal operations from the rows.
func NewTarget(t Target) *Target {
	for _, row := range t.Rows {
		for int(row.Op) >= len(t.byOp) {
			t.byOp, t.Legal = append(t.byOp, nil), append(t.Legal, nil)
		}
		if t.byOp[row.Op] = append(t.byOp[row.Op], row); row.If == nil {
			t.Legal[row.Op] = append(t.Legal[row.Op], Operation{row.Form, row.From, row.To})
		}
	}
	return &t
}

// FirstRegisters returns the numbers under n.
func FirstRegisters(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
