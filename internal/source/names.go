package source

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// inputsPrefix starts the names that users may give to their suppliers of test inputs.
const inputsPrefix = "kerngenInputs"

var (
	supportNames = []string{"KernelVariant", "KernelVariants", "MakeAligned"}
	gpuNames     = []string{"GPUBuffer", "NewGPUBuffer", "GPUStatus", "GPUReport", "GPUOptions", "SetGPUOptions",
		"ErrNoGPU"}
	// shadowable lists the predeclared names that generated code does without.
	shadowable = []string{"min", "max", "clear", "print", "println"}
)

// TopLevelNames returns the names that a file declares in its package's scope.
func TopLevelNames(syntax *ast.File) (names []*ast.Ident) {
	for _, d := range (&File{Syntax: syntax}).decls() {
		if !d.isMethod() {
			names = append(names, d.names()...)
		}
	}
	return names
}

// DeclaredNames returns the package-level names of every hand-written file,
// tests and other builds included, in order.
func (p *Package) DeclaredNames() []string {
	var names []string
	for _, f := range slices.Concat(p.Files, p.Others) {
		for _, name := range TopLevelNames(f.Syntax) {
			names = append(names, name.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// checkNames reports each name that both the user and the output would declare,
// and each that would change the meaning of the output.
func (p *Package) checkNames() error {
	var errs []error
	owners := map[string]*Kernel{}
	for _, k := range p.Kernels {
		names := []string{k.Name, k.Name + "Variants"}
		if k.Options.Parallel {
			names = append(names, k.Name+"Parallel")
		}
		if k.Options.GPU {
			names = append(names, k.Name+"GPU", k.Name+"OnGPU")
		}
		for _, name := range names {
			const remedy = "rename the kernel or choose another name with name="
			pos := k.Decl.Name.Pos()
			if other := owners[name]; other != nil {
				errs = append(errs, p.Errorf(pos, "%s would be generated for both %s and %s (%s); %s",
					name, k.Decl.Name.Name, other.Decl.Name.Name, p.Fset.Position(other.Decl.Name.Pos()), remedy))
				break
			}
			if isReserved(name) || types.Universe.Lookup(name) != nil || name == "init" || name == "main" {
				errs = append(errs, p.Errorf(pos, "the generated name %s is reserved; %s", name, remedy))
				break
			}
			owners[name] = k
		}
	}
	for _, f := range p.filesOfAnyBuild() {
		for _, id := range TopLevelNames(f.Syntax) {
			switch name, k := id.Name, owners[id.Name]; {
			case k != nil && (slices.Contains(p.Files, f) || f.isTest() || k.File.Constraint == nil):
				// Otherwise it may stand in for the kernel on other platforms.
				errs = append(errs, p.Errorf(id.Pos(), "%s clashes with the function generated for kernel %s (%s); "+
					"rename it, or give the kernel name=",
					name, k.Decl.Name.Name, p.Fset.Position(k.Decl.Name.Pos())))
			case isReserved(name) && !strings.HasPrefix(name, inputsPrefix),
				slices.Contains(gpuNames, name) &&
					slices.ContainsFunc(p.Kernels, func(k *Kernel) bool { return k.Options.GPU }):
				errs = append(errs, p.Errorf(id.Pos(), "the name %s is reserved for generated code; rename it", name))
			case types.Universe.Lookup(name) != nil && !slices.Contains(shadowable, name):
				errs = append(errs, p.Errorf(id.Pos(), "this declaration hides the predeclared %s, "+
					"which generated code needs; rename it", name))
			}
		}
	}
	return errors.Join(errs...)
}

func isReserved(name string) bool {
	return slices.Contains(supportNames, name) ||
		strings.HasPrefix(name, "kerngen") || strings.HasPrefix(name, "Kerngen")
}

// checkNoCgo looks in excluded files too, so that the answer does not depend on CGO_ENABLED.
func (p *Package) checkNoCgo() error {
	for _, f := range p.filesOfAnyBuild() {
		for _, spec := range f.Syntax.Imports {
			if importPath(spec) == "C" {
				return p.Errorf(spec.Pos(), "package %s uses cgo, and Go assembly cannot sit beside it; "+
					"move the kernels to a package without cgo", p.Name)
			}
		}
	}
	return nil
}
