package probe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/kerngen/kerngen/templates"
)

// Platform returns the version, system and architecture that the go command uses in a directory.
func Platform(ctx context.Context, dir string) (string, error) {
	env, err := goCommand(ctx, dir, nil, "env", "GOVERSION", "GOOS", "GOARCH")
	return strings.Join(strings.Fields(string(env)), " "), err
}

// InMachineModule calls work on a module that holds templates/machine, and borrows the user's copy of package cpu.
func InMachineModule(ctx context.Context, userDir string, work func(dir string) error) error {
	cpuDir, err := goCommand(ctx, userDir, nil, "list", "-f={{.Dir}}", "golang.org/x/sys/cpu")
	if err != nil {
		return err
	}
	const directives = "require golang.org/x/sys v0.0.0\nreplace golang.org/x/sys => ./sys\n"
	return inModule("machine", directives, func(dir string) error {
		cpu, mod := os.DirFS(string(bytes.TrimSpace(cpuDir))), []byte("module golang.org/x/sys\ngo 1.24\n")
		if err := os.CopyFS(filepath.Join(dir, "sys", "cpu"), cpu); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, "sys", "go.mod"), mod, 0o666); err != nil {
			return err
		}
		return work(dir)
	})
}

// Calls times the boundaries between Go, assembly and C, and returns a table.
func Calls(ctx context.Context) (output string, err error) {
	err = inModule("calls", "", func(dir string) error {
		out, err := goCommand(ctx, dir, []string{"CGO_ENABLED=1"}, "run", ".")
		if output = string(out); err != nil {
			return fmt.Errorf("-calls needs a C compiler for cgo: %w", err)
		}
		return nil
	})
	return output, err
}

// inModule calls work on a scratch module that holds one of the programs in templates.
func inModule(name, directives string, work func(dir string) error) error {
	return inScratch(func(dir string) error {
		program, err := fs.Sub(templates.Programs, name)
		if err != nil {
			return err
		}
		mod := fmt.Appendf(nil, "module github.com/kerngen/kerngen/templates/%s\ngo 1.24\n%s", name, directives)
		err = errors.Join(os.CopyFS(dir, program), os.WriteFile(filepath.Join(dir, "go.mod"), mod, 0o666))
		if err != nil {
			return err
		}
		return work(dir)
	})
}
