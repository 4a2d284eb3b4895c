package x86

import (
	"slices"

	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// cpuFeatures returns the fields of package cpu that a function's instructions need.
func cpuFeatures(f *avo.Function) []string {
	var fields []string
	for _, inst := range f.Instructions() {
		for _, name := range extensions(inst) {
			switch name {
			case "CMOV", "MMX+", "SSE", "SSE2": // every amd64 CPU has these
			case "FMA3":
				fields = append(fields, "X86.HasFMA")
			case "BMI":
				fields = append(fields, "X86.HasBMI1")
			default:
				fields = append(fields, "X86.Has"+name)
			}
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// extensions returns avo's names for what an instruction needs. avo gives the
// VEX form wherever there is one, but that cannot name registers 16 to 31. The
// EVEX form that is assembled instead lies within the four extensions below.
func extensions(inst *avo.Instruction) []string {
	high := slices.ContainsFunc(inst.Operands, func(o operand.Op) bool {
		r, ok := o.(reg.Physical)
		return ok && r.Kind() == reg.KindVector && r.Size() < zmmBytes && r.PhysicalIndex() >= 16
	})
	if high {
		return append([]string{"AVX512F", "AVX512BW", "AVX512DQ", "AVX512VL"}, inst.ISA...)
	}
	return inst.ISA
}
