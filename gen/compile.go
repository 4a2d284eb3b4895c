package gen

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/kerngen/kerngen/internal/emit/cemit"
	"github.com/kerngen/kerngen/internal/emit/goemit"
	"github.com/kerngen/kerngen/internal/emit/testemit"
	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/front"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/target"
	"github.com/kerngen/kerngen/templates"
)

// sourceFile is a file of kernels, compiled.
type sourceFile struct {
	*unit.File
	kernels []*kernel
}

// compileKernels compiles every kernel of a package. Kernels that are refused
// are returned too, beside the errors. adjust may add variants to each kernel.
func compileKernels(pkg *source.Package, adjust func(*kernel)) ([]*sourceFile, error) {
	declared := pkg.DeclaredNames()
	var files []*sourceFile
	var kernels []*kernel
	for _, f := range pkg.Files {
		file := &sourceFile{File: &unit.File{Package: pkg.Name, Path: pkg.Path, Prefix: generated.Prefix(filepath.Base(f.Path)),
			Constraint: f.Constraint, Imports: generated.NewImports(declared...), Declared: declared}}
		for _, k := range pkg.Kernels {
			if k.File == f {
				file.kernels = append(file.kernels, &kernel{pkg: pkg, source: k, front: front.New(pkg, k, file.Imports)})
			}
		}
		if len(file.kernels) > 0 {
			files, kernels = append(files, file), append(kernels, file.kernels...)
		}
	}
	errs := make([]error, len(kernels))
	for i, k := range kernels {
		if errs[i] = k.contain(k.translate); errs[i] == nil {
			adjust(k)
		}
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, k := range kernels {
		if errs[i] == nil {
			workers.Go(func() error {
				errs[i] = k.contain(func() error { k.compile(); return nil })
				return nil
			})
		}
	}
	_ = workers.Wait() // each worker keeps its error in errs, so that all are reported
	for i, k := range kernels {
		if errs[i] == nil {
			errs[i] = k.contain(k.refusal)
		}
		if errs[i] == nil && k.Options.Parallel {
			errs[i] = k.contain(k.sharingRefusal)
		}
		if errs[i] == nil && k.Options.GPU {
			errs[i] = k.contain(k.launchRefusal)
		}
		if errs[i] == nil {
			errs[i] = k.contain(k.assume)
		}
	}
	for _, file := range files {
		for _, k := range file.kernels {
			file.Kernels = append(file.Kernels, k.Kernel)
		}
	}
	return files, errors.Join(errs...)
}

// assume notes what the loops that are no longer plain Go have built in.
func (k *kernel) assume() error {
	var compiled []front.Instance
	for _, o := range k.outcomes {
		if o.unit != nil || o.threads.shared != nil || o.isLaunched() {
			compiled = append(compiled, front.Instance{Loop: o.loop, TypeArg: o.typeArg})
		}
	}
	k.Assumptions = k.front.Assumptions(compiled)
	return nil
}

// contain turns a fault in the compiler into an error that names the kernel.
func (k *kernel) contain(stage func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			k.outcomes = nil
			err = k.pkg.Errorf(k.source.Decl.Name.Pos(), "internal error, please report it with this kernel: %v\n%s", fault, debug.Stack())
		}
	}()
	return stage()
}

// compile returns every generated file of a package, by name.
func (cfg Config) compile(pkg *source.Package) (map[string][]byte, error) {
	tune, err := cfg.withTuning(pkg)
	if err != nil {
		return nil, err
	}
	files, err := compileKernels(pkg, tune)
	if err != nil {
		return nil, err
	}
	return emitPackage(pkg, files)
}

func emitPackage(pkg *source.Package, files []*sourceFile) (map[string][]byte, error) {
	declared := files[0].Declared
	out := templates.Support(pkg.Name, declared...)
	maps.Copy(out, templates.Harness(pkg.Name, declared...))
	for _, file := range files {
		if slices.ContainsFunc(file.Kernels, func(k *unit.Kernel) bool { return k.Tunings != nil }) {
			maps.Copy(out, templates.Tuned(pkg.Name, declared...))
		}
		if slices.ContainsFunc(file.Kernels, func(k *unit.Kernel) bool { return k.Assumptions.Reflects }) {
			maps.Copy(out, templates.Layout(pkg.Name, declared...))
		}
		if slices.ContainsFunc(file.Kernels, func(k *unit.Kernel) bool { return k.Options.Parallel }) {
			maps.Copy(out, templates.Threads(pkg.Name, declared...))
		}
		if slices.ContainsFunc(file.Kernels, func(k *unit.Kernel) bool { return k.Options.GPU }) {
			support, err := gpuSupport(pkg.Name, declared)
			if err != nil {
				return nil, err
			}
			maps.Copy(out, support)
		}
		// Assembly and C come first, since the Go needs to know what they ask of the CPU.
		for _, emit := range []func(*unit.File) (map[string][]byte, error){
			assemble, cemit.Cgo, goemit.Files, goemit.Assertions, file.tests, file.gpuTests,
		} {
			emitted, err := emit(file.File)
			if err != nil {
				return nil, err
			}
			maps.Copy(out, emitted)
		}
	}
	return out, nil
}

// assemble returns the assembly files of a source file, and fills in the routines' features.
func assemble(file *unit.File) (map[string][]byte, error) {
	out := map[string][]byte{}
	for _, platform := range plan.Platforms {
		routines, print := file.Routines(platform.Has), target.Assemblers[platform.Name]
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
		out[file.Prefix+"_"+platform.Name+".s"] = slices.Concat([]byte(file.Header(platform.Constraint)), text[1:])
	}
	return out, nil
}

func (file *sourceFile) tests(*unit.File) (map[string][]byte, error) {
	var rows []testemit.Row
	for _, k := range file.kernels {
		rows = append(rows, k.testRows()...)
	}
	text, err := testemit.File(file.Package, file.Constraint, rows, file.Declared...)
	return map[string][]byte{file.Prefix + "_test.go": text}, err
}
