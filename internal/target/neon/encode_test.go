package neon

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/kerngen/kerngen/internal/machine"
)

// sample is one instruction as the printer writes it.
type sample struct {
	word     uint32
	syntax   string
	features []string
}

// immediates returns every immediate that an encoding takes for lanes of a size.
func immediates(name string, size int) (all []int64) {
	first, end := 0, 1
	switch operands := encodings[name].shape.operands; {
	case name == "ext":
		end = 16
	case strings.Contains(operands, "[I]"):
		end = 16 / size
	case strings.Contains(operands, "#I"):
		first, end = 1, 8*size
	}
	for imm := first; imm < end; imm++ {
		all = append(all, int64(imm))
	}
	return all
}

// samples prints every encoding with every lane, half and immediate. Between them,
// the registers set and clear each bit of each field.
func samples(t *testing.T) (all []sample) {
	for _, name := range slices.Sorted(maps.Keys(encodings)) {
		operands := encodings[name].shape.operands
		for _, letter := range encodings[name].lanes {
			size := 1 << strings.IndexRune("bhsd", letter)
			for _, upper := range slices.Compact([]bool{false, strings.Contains(operands, "H")}) {
				for _, imm := range immediates(name, size) {
					text := opcode{name, size, imm, upper}.text("d01")
					all = append(all, printed(t, text, 21, 10, 25), printed(t, text, 10, 21, 6))
				}
			}
		}
	}
	return all
}

func printed(t *testing.T, text string, d, n, m int) (s sample) {
	var p printer
	p.instructions(machine.Op{Text: text, Dst: machine.Operand{N: d}, Args: []machine.Operand{{N: n}, {N: m}}})
	if _, err := fmt.Sscanf(p.String(), "\tWORD $%v", &s.word); err != nil {
		t.Fatalf("%q: %v", p.String(), err)
	}
	_, s.syntax, _ = strings.Cut(strings.TrimSpace(p.String()), "// ")
	s.features = p.features
	return s
}

var (
	moveAliases = regexp.MustCompile(`^(umov|ins) `)
	hexadecimal = regexp.MustCompile(`0x[0-9a-f]+`)
)

// canonical removes the differences between spellings of one instruction.
func canonical(syntax string) string {
	return hexadecimal.ReplaceAllStringFunc(moveAliases.ReplaceAllString(syntax, "mov "), func(hex string) string {
		n, _ := strconv.ParseInt(hex, 0, 64)
		return fmt.Sprint(n)
	})
}

// Package arm64asm knows Armv8.0 alone, so this also shows that whatever is
// newer asks for a CPU feature.
func TestEncodingsDisassembleToTheirComments(t *testing.T) {
	for _, s := range samples(t) {
		inst, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, s.word))
		if (err != nil) != (s.features != nil) {
			t.Errorf("%s needs %v, and decoding it as Armv8.0 gives error %v", s.syntax, s.features, err)
		} else if err == nil && canonical(arm64asm.GNUSyntax(inst)) != canonical(s.syntax) {
			t.Errorf("%#08x is %s, not %s", s.word, arm64asm.GNUSyntax(inst), s.syntax)
		}
	}
}

func TestCommentsAssembleToTheirEncodings(t *testing.T) {
	assembler, err := exec.LookPath("llvm-mc-19")
	if err != nil {
		t.Skip("SDOT and UDOT are not checked without llvm-mc-19")
	}
	all := samples(t)
	var source bytes.Buffer
	for _, s := range all {
		fmt.Fprintln(&source, s.syntax)
	}
	cmd := exec.Command(assembler, "-triple=aarch64", "-mattr=+dotprod", "-show-encoding")
	cmd.Stdin = &source
	out, err := cmd.CombinedOutput()
	assembled := regexp.MustCompile(`encoding: \[0x(..),0x(..),0x(..),0x(..)\]`).FindAllStringSubmatch(string(out), -1)
	if err != nil || len(assembled) != len(all) {
		t.Fatalf("%d encodings of %d instructions: %v\n%s", len(assembled), len(all), err, out)
	}
	for i, s := range all {
		if b := assembled[i]; b[4]+b[3]+b[2]+b[1] != fmt.Sprintf("%08x", s.word) {
			t.Errorf("%s is %s, not %#08x", s.syntax, b[0], s.word)
		}
	}
}
