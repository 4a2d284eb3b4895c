// Package plan holds the choices that tell one variant of a kernel from
// another. Directives, flags, the tuner and variant names all share them.
package plan

import (
	"fmt"
	"slices"
	"strings"
)

// ISA names the kind of code that a variant runs.
type ISA string

// The kinds of code that kerngen emits.
const (
	AVX512Ext ISA = "avx512ext" // with VNNI, VPOPCNTDQ or VBMI2
	AVX512    ISA = "avx512"
	AVX2      ISA = "avx2"
	NEONDot   ISA = "neondot" // with SDOT and UDOT
	NEON      ISA = "neon"
	Go        ISA = "go"
	CScalar   ISA = "cscalar"
	CVector   ISA = "cvector"
)

// ISAs lists every kind of code, the most preferred first.
var ISAs = []ISA{AVX512Ext, AVX512, AVX2, NEONDot, NEON, Go, CVector, CScalar}

// Platform is a group of ISAs whose code is built under one constraint.
type Platform struct {
	Name       string // in file names; for assembly, the GOARCH
	Constraint string
	ISAs       []ISA
}

// Platforms lists where code other than pure Go is built.
var Platforms = []Platform{
	{"amd64", "amd64 && gc && !purego", []ISA{AVX512Ext, AVX512, AVX2}},
	{"arm64", "arm64 && gc && !purego", []ISA{NEONDot, NEON}},
	{"cgo", "kerngen_cgo && cgo", []ISA{CVector, CScalar}},
}

// IsC reports whether the code is C, which only those who ask for it get.
func (isa ISA) IsC() bool { return isa == CVector || isa == CScalar }

// Base returns the ISA that isa adds instructions to, or else isa itself.
// Asking for either gives both, but the extension only where its code differs.
func (isa ISA) Base() ISA {
	switch isa {
	case AVX512Ext:
		return AVX512
	case NEONDot:
		return NEON
	}
	return isa
}

// Has reports whether an ISA belongs to the platform.
func (p Platform) Has(isa ISA) bool { return slices.Contains(p.ISAs, isa) }

// Align is a strategy for the alignment of memory accesses.
type Align string

// The alignment strategies.
const (
	Unaligned Align = "unaligned" // accesses fall where they fall
	Peel      Align = "peel"      // a head aligns the main stream
	Aligned   Align = "aligned"   // aligned moves, behind a run-time check
)

// Aligns lists every alignment strategy.
var Aligns = []Align{Unaligned, Peel, Aligned}

// Tail is how the iterations that do not fill a vector are done.
type Tail string

// The kinds of tail. A loop that cannot have the one asked for keeps its own.
const (
	MaskedTail     Tail = "masked"     // by masked loads and stores
	OverlappedTail Tail = "overlapped" // by a last whole vector that ignores the lanes already done
	EarlyTail      Tail = "early"      // by a last whole vector that is computed first and stored last
	ScalarTail     Tail = "scalar"
)

// Tails lists the tails that a plan may ask for.
var Tails = []Tail{MaskedTail, OverlappedTail, ScalarTail}

// Limits on a plan.
const (
	MaxChains   = 16
	MaxPrefetch = 1 << 16
	MaxRows     = 8
)

// Plan describes one variant. A zero field leaves the choice to the cost
// model, which makes it for each loop separately.
type Plan struct {
	ISA      ISA
	Chains   int // independent vectors in flight along the vectorised loop
	Rows     int // iterations of the enclosing loop jammed into one register tile
	Align    Align
	Tail     Tail
	Prefetch int  // bytes by which assembly prefetches its loads; none if zero
	Stream   bool // the main store bypasses the cache
}

// String returns the variant's name, such as "avx2-c8-peel".
func (p Plan) String() string {
	parts := []string{string(p.ISA)}
	if p.Rows > 0 {
		parts = append(parts, fmt.Sprint("r", p.Rows))
	}
	if p.Chains > 0 {
		parts = append(parts, fmt.Sprint("c", p.Chains))
	}
	if p.Align != "" {
		parts = append(parts, string(p.Align))
	}
	if p.Tail != "" {
		parts = append(parts, string(p.Tail))
	}
	if p.Prefetch > 0 {
		parts = append(parts, fmt.Sprint("pf", p.Prefetch))
	}
	if p.Stream {
		parts = append(parts, "stream")
	}
	return strings.Join(parts, "-")
}
