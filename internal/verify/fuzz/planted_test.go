package fuzz

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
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
	fault := overlay.Flag(t, p.file, p.right, p.wrong)
	if _, err := goCommand("build", fault, "-ldflags=-s -w", "-o", program, "./cmd"); err != nil {
		t.Fatal(err)
	}
	return program
}

var finding = regexp.MustCompile(`FAIL .* -first (\d+) .*\n.*`)

// interpretWith has a fuzzer check some kernels. It returns the first finding, if any, with the kernel's number.
func interpretWith(t *testing.T, program string, first, count int) (_ []byte, number int, cpu time.Duration) {
	flags := fmt.Sprintf("-interpret=24 -longest=400 -failures=1 -shrink=false -first=%d -n=%d", first, count)
	fuzzer := exec.CommandContext(t.Context(), program, strings.Fields(flags)...)
	out, err := fuzzer.CombinedOutput()
	match := finding.FindSubmatch(out)
	if err != nil && match == nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if cpu = fuzzer.ProcessState.UserTime() + fuzzer.ProcessState.SystemTime(); match == nil {
		return nil, 0, cpu
	}
	number, _ = strconv.Atoi(string(match[1]))
	return match[0], number, cpu
}

// search gives a fuzzer with the fault a minute of CPU time, which a busy machine does not shorten.
// It returns what that finds and the sound fuzzer does not, if anything.
func (p planted) search(t *testing.T, sound string) []byte {
	if strings.HasPrefix(p.file, "opt/") {
		// The interpreter's reference is built by the same rules, so those have a check of their own.
		test := exec.Command("go", "test", overlay.Flag(t, p.file, p.right, p.wrong), "-run=RulesAreExact", "../../opt")
		out, _ := test.CombinedOutput() // it fails if it finds anything
		return regexp.MustCompile(`\w+\.rules:\d+: .*`).Find(out)
	}
	const batch = 100
	program := p.build(t)
	for first, spent := 0, time.Duration(0); spent < time.Minute; {
		found, number, cpu := interpretWith(t, program, first, batch)
		if spent += cpu; found == nil || spent > time.Minute {
			first += batch
		} else if unplanted, _, _ := interpretWith(t, sound, number, 1); unplanted != nil {
			t.Logf("with no fault planted: %s", unplanted)
			first = number + 1
		} else {
			return fmt.Appendf(nil, "after %v: %s", spent.Round(time.Second), found)
		}
	}
	return nil
}

// TestInterpreterFindsPlantedFaults measures the per-stage check.
// Without -plant, it only sees that each fault still fits.
func TestInterpreterFindsPlantedFaults(t *testing.T) {
	var sound string
	if *plant {
		sound = planted{"none", "nest/nest.go", "package nest", "package nest"}.build(t)
	}
	for _, p := range plantedFaults {
		t.Run(p.name, func(t *testing.T) {
			if overlay.Flag(t, p.file, p.right, p.wrong); !*plant {
				return
			}
			found := p.search(t, sound)
			if found == nil {
				t.Fatal("not found")
			}
			t.Logf("%s", found)
		})
	}
}
