package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

// asCommand, set in the environment, makes the test binary act as kerngen.
const asCommand = "KERNGEN_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	m.Run()
}

func TestCommandLine(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir := testmodule.New(t, testmodule.Files{
		"k.go":      "package p\n//kerngen:kernel\nfunc twice(x []float32) { for i := range x { x[i] *= 2 } }",
		"bad/k.go":  "package p\n//kerngen:kernel fast\nfunc f() {}",
		"none/k.go": "package p",
	})
	for _, test := range []struct {
		args   string
		status int
		want   string
	}{
		{"", 2, "Usage: kerngen COMMAND"},
		{"help", 0, "\n  explain "},
		{"--help", 0, "\n  help "},
		{"help gen", 0, "-chains n"},
		{"explain -h", 0, "-asm"},
		{"help nope", 2, `unknown command "nope"`},
		{"nope", 2, `unknown command "nope"`},
		{"version", 0, runtime.Version()},
		{"version x", 2, "no arguments"},
		{"gen -chains 0", 2, "from 1 to 16"},
		{"gen . -check", 2, "put the flag -check before"},
		{"gen ./bad", 1, "\n" + filepath.Join("bad", "k.go") + `:2:18: unknown option "fast"`},
		{"gen ./none", 1, "no kernels found"},
		{"gen -only nope", 1, `no kernel is called "nope"`},
		{"gen -chains 2", 0, ""},
		{"gen -chains 2 -check .", 0, ""},
		{"gen -chains 3 -check .", 1, "out of date"},
	} {
		cmd := exec.Command(self, strings.Fields(test.args)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), asCommand+"=1")
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != test.status || !strings.Contains("\n"+string(out), test.want) {
			t.Errorf("kerngen %s: %v, want status %d and %q in\n%s", test.args, err, test.status, test.want, out)
		}
	}
}
