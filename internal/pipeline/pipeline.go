// Package pipeline is the compiler's driver: it takes the kernels of one package through the stages, in order.
//
// For each loop of each instantiation, front translates syntax to scalar IR, nest
// lists the legal schedules with their guards, and planner picks one and has it
// vectorised, lowered and allocated for each variant. [Package.Emit] then prints it all.
//
// A stage that refuses a loop leaves it as Go, and the loops inside it are tried.
// A kernel fails only if an instantiation has no loop left. Kernels share nothing
// but their file's imports, so all stages after translation run in parallel.
package pipeline

import (
	"errors"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"golang.org/x/sync/errgroup"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/front"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/source"
)

// Package is a package of kernels, compiled.
type Package struct {
	Kernels []*Kernel // in the order of the source
	source  *source.Package
	files   []*file
}

// file is the part of a Package that comes from one source file.
type file struct {
	*unit.File
	kernels []*Kernel
}

// Compile compiles every kernel of a package. Kernels that are refused are
// returned too, beside the errors. adjust may add variants to each kernel.
func Compile(pkg *source.Package, adjust func(*Kernel)) (*Package, error) {
	p := newPackage(pkg)
	errs := make([]error, len(p.Kernels))
	for i, k := range p.Kernels {
		if errs[i] = k.contain(k.translate); errs[i] == nil {
			adjust(k)
		}
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, k := range p.Kernels {
		if errs[i] == nil {
			workers.Go(func() error {
				errs[i] = k.contain(func() error { k.compile(); return nil })
				return nil
			})
		}
	}
	_ = workers.Wait() // each worker keeps its error in errs, so that all are reported
	for i, k := range p.Kernels {
		if errs[i] == nil {
			errs[i] = k.contain(k.finish)
		}
	}
	for _, f := range p.files {
		for _, k := range f.kernels {
			f.Kernels = append(f.Kernels, k.Kernel)
		}
	}
	return p, errors.Join(errs...)
}

func newPackage(pkg *source.Package) *Package {
	p, declared := &Package{source: pkg}, pkg.DeclaredNames()
	for _, src := range pkg.Files {
		f := &file{File: &unit.File{Package: pkg.Name, Path: pkg.Path, Constraint: src.Constraint, Declared: declared,
			Prefix: generated.Prefix(filepath.Base(src.Path)), Imports: generated.NewImports(declared...)}}
		for _, k := range pkg.Kernels {
			if k.File == src {
				f.kernels = append(f.kernels, &Kernel{Package: pkg, Marked: k, front: front.New(pkg, k, f.Imports)})
			}
		}
		if len(f.kernels) > 0 {
			p.files, p.Kernels = append(p.files, f), append(p.Kernels, f.kernels...)
		}
	}
	return p
}

// contain turns a fault in the compiler into an error that names the kernel.
func (k *Kernel) contain(stage func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			k.Outcomes = nil
			err = k.errorf("internal error, please report it with this kernel: %v\n%s", fault, debug.Stack())
		}
	}()
	return stage()
}
