package fuzz

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

var plant = flag.Bool("plant", false, "build the fuzzer with each planted fault, and give it a minute to find that")

// planted is a fault: some text of a file under internal, and what replaces it.
type planted struct{ name, file, right, wrong string }

// source returns the path of the file, and its text with the fault.
func (p planted) source(t *testing.T) (path, text string) {
	path, err := filepath.Abs(filepath.Join("..", "..", p.file))
	if err != nil {
		t.Fatal(err)
	}
	right, err := os.ReadFile(path)
	if n := strings.Count(string(right), p.right); err != nil || n != 1 {
		t.Fatalf("%s holds %q %d times, not once (%v)", p.file, p.right, n, err)
	}
	return path, strings.Replace(string(right), p.right, p.wrong, 1)
}

// build returns a fuzzer whose compiler has the fault.
func (p planted) build(t *testing.T) string {
	dir := t.TempDir()
	path, text := p.source(t)
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {path: filepath.Join(dir, "faulty.go")}})
	if err != nil {
		t.Fatal(err)
	}
	if err := writeFiles(dir, map[string]string{"faulty.go": text, "overlay.json": string(overlay)}); err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(dir, "fuzz.exe")
	if _, err := goCommand("build", "-overlay", filepath.Join(dir, "overlay.json"), "-o", program, "./cmd"); err != nil {
		t.Fatal(err)
	}
	return program
}

// search gives a fuzzer with the fault a minute, and returns what it finds, if anything.
func (p planted) search(t *testing.T) []byte {
	program := p.build(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	fuzzer := exec.CommandContext(ctx, program, "-interpret=16", "-n=100000", "-batch=40", "-failures=1", "-shrink=false")
	fuzzer.Env = append(fuzzer.Environ(), "TMPDIR="+t.TempDir())
	out, _ := fuzzer.CombinedOutput() // it fails either way: with a finding, or killed
	return regexp.MustCompile(`FAIL .*\n.*`).Find(out)
}

// TestInterpreterFindsPlantedFaults measures the per-stage check. Without -plant, it only sees that each fault still fits.
func TestInterpreterFindsPlantedFaults(t *testing.T) {
	if *plant {
		if finding := (planted{"none", "nest/nest.go", "package nest", "package nest"}).search(t); finding != nil {
			t.Fatalf("with no fault planted: %s", finding)
		}
	}
	for _, p := range plantedFaults {
		t.Run(p.name, func(t *testing.T) {
			if p.source(t); !*plant {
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
