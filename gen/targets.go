package gen

import (
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/neon"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/vector"
	"github.com/kerngen/kerngen/internal/x86"
)

// machines holds the targets that get assembly.
var machines = map[plan.ISA]*machine.Target{plan.AVX512Ext: x86.AVX512Ext, plan.AVX512: x86.AVX512, plan.AVX2: x86.AVX2,
	plan.NEONDot: neon.Dot, plan.NEON: neon.Base}

// reference is the target whose costs choose among the orders of a nest. The
// guard depends on that order, so all variants of a loop share it.
const reference = plan.AVX2

// assembler prints functions, and returns the fields of package cpu that each needs.
type assembler func([]*machine.Function) (text []byte, features [][]string, err error)

// assemblers holds an assembler for each platform that has assembly.
var assemblers = map[string]assembler{"amd64": x86.Print, "arm64": neon.Print}

// shapeOf returns what the vectoriser may assume of an ISA.
func shapeOf(isa plan.ISA) vector.Shape {
	if t := machines[isa]; t != nil {
		return vector.Shape{VectorBytes: t.VectorBytes, MaskedSize: t.MaskedSize, Streams: t.Streams, Has: t.Has}
	}
	if isa == plan.CVector {
		return vector.Shape{VectorBytes: 32}
	}
	return vector.Shape{}
}
