package fuzz

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/verify/fuzz/kernel"
)

// check takes kernels through the pipeline and returns their outcomes. It may
// leave some pending once it has found maxFailures.
func (s *scratch) check(kernels []*kernel.Kernel, maxFailures int) ([]*entry, error) {
	entries := newEntries(kernels)
	return entries, s.settle(entries, func() bool {
		failures := 0
		for _, e := range entries {
			if e.stage.failed() {
				failures++
			}
		}
		return failures >= maxFailures
	})
}

// firstFailure returns an early one of the kernels that fails at the stage, or nil.
func (s *scratch) firstFailure(kernels []*kernel.Kernel, stage Stage) (*entry, error) {
	entries := newEntries(kernels)
	first := func() int { return slices.IndexFunc(entries, func(e *entry) bool { return e.stage == stage }) }
	if err := s.settle(entries, func() bool { return first() >= 0 }); err != nil || first() < 0 {
		return nil, err
	}
	return entries[first()], nil
}

// A breakdown is a failure of a whole package.
type breakdown struct {
	stage    Stage
	output   string
	suspects map[string]bool // names of entries
}

// settle finds the outcome of the pending entries, or of as many as are enough.
// When a package breaks down, it tries the suspects alone, or else each half.
func (s *scratch) settle(entries []*entry, enough func() bool) error {
	entries = stillPending(entries)
	if len(entries) == 0 || enough() {
		return nil
	}
	broke, err := s.attempt(entries, enough)
	if broke == nil || err != nil {
		return err
	}
	if entries = stillPending(entries); len(entries) == 1 {
		entries[0].settle(broke.stage, broke.output)
		return nil
	}
	var parts [][]*entry
	for _, e := range entries {
		if broke.suspects[e.name] {
			parts = append(parts, []*entry{e})
		}
	}
	if len(parts) == 0 {
		parts = append(parts, entries[:len(entries)/2])
	}
	for _, part := range append(parts, entries) {
		if err := s.settle(part, enough); err != nil {
			return err
		}
	}
	if !enough() && !slices.ContainsFunc(entries, func(e *entry) bool { return e.stage == broke.stage }) {
		entries[0].settle(broke.stage, "only together with other kernels of its batch:\n"+broke.output)
	}
	return nil
}

func stillPending(entries []*entry) []*entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.stage != pending })
}

var usesC = regexp.MustCompile(`cvector|cscalar`)

// attempt generates, builds and runs one package.
func (s *scratch) attempt(entries []*entry, enough func() bool) (_ *breakdown, err error) {
	dir, err := s.newPackage(entries)
	if err != nil {
		return nil, err
	}
	if !s.Keep {
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	}
	if s.Interpret > 0 {
		return nil, s.interpret(dir, entries, enough)
	}
	// One refusal wastes the work on a whole package, so a large one is first sifted without assembly.
	for sift := len(entries) > shrinkBatch; ; sift = false {
		flags := s.GenFlags
		if sift {
			flags = slices.Concat(flags, []string{"-isa=go", "-variants=default"})
		}
		complaint := s.tool(dir, nil, s.Kerngen, slices.Concat([]string{"gen"}, flags, []string{"."})...)
		if complaint == "" && sift {
			continue
		} else if complaint == "" {
			break
		}
		dropped := settleDiagnosed(entries, complaint)
		if len(dropped) == 0 {
			return &breakdown{Generating, complaint, suspects(dir, complaint)}, nil
		}
		for _, e := range dropped {
			if err := os.Remove(filepath.Join(dir, e.name+".go")); err != nil {
				return nil, err
			}
		}
		if entries = stillPending(entries); len(entries) == 0 || enough() {
			return nil, nil
		}
	}
	if err := watchFastPaths(dir, entries); err != nil {
		return nil, err
	}
	if err := writeFiles(dir, map[string]string{"main.go": mainFile(entries, s.GenFlags)}); err != nil {
		return nil, err
	}
	program := filepath.Join(dir, "trials.exe")
	// Leaving out debug information shortens the build.
	build := []string{"build", "-buildvcs=false", "-tags=kerngen_cgo,kerngen_gpu",
		"-gcflags=-dwarf=false " + s.GCFlags, "-ldflags=-s -w", "-o", program, "."}
	env := []string{"GOARCH=" + s.Arch}
	if !usesC.MatchString(strings.Join(s.GenFlags, " ")) || s.Arch != runtime.GOARCH {
		env = append(env, "CGO_ENABLED=0")
	}
	if complaint := s.tool(dir, env, "go", build...); complaint != "" {
		return &breakdown{Building, complaint, suspects(dir, complaint)}, nil
	}
	return nil, s.execute(program, entries, enough)
}

func mainFile(entries []*entry, genFlags []string) string {
	var cases strings.Builder
	for _, e := range entries {
		cases.WriteString("\t" + e.caseLiteral(genFlags) + ",\n")
	}
	return fmt.Sprintf(`package main

import "scratch/trial"

var cases = []trial.Case{
%s}

var %s bool

func main() { trial.Main(cases, &%[2]s) }
`, &cases, calledFlag)
}
