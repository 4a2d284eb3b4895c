package gen_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

var maskedMove = regexp.MustCompile(`(?m)^\t(VPMASKMOV\w|VMOVDQU\d+\S* .*\bK[1-7]\b).*\n`)

// probeMaskedMoves makes each masked move touch the pages of its first and last byte, as AMD's manual allows a CPU to.
func probeMaskedMoves(assembly string) string {
	address, register := regexp.MustCompile(` (-?\d*)(\([A-Z]\w*\)(\(\w+\*\d\))?)`), regexp.MustCompile(`\b[XYZ]\d+\b`)
	return maskedMove.ReplaceAllStringFunc(assembly, func(line string) string {
		at := address.FindStringSubmatch(line)
		if at == nil {
			return line
		}
		last := 16<<(register.FindString(line)[0]-'X') - 8
		return fmt.Sprintf("\tMOVQ %[1]s%[2]s, M0\n\tMOVQ %[1]s+%[3]d%[2]s, M0\n%[4]s", at[1], at[2], last, line)
	})
}

func TestEdgesOfThePromise(t *testing.T) {
	cfg := userModule(t, "promise")
	written := generate(t, cfg)
	for name, text := range written {
		if strings.HasSuffix(name, "_amd64.s") {
			testmodule.Write(t, cfg.Dir, files{name: probeMaskedMoves(text)})
		}
	}
	testmodule.Go(t, cfg.Dir, "test", "-tags", "kerngen_cgo", ".")
	testmodule.Go(t, cfg.Dir, "test", "-gcflags=-N -l", "-run", "Stack", ".")
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		t.Setenv("GOAMD64", "v3") // at which Go fuses
		testmodule.Go(t, cfg.Dir, "test", "-run", "AddProduct|Weigh", ".")
		t.Setenv("GOAMD64", "v1")
	}

	// This emulator faults on the lanes that a mask leaves out, as AMD's manual allows.
	if _, err := exec.LookPath("qemu-x86_64"); err == nil && runtime.GOARCH == "amd64" {
		testmodule.Go(t, cfg.Dir, "test", "-exec", "qemu-x86_64 -cpu Haswell", "-run", "Dot|Column|Bump|Sparsify", ".")
	}
}
