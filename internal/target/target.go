// Package target lists the instruction sets that get assembly, for the stages that run on each.
package target

import (
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/target/neon"
	"github.com/kerngen/kerngen/internal/target/x86"
	"github.com/kerngen/kerngen/internal/vector"
)

// Machines holds the targets that get assembly.
var Machines = map[plan.ISA]*machine.Target{plan.AVX512Ext: x86.AVX512Ext, plan.AVX512: x86.AVX512, plan.AVX2: x86.AVX2,
	plan.NEONDot: neon.Dot, plan.NEON: neon.Base}

// Assembler prints functions, and returns the fields of package cpu that each needs.
type Assembler func([]*machine.Function) (text []byte, features [][]string, err error)

// Assemblers holds an assembler for each platform that has assembly.
var Assemblers = map[string]Assembler{"amd64": x86.Print, "arm64": neon.Print}

// Shape returns what the vectoriser may assume of an ISA.
func Shape(isa plan.ISA) vector.Shape {
	if t := Machines[isa]; t != nil {
		return vector.Shape{VectorBytes: t.VectorBytes, MaskedSize: t.MaskedSize, Streams: t.Streams, Has: t.Has}
	}
	if isa == plan.CVector {
		return vector.Shape{VectorBytes: 32}
	}
	return vector.Shape{}
}
