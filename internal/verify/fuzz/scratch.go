package fuzz

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/cpu"
)

const ownModule = "github.com/kerngen/kerngen"

//go:embed trial
var trialSource embed.FS

// A scratch is the temporary module in which batches are generated and built.
type scratch struct {
	Config
	dir      string
	packages int
}

func newScratch(config Config) (*scratch, error) {
	dir, err := os.MkdirTemp("", "kerngen-fuzz-")
	if err != nil {
		return nil, err
	}
	config.Arch = cmp.Or(config.Arch, runtime.GOARCH)
	config.GenFlags = slices.Concat([]string{"-isa=" + config.runnableISAs()}, config.GenFlags)
	s := &scratch{Config: config, dir: dir}
	if err := errors.Join(s.writeModule(), s.findKerngen()); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return s, nil
}

// runnableISAs leaves out the assembly that no trial could run, since generating is the slowest stage.
func (c Config) runnableISAs() string {
	switch {
	case c.Arch == "arm64":
		return "neon"
	case cpu.X86.HasAVX512F || len(c.Exec) > 0:
		return "avx512,avx2"
	}
	return "avx2"
}

// writeModule takes the Go version and the requirements from kerngen's own module.
func (s *scratch) writeModule() error {
	root, err := goCommand("list", "-m", "-f={{.Dir}}", ownModule)
	if err != nil {
		return fmt.Errorf("the fuzzer must run inside kerngen's module: %w", err)
	}
	files := map[string]string{}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(strings.TrimSpace(root), name))
		if err != nil {
			return err
		}
		files[name] = strings.Replace(string(text), "module "+ownModule, "module scratch", 1)
	}
	// Package trial imports templates/compare.
	files["go.mod"] += fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", ownModule, strings.TrimSpace(root))
	return errors.Join(os.CopyFS(s.dir, trialSource), writeFiles(s.dir, files))
}

func (s *scratch) findKerngen() (err error) {
	if s.Interpret > 0 {
		return nil
	} else if s.Kerngen == "" {
		s.Kerngen = filepath.Join(s.dir, "kerngen.exe")
		_, err = goCommand("build", "-o", s.Kerngen, ownModule+"/gen/kerngen")
		return err
	}
	if s.Kerngen, err = exec.LookPath(s.Kerngen); err == nil {
		s.Kerngen, err = filepath.Abs(s.Kerngen)
	}
	return err
}

func goCommand(args ...string) (string, error) {
	var messages strings.Builder
	command := exec.Command("go", args...)
	command.Stderr = &messages
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, messages.String())
	}
	return string(output), nil
}

func writeFiles(dir string, files map[string]string) error {
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// newPackage writes the entries' sources into a new folder of the module.
func (s *scratch) newPackage(entries []*entry) (string, error) {
	s.packages++
	dir := filepath.Join(s.dir, fmt.Sprint("batch", s.packages))
	files := map[string]string{"main.go": "package main\n\nfunc main() {}\n"}
	for _, e := range entries {
		files[e.name+".go"] = e.source
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return "", err
	}
	return dir, writeFiles(dir, files)
}

// tool runs a command in dir. Unless it succeeds, complaint is its output and exit status.
func (s *scratch) tool(dir string, environment []string, name string, args ...string) (complaint string) {
	ctx, cancel := context.WithTimeout(context.Background(), s.Timeout)
	defer cancel()
	command := exec.CommandContext(ctx, name, args...)
	command.Dir, command.WaitDelay = dir, time.Second
	command.Env = append(append(command.Environ(), "GOWORK=off"), environment...)
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Sprintf("%s%v", output, errors.Join(err, ctx.Err()))
	}
	return ""
}
