// Package x86 describes the amd64 targets as tables of selection rows, and prints their code through avo.
// Each target puts its own rows in front of those that all share.
//
// An instruction's text is in Go's operand order, and may hold several instructions with "; "
// between them, or several forms with " | " between them. An operand is a width and a source:
//
//	width   v (the whole vector), y, x; q, l, w, b; k (a mask register)
//	source  0 to 4 (an argument), d (the result), t to v (a scratch register)
//
// "$" is the value's immediate and "$7" a literal. "@" is its address, and "@v" or "@y" an address whose
// index is argument 1, a vector. In LEAQ, "0+1", "0+1*$" and "0+$" combine arguments. Marks tell the allocator more:
//
//	v1?   the argument may be in memory; two such arguments commute
//	@?    the load may become the memory operand of its user
//	vd=0  the result overwrites argument 0
//	vd!   the result is written before all arguments have been read
//
// In a row, "{A|B}" is A for a signed operand and B for others. The placeholders map has the other braces.
package x86

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// integerRegisters leaves out SP, BP, which tracing needs, and R15, which plugins do.
var integerRegisters = []int{0, 1, 2, 3, 6, 7, 8, 9, 10, 11, 12, 13, 14}

const (
	frameRegister = 14 // R14, which Go restores after a call of assembly
	zmmBytes      = 64
)

// AVX2 is amd64 with AVX2, FMA and the bit-manipulation instructions. Its costs
// lie between those of Zen 3 and Skylake.
var AVX2 = machine.NewTarget(machine.Target{
	Capabilities:  machine.Capabilities{VectorBytes: 32, MaskedSize: 4, Streams: true},
	Registers:     [...][]int{integerRegisters, machine.FirstRegisters(16), nil},
	FrameRegister: frameRegister,
	Indexed:       true,
	Rows:          slices.Concat(scalarRows, avx2Rows, vectorRows),
	Define:        defineRow,
	Extend:        extend,
	Test:          test,
	Less:          branch("CMPQ q0, q1", "LT"),
	Units: [ir.NumUnits]float64{ir.UnitScalar: 4, ir.UnitLogic: 4, ir.UnitAdd: 2, ir.UnitMul: 2, ir.UnitShuffle: 1.5,
		ir.UnitDivide: 1, ir.UnitLoad: 2, ir.UnitStore: 1},
	VectorRate: 3.5,
	IssueRate:  5,
})

// The two levels of AVX-512. Their costs are those of an Intel server core, which has two ports for whole vectors.
var (
	// AVX512 has AVX-512 F, BW, CD, DQ and VL.
	AVX512 = avx512(nil)
	// AVX512Ext adds VNNI, VPOPCNTDQ and VBMI2.
	AVX512Ext = avx512(extensionRows)
)

func avx512(extensions machine.Table) *machine.Target {
	predicates := []int{1, 2, 3, 4, 5, 6, 7} // K0 cannot govern an instruction
	return machine.NewTarget(machine.Target{
		Capabilities:  machine.Capabilities{VectorBytes: zmmBytes, MaskedSize: 1, MaskRegisters: true, Streams: true},
		Registers:     [...][]int{integerRegisters, machine.FirstRegisters(32), predicates},
		FrameRegister: frameRegister,
		Indexed:       true,
		Rows:          slices.Concat(scalarRows, extensions, maskRows, avx512Rows, vectorRows),
		Define:        defineRow,
		Extend:        extend,
		Test:          test,
		Less:          AVX2.Less,
		Units: [ir.NumUnits]float64{ir.UnitScalar: 4, ir.UnitLogic: 2, ir.UnitAdd: 2, ir.UnitMul: 2,
			ir.UnitShuffle: 1.25, ir.UnitDivide: 0.4, ir.UnitLoad: 2, ir.UnitStore: 1},
		VectorRate: 2,
		IssueRate:  5,
	})
}

// The costs.
var (
	scalar      = ir.UnitScalar.Takes(1, 1)
	scalarMul   = ir.UnitScalar.Takes(2, 3)
	logic       = ir.UnitLogic.Takes(1, 1)
	floatAdd    = ir.UnitAdd.Takes(1, 4)
	floatChoice = ir.UnitMul.Takes(1, 2)
	multiply    = ir.UnitMul.Takes(1, 4)
	shift       = ir.UnitShuffle.Takes(0.75, 1)
	shuffle     = ir.UnitShuffle.Takes(1, 1)
	maskShuffle = ir.UnitShuffle.Takes(1, 3)   // also comparisons into masks, which share the port
	crossing    = ir.UnitShuffle.Takes(1.5, 4) // between segments or register files
	blend       = ir.UnitMul.Takes(1, 2)
	load        = ir.UnitLoad.Takes(1, 7)
	wideLoad    = ir.UnitShuffle.Takes(1, 9)
	store       = ir.UnitStore.Takes(1, 1)
)

// The sets of kinds in rows.
const (
	signed, unsigned, floats, masks = machine.Signed, machine.Unsigned, machine.Floats, machine.Masks
	int8s, int16s, int32s, int64s   = machine.Int8, machine.Int16, machine.Int32, machine.Int64

	ints                       = signed | unsigned
	f32, f64     machine.Kinds = 1 << ir.F32, 1 << ir.F64
	size4, size8               = int32s | f32, int64s | f64
)
