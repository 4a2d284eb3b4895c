package x86

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// evexNames holds the instructions that AVX-512 has under another name, so that
// the rules for AVX2 serve both.
var evexNames = map[string]string{
	"VPAND": "VPANDQ", "VPANDN": "VPANDNQ", "VPOR": "VPORQ", "VPXOR": "VPXORQ",
	"VMOVDQA": "VMOVDQA64", "VMOVDQU": "VMOVDQU64", "VROUNDPS": "VRNDSCALEPS", "VROUNDPD": "VRNDSCALEPD",
}

// readsQuads matches the names of instructions whose memory operand has 64-bit lanes, if it can be broadcast.
var readsQuads = regexp.MustCompile(
	`^(V[^CP].*PD|VCMPPD|VP(ADD|SUB|AND|ANDN|OR|XOR|TERNLOG|CMPU?|TESTN?M|BLENDM|MULL|MULUD|(MIN|MAX)[SU])Q)$`)

const broadcast = ".BCST"

// evexName returns the name of an instruction in AVX-512. One that reads a
// constant with equal lanes from memory reads a single lane of it, if it can.
func evexName(op machine.Op, name, operands string) string {
	name = cmp.Or(evexNames[name], name)
	i := slices.IndexFunc(op.Args, func(o machine.Operand) bool {
		return o.Kind == machine.Known && o.Class == machine.Vector && o.Value.Op == ir.OpConst
	})
	switch {
	case i < 0 || !strings.Contains(operands, "v"+string(rune('0'+i))):
	case op.Kind == machine.Move:
		return wordLoad
	case avoMethod(name+broadcast).IsValid() && (op.Args[i].Value.Kind().Size() < 8 || readsQuads.MatchString(name)):
		return name + broadcast
	}
	return name
}

const wordLoad = "VPBROADCASTQ"

// readsWord reports whether an instruction reads at most eight bytes of a vector.
func readsWord(name string) bool { return name == wordLoad || strings.HasSuffix(name, broadcast) }
