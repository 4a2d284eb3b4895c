// Package neon describes arm64 targets, and prints their code.
//
// An instruction's text may hold several instructions with "; " between them.
// Scalar instructions, moves and accesses to memory are in Go's syntax. Vector
// arithmetic, most of which Go's assembler lacks, is an opcode from encode.go
// followed by Arm's syntax. In both, %0 to %3 are the numbers of the arguments'
// registers and %d the result's, %a is the value's address, %i its immediate,
// and %j to %l the numbers after that.
package neon

import (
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
)

// The targets. Their costs are those of Neoverse V1 and V2.
var (
	// Base is what every arm64 CPU has.
	Base = newTarget(false)
	// Dot adds the dot-product instructions.
	Dot = newTarget(true)
)

func newTarget(hasDot bool) *machine.Target {
	vectors := make([]int, vectorRegisters)
	for i := range vectors {
		vectors[i] = i
	}
	return &machine.Target{
		VectorBytes:    16,
		Registers:      [machine.NumClasses][]int{machine.Integer: integerRegisters, machine.Vector: vectors},
		GroupRegisters: groupRegisters,
		PairsLoads:     true,
		Select:         func(v *ir.Value) machine.Rule { return selectAny(v, hasDot) },
		Test:           test,
		Less:           branch("CMP R%1, R%0", "LT"),
		Units: [ir.NumUnits]float64{ir.UnitScalar: 4, ir.UnitLogic: 4, ir.UnitAdd: 4, ir.UnitMul: 4, ir.UnitShuffle: 2,
			ir.UnitDivide: 1, ir.UnitLoad: 3, ir.UnitStore: 2},
		VectorRate: 4,
		IssueRate:  6,
	}
}

func selectAny(v *ir.Value, hasDot bool) machine.Rule {
	switch {
	case v.Reads() || v.Writes() || v.Op == ir.OpResult:
		return selectMemory(v)
	case v.Op == ir.OpSumInto || v.Op == ir.OpDotInto:
		return selectAccumulation(v, hasDot)
	case hasDot && v.Op == ir.OpSumLanes && v.Kind().Size() == 4 && v.Args[0].Op == ir.OpSumLanes && v.Args[0].Args[0].Kind() == ir.U8:
		return rule(sumFours)
	case v.Op.Lanewise() && v.Type.Lanes == 0:
		return selectScalar(v)
	case v.Op.Lanewise():
		return selectLanewise(v)
	}
	return selectShuffle(v)
}
