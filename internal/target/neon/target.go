// Package neon describes the arm64 targets as tables of selection rows, and prints their code.
//
// An instruction's text may hold several instructions with "; " between them. Scalar instructions,
// moves and accesses to memory are in Go's syntax. Vector arithmetic, most of which Go's assembler
// lacks, is an opcode from encode.go followed by Arm's syntax. In both, %0 to %3 are the numbers of the
// arguments' registers and %d the result's, %a is the value's address, %i its immediate, and %j to %l
// the numbers after that.
//
// A row for vectors gives only a mnemonic, which brings its operands and its cost from the encodings.
// It works on the operand's lanes, or on bytes if ".b" follows. "{a|b}" is a for a signed operand and b for others.
package neon

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// integerRegisters leaves out R17, which points at the constants; R18,
// which darwin and windows own; R26 and R27, which Go's compiler and assembler
// do; and g, the frame pointer and the link register.
var integerRegisters = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 19, 20, 21, 22, 23, 24, 25}

const (
	vectorRegisters = 32
	// groupRegisters is how many of them, the last, structure loads and stores go through.
	groupRegisters = 4
	// leastFields leaves pairs to one shuffle each, which is what LD2 and ST2 do inside.
	leastFields = 3
)

// The targets. Their costs are those of Neoverse V1 and V2.
var (
	// Base is what every arm64 CPU has.
	Base = neon(nil)
	// Dot adds the dot-product instructions.
	Dot = neon(dotRows)
)

func neon(extensions machine.Table) *machine.Target {
	return machine.NewTarget(machine.Target{
		Capabilities: machine.Capabilities{VectorBytes: 16, LeastFields: leastFields, MostFields: groupRegisters},
		Registers:    [...][]int{integerRegisters, machine.FirstRegisters(vectorRegisters), nil},
		PairsLoads:   true,
		Rows:         slices.Concat(extensions, scalarRows, lanewiseRows, shuffleRows, wideningRows, memoryRows),
		Define:       defineRow,
		Extend:       extend,
		Test:         test,
		Less:         branch("CMP R%1, R%0", "LT"),
		Units: [ir.NumUnits]float64{ir.UnitScalar: 4, ir.UnitLogic: 4, ir.UnitAdd: 4, ir.UnitMul: 4, ir.UnitShuffle: 2,
			ir.UnitDivide: 1, ir.UnitLoad: 3, ir.UnitStore: 2},
		VectorRate: 4,
		IssueRate:  6,
	})
}

// The sets of kinds in rows.
const (
	signed, unsigned, floats, masks = machine.Signed, machine.Unsigned, machine.Floats, machine.Masks
	int8s, int16s, int32s, int64s   = machine.Int8, machine.Int16, machine.Int32, machine.Int64

	ints = signed | unsigned
)
