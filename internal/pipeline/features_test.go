package pipeline

import (
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/source"
)

// TestCPUChecks asks GNU binutils, not avo, what each amd64 routine needs. It
// disassembles the bytes that Go's assembler made, and assembles them again for
// a CPU that has only the features in the routine's check.
func TestCPUChecks(t *testing.T) {
	if _, err := exec.LookPath("objdump"); err != nil || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs GNU binutils for amd64")
	}
	listings := amd64Listings(t, "../../testdata/avx512", "../../templates/classic")
	for r, listing := range listings {
		if complaint := assembleFor(t, r.Features, listing); complaint != "" {
			t.Errorf("%s is checked for %v, but needs more:\n%s", r.Name, r.Features, complaint)
		}
		for _, feature := range r.Features {
			if r.Plan.ISA == plan.AVX2 && strings.Contains(feature, "AVX512") ||
				r.Plan.ISA == plan.AVX512 && slices.Contains(extensions512, feature) {
				t.Errorf("%s needs %s, which is beyond its level", r.Name, feature)
			}
		}
	}

	// The test must notice each omission in some routine.
	base512 := []string{"X86.HasAVX512BW", "X86.HasAVX512CD", "X86.HasAVX512DQ", "X86.HasAVX512VL"}
	for _, omitted := range slices.Concat(base512, []string{"X86.HasBMI1", "X86.HasFMA"}, extensions512) {
		noticed := false
		for r, listing := range listings {
			if i := slices.Index(r.Features, omitted); i >= 0 && !noticed {
				noticed = assembleFor(t, slices.Delete(slices.Clone(r.Features), i, i+1), listing) != ""
			}
		}
		if !noticed {
			t.Errorf("no routine is refused without %s", omitted)
		}
	}
}

var (
	extensions512 = []string{"X86.HasAVX512VNNI", "X86.HasAVX512VPOPCNTDQ", "X86.HasAVX512VBMI2"}

	gnuNames = strings.NewReplacer("X86.Has", "+", "BMI1", "bmi",
		"VNNI", "_vnni", "VPOPCNTDQ", "_vpopcntdq", "VBMI2", "_vbmi2", "SSE41", "sse4.1")
	hexRow  = regexp.MustCompile(`(?m)^\t0x[0-9a-f]{4,}((?: [0-9a-f]{2})+)  `)
	textRow = regexp.MustCompile(`(?m)^ *[0-9a-f]+:\t(.*)$`)
)

// amd64Listings compiles some packages, and returns each routine's machine code as GNU assembly.
func amd64Listings(t *testing.T, patterns ...string) map[*unit.Routine]string {
	options := plan.Options{ISAs: []plan.ISA{plan.AVX512, plan.AVX2}}
	pkgs, err := source.Load(source.Config{Options: options}, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	include := filepath.Join(strings.TrimSpace(tool(t, nil, "go", "env", "GOROOT")), "pkg", "include")
	listings := map[*unit.Routine]string{}
	for _, pkg := range pkgs {
		compiled, err := Compile(pkg, func(*Kernel) {})
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range compiled.files {
			texts, err := assemble(file.File)
			if err != nil {
				t.Fatal(err)
			}
			dump := tool(t, texts[file.Prefix+"_amd64.s"], "go", "tool", "asm",
				"-S", "-p", "p", "-I", include, "-o", filepath.Join(t.TempDir(), "o"))
			asked := func(isa plan.ISA) bool { return isa.Base() == plan.AVX512 || isa == plan.AVX2 }
			for _, r := range file.Routines(asked) {
				listings[r] = disassemble(t, dump, r.Name)
			}
		}
	}
	return listings
}

// disassemble finds a function's bytes in the listing of Go's assembler.
func disassemble(t *testing.T, dump, name string) (listing string) {
	own := regexp.MustCompile(`(?m)^p\.` + name + ` STEXT.*\n(\t.*\n)+`).FindString(dump)
	var digits string
	for _, row := range hexRow.FindAllStringSubmatch(own, -1) {
		digits += strings.ReplaceAll(row[1], " ", "")
	}
	code, err := hex.DecodeString(digits)
	if err != nil || !strings.Contains(own, fmt.Sprintf(" size=%d ", len(code))) {
		t.Fatalf("%s: read %d bytes (%v) from\n%s", name, len(code), err, own)
	}
	text := tool(t, code, "objdump", "-D", "-b", "binary", "-m", "i386:x86-64", "--no-show-raw-insn")
	for _, row := range textRow.FindAllStringSubmatch(text, -1) {
		listing += row[1] + "\n"
	}
	return listing
}

// assembleFor returns the GNU assembler's complaints, for a CPU with some fields of package cpu.
func assembleFor(t *testing.T, features []string, listing string) string {
	march := "-march=generic64" + strings.ToLower(gnuNames.Replace(strings.Join(features, "")))
	as := exec.Command("as", march, "-o", filepath.Join(t.TempDir(), "o"))
	as.Stdin = strings.NewReader(listing)
	if out, err := as.CombinedOutput(); err != nil {
		return fmt.Sprint(string(out), err)
	}
	return ""
}

// tool runs a command, with the name of a file that holds any input as its last argument.
func tool(t *testing.T, input []byte, name string, args ...string) string {
	if input != nil {
		args = append(args, filepath.Join(t.TempDir(), "input.s"))
		if err := os.WriteFile(args[len(args)-1], input, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	out, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, out)
	}
	return string(out)
}
