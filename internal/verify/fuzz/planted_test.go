package fuzz

import (
	"context"
	"flag"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kerngen/kerngen/internal/verify/overlay"
)

var plant = flag.Bool("plant", false, "build the fuzzer with each planted fault, and give it a minute to find that")

// planted is a fault: some text of a file under internal, and what replaces it.
type planted struct{ name, file, right, wrong string }

// build returns a fuzzer whose compiler has the fault.
func (p planted) build(t *testing.T) string {
	program := filepath.Join(t.TempDir(), "fuzz.exe")
	if _, err := goCommand("build", overlay.Flag(t, p.file, p.right, p.wrong), "-o", program, "./cmd"); err != nil {
		t.Fatal(err)
	}
	return program
}

// search gives a fuzzer with the fault a minute, and returns what it finds, if anything.
func (p planted) search(t *testing.T) []byte {
	if strings.HasPrefix(p.file, "opt/") {
		// The interpreter's reference is built by the same rules, so those have a check of their own.
		test := exec.Command("go", "test", overlay.Flag(t, p.file, p.right, p.wrong), "-run=RulesAreExact", "../../opt")
		out, _ := test.CombinedOutput() // it fails if it finds anything
		return regexp.MustCompile(`\w+\.rules:\d+: .*`).Find(out)
	}
	program := p.build(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	flags := strings.Fields("-interpret=24 -longest=250 -n=100000 -batch=100 -failures=1 -shrink=false")
	fuzzer := exec.CommandContext(ctx, program, flags...)
	fuzzer.Env = append(fuzzer.Environ(), "TMPDIR="+t.TempDir())
	out, _ := fuzzer.CombinedOutput() // it fails either way: with a finding, or killed
	return regexp.MustCompile(`FAIL .*\n.*`).Find(out)
}

// TestInterpreterFindsPlantedFaults measures the per-stage check.
// Without -plant, it only sees that each fault still fits.
func TestInterpreterFindsPlantedFaults(t *testing.T) {
	if *plant {
		if finding := (planted{"none", "nest/nest.go", "package nest", "package nest"}).search(t); finding != nil {
			t.Fatalf("with no fault planted: %s", finding)
		}
	}
	for _, p := range plantedFaults {
		t.Run(p.name, func(t *testing.T) {
			if overlay.Flag(t, p.file, p.right, p.wrong); !*plant {
				return
			}
			finding := p.search(t)
			if finding == nil {
				t.Fatal("not found")
			}
			t.Logf("%s", finding)
		})
	}
}
