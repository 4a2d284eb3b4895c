package ops

import (
	"bytes"
	_ "embed"
	"encoding/gob"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/target"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

//go:embed run.go
var driver string

const mainFile = `package main

import (
	_ "embed"
	"unsafe"

	"golang.org/x/sys/cpu"

	"` + testmodule.Path + `/ops"
)

//go:embed suite
var suite []byte

func main() {
	routines := make([]ops.Routine, len(table))
	for i, row := range table {
		if needs[row.needs] {
			routines[i] = row.routine
		}
	}
	ops.Run(suite, routines)
}

type kerngenPointer = unsafe.Pointer

var _ = cpu.Initialized

var needs = []bool{%s}

var table = []struct {
	routine ops.Routine
	needs   int
}{
%s}

%s`

// link builds the program that runs some routines, and returns its path.
func link(t *testing.T, arch string, routines []*routine) string {
	var suite Suite
	var functions []*machine.Function
	poolNumbers := map[pool]int{}
	for i, r := range routines {
		for j, p := range r.pools {
			if _, ok := poolNumbers[p]; !ok {
				poolNumbers[p], suite.Pools = len(suite.Pools), append(suite.Pools, p.bytes())
			}
			r.Pools[j] = poolNumbers[p]
		}
		r.function.Name = fmt.Sprint("routine", i)
		suite.Jobs, functions = append(suite.Jobs, r.Job), append(functions, r.function)
	}
	assembly, features, err := target.Assemblers[arch](functions)
	if err != nil {
		t.Fatalf("%s: %v", blame(routines, err.Error()), err)
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(suite); err != nil {
		t.Fatal(err)
	}
	dir := testmodule.New(t, testmodule.Files{"main.go": mainSource(functions, features), "ops/run.go": driver,
		"routines.s": string(assembly), "suite": encoded.String()})
	if *patch != "" {
		if out, err := exec.Command(*patch, filepath.Join(dir, "routines.s")).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	program := filepath.Join(dir, "program.exe")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", program)
	build.Dir, build.Env = dir, append(build.Environ(), "GOARCH="+arch, "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

// mainSource declares the functions, and lists each with the test of the CPU features that it needs.
func mainSource(functions []*machine.Function, features [][]string) string {
	var needs, table, declarations strings.Builder
	numbers := map[string]int{}
	for i, f := range functions {
		test := strings.Join(append([]string{"true"}, features[i]...), " && cpu.")
		if _, ok := numbers[test]; !ok {
			numbers[test] = len(numbers)
			needs.WriteString(test + ", ")
		}
		fmt.Fprintf(&table, "\t{%s, %d},\n", f.Name, numbers[test])
		fmt.Fprintf(&declarations, "func %s%s\n", f.Name, f.Declaration())
	}
	return fmt.Sprintf(mainFile, &needs, &table, &declarations)
}
