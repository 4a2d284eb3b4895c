package pipeline

import (
	"fmt"
	"go/format"
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/emit/cemit"
	"github.com/kerngen/kerngen/internal/emit/goemit"
	"github.com/kerngen/kerngen/internal/emit/testemit"
	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/target"
	"github.com/kerngen/kerngen/templates"
)

// Emit returns every generated file of the package, by name.
func (p *Package) Emit() (map[string][]byte, error) {
	out, err := p.support()
	if err != nil {
		return nil, err
	}
	for _, f := range p.files {
		// Assembly and C come first, since the Go needs to know what they ask of the CPU.
		for _, emit := range []func(*unit.File) (map[string][]byte, error){
			assemble, cemit.Cgo, goemit.Files, goemit.Assertions, f.tests, f.gpuTests,
		} {
			emitted, err := emit(f.File)
			if err != nil {
				return nil, err
			}
			maps.Copy(out, emitted)
		}
	}
	return out, nil
}

// support returns the run-time code that the package's kernels need.
func (p *Package) support() (map[string][]byte, error) {
	name, declared := p.source.Name, p.files[0].Declared
	out := templates.Support(name, declared...)
	maps.Copy(out, templates.Harness(name, declared...))
	if slices.ContainsFunc(p.Kernels, func(k *Kernel) bool { return k.Tunings != nil }) {
		maps.Copy(out, templates.Tuned(name, declared...))
	}
	if slices.ContainsFunc(p.Kernels, func(k *Kernel) bool { return k.Assumptions.Reflects }) {
		maps.Copy(out, templates.Layout(name, declared...))
	}
	if slices.ContainsFunc(p.Kernels, func(k *Kernel) bool { return k.Options.Parallel }) {
		maps.Copy(out, templates.Threads(name, declared...))
	}
	var err error
	if slices.ContainsFunc(p.Kernels, func(k *Kernel) bool { return k.Options.GPU }) {
		maps.Copy(out, templates.GPU(name, declared...))
		out[generated.SupportPrefix+"gpu_headers.go"], err = gpuHeaders(name)
	}
	return out, err
}

// gpuHeaders returns the Go file that holds the C shared by all GPU programs.
func gpuHeaders(pkgName string) ([]byte, error) {
	const text = "%s\n\n//go:build %s\n\npackage %s\n\n" +
		"var kerngenGPUHeaders = kerngenHeaders{\nopenCL: `\n%s`,\ncuda: `\n%s`,\nshared: `\n%s`,\n}"
	openCL, cuda, shared := cemit.GPUHeaders()
	return format.Source(fmt.Appendf(nil, text, generated.Header, generated.GPUTag, pkgName, openCL, cuda, shared))
}

// assemble returns the assembly files of a source file, and fills in the routines' features.
func assemble(f *unit.File) (map[string][]byte, error) {
	out := map[string][]byte{}
	for _, platform := range plan.Platforms {
		routines, print := f.Routines(platform.Has), target.Assemblers[platform.Name]
		if len(routines) == 0 || print == nil {
			continue
		}
		var functions []*machine.Function
		for _, r := range routines {
			functions = append(functions, r.Machine)
		}
		text, features, err := print(functions)
		if err != nil {
			return nil, fmt.Errorf("internal error: %w", err)
		}
		for i, r := range routines {
			r.Features = features[i]
		}
		out[f.Prefix+"_"+platform.Name+".s"] = slices.Concat([]byte(f.Header(platform.Constraint)), text[1:])
	}
	return out, nil
}

func (f *file) tests(*unit.File) (map[string][]byte, error) {
	var rows []testemit.Row
	for _, k := range f.kernels {
		rows = append(rows, k.TestRows()...)
	}
	text, err := testemit.File(f.Package, f.Constraint, rows, f.Declared...)
	return map[string][]byte{f.Prefix + "_test.go": text}, err
}

func (f *file) gpuTests(*unit.File) (map[string][]byte, error) {
	var rows []testemit.Row
	for _, k := range f.kernels {
		if k.Options.GPU {
			rows = append(rows, k.TestRows()...)
		}
	}
	if rows == nil {
		return nil, nil
	}
	text, err := testemit.GPUFile(f.Package, f.Header(generated.GPUTag), rows, f.Declared...)
	return map[string][]byte{f.Prefix + "_gpu_test.go": text}, err
}
