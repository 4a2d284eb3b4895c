package fuzz

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/verify/check"
	"github.com/kerngen/kerngen/internal/verify/fuzz/kernel"
	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

// Stage says how far a kernel got.
type Stage string

// The stages at which a kernel can fail.
const (
	Generating Stage = "kerngen broke"
	Building   Stage = "output does not build"
	Running    Stage = "crash or hang"
	Comparing  Stage = "wrong behaviour"

	Interpreting Stage = "a stage of the compiler is wrong"

	pending Stage = ""
	passed  Stage = "passed"
	refused Stage = "refused"
)

func (s Stage) failed() bool { return s != pending && s != passed && s != refused }

// An entry is a kernel in a batch, and then its outcome.
type entry struct {
	kernel *kernel.Kernel
	name   string // of the function and its file
	source string
	args   []trial.Arg

	stage          Stage
	detail         string
	ordinary       int          // trials with neither a panic nor an overlap
	vector, scalar bool         // it has such a fast path
	called         bool         // some trial got past the guard of one
	checked        check.Totals // if it was interpreted
}

func newEntries(kernels []*kernel.Kernel) []*entry {
	entries := make([]*entry, len(kernels))
	for i, k := range kernels {
		e := &entry{kernel: k, name: fmt.Sprintf("kern%03d", i)}
		e.source, e.args = k.Source(e.name)
		entries[i] = e
	}
	return entries
}

func byName(entries []*entry) map[string]*entry {
	named := map[string]*entry{}
	for _, e := range entries {
		named[e.name] = e
	}
	return named
}

func (e *entry) settle(stage Stage, detail string) {
	const longest = 4000
	if len(detail) > longest {
		detail = detail[:longest] + "..."
	}
	e.stage, e.detail = stage, strings.TrimSpace(detail)
}

// code is the source without its package clause and imports.
func (e *entry) code() string { return e.source[strings.Index(e.source, "//kerngen:"):] }

func (e *entry) failure(seed uint64) Failure {
	return Failure{Seed: seed, Number: e.kernel.Number, Stage: e.stage, Detail: e.detail, Source: e.source}
}

// caseLiteral is the entry's trial.Case in Go. With -gpu or -parallel, that form stands in for the dispatcher.
func (e *entry) caseLiteral(genFlags []string) string {
	exported := generated.Exported(e.name)
	entry := exported
	if slices.Contains(genFlags, "-gpu") {
		entry += "GPU"
	} else if slices.Contains(genFlags, "-parallel") {
		entry = generated.AlwaysSplit(exported)
	}
	return fmt.Sprintf("{Name: %q, Seed: %d, Depth: %d, Args: %#v, "+
		"Plain: %[1]s%[7]s, Generated: %[5]s%[7]s, Variants: %[6]sVariants%[7]s}",
		e.name, e.kernel.InputSeed, e.kernel.Depth, e.args, entry, exported, e.kernel.Instantiation())
}
