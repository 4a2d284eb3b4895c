// Package x86 describes amd64 targets, and prints their code through avo.
//
// An instruction's text is in Go's operand order, and may hold several
// instructions with "; " between them. An operand is a width and a source:
//
//	width   v (the whole vector), y, x; q, l, w, b; k (a mask register)
//	source  0 to 4 (an argument), d (the result), t to v (a scratch register)
//
// "$" is the value's immediate and "$7" a literal. "@" is its address, and
// "@v" or "@y" an address whose index is the last argument, a vector. In LEAQ,
// "0+1", "0+1*$" and "0+$" combine arguments.
package x86

import (
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// integerRegisters leaves out SP, BP, which tracing needs, and R15, which plugins do.
var integerRegisters = []int{0, 1, 2, 3, 6, 7, 8, 9, 10, 11, 12, 13, 14}

// frameRegister is R14, which Go restores after a call of assembly.
const frameRegister = 14

// AVX2 is amd64 with AVX2, FMA and the bit-manipulation instructions. Its costs
// lie between those of Zen 3 and Skylake.
var AVX2 = &machine.Target{
	VectorBytes:   32,
	MaskedSize:    4,
	Registers:     [machine.NumClasses][]int{machine.Integer: integerRegisters, machine.Vector: {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}},
	FrameRegister: frameRegister,
	Streams:       true,
	Indexed:       true,
	Select:        selectAVX2,
	Test:          test,
	Less:          branch("CMPQ q0, q1", "LT"),
	Units: [ir.NumUnits]float64{ir.UnitScalar: 4, ir.UnitLogic: 4, ir.UnitAdd: 2, ir.UnitMul: 2, ir.UnitShuffle: 1.5,
		ir.UnitDivide: 1, ir.UnitLoad: 2, ir.UnitStore: 1},
	VectorRate: 3.5,
	IssueRate:  5,
}

func selectAVX2(v *ir.Value) machine.Rule {
	switch {
	case v.Reads() || v.Writes():
		return selectMemory(v)
	case v.Op.Lanewise() && v.Type.Lanes == 0:
		return selectScalar(v)
	case v.Op.Lanewise():
		return selectLanewise(v)
	}
	return selectShuffle(v)
}
