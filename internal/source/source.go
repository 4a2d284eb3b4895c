// Package source loads Go packages, finds their kernels and checks that
// generated code can stand beside them.
//
// The go command only lists a package. It is parsed and type-checked here, with
// stubs for the functions that will be generated, so earlier output is never read
// as source, and missing or stale output cannot stop a run. What a kernel needs is
// the transitive closure of the declarations that it mentions (needs.go); that
// decides what -out copies, and what the hash of its tuning covers. New output is
// type-checked with the package before any of it is written (check.go).
package source

import (
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"go/types"

	"github.com/kerngen/kerngen/internal/plan"
)

// Package is a loaded package. Types and Info are nil if it has no kernels.
type Package struct {
	Name string
	Path string // import path of the package that receives the output
	Dir  string // absolute directory of the source

	// Fset names files relative to the working directory, for messages.
	// Generated text should use only their base names.
	Fset    *token.FileSet
	Types   *types.Package // its scope also holds each Kernel.Generated
	Info    *types.Info
	Files   []*File // the hand-written files of this build, without tests, by name
	Kernels []*Kernel

	// Others holds the hand-written tests and the files that build constraints
	// exclude. They are parsed as far as possible, but have no types.
	Others []*File
	// Vendored reports that the directory was written by -out.
	Vendored bool

	goVersion         string // of its module, as in "go1.22"; empty if unknown
	decls             map[types.Object]*Decl
	platformConstants map[types.Object]bool   // of this package
	earlier           map[string]plan.Options // the flags of the kernels that have output, by generated name
	importer          importer
	imported          *importedSource
	beside            []*File // the hand-written files, tests too, that this build compiles with the output
}

// File is a hand-written Go file.
type File struct {
	Path       string // absolute
	Src        []byte // as parsed: with LF line endings and no byte-order mark
	Syntax     *ast.File
	Constraint constraint.Expr // the //go:build line AND what the file name implies; nil if neither
}

// Kernel is a function marked with //kerngen:kernel.
type Kernel struct {
	Name    string // of the generated function
	Decl    *ast.FuncDecl
	Func    *types.Func
	File    *File
	Options plan.Options // the flags, overridden by the directive
	flags   plan.Options

	// Generated is what a mention of Name resolves to: a function with the
	// kernel's signature and no declaration in Package.Files.
	Generated *types.Func
	// TypeArgs holds the type that each of Options.Types names.
	// Both are empty unless the kernel is generic.
	TypeArgs []types.Type
}

// Errorf returns a fault in the user's source, as "file:line:col: message".
func (p *Package) Errorf(pos token.Pos, format string, args ...any) error {
	return fmt.Errorf("%s: %s", p.Fset.Position(pos), fmt.Sprintf(format, args...))
}

// TypeNames lists the kernel's instantiations. One that is not generic has the single name "".
func (k *Kernel) TypeNames() []string {
	if len(k.TypeArgs) == 0 {
		return []string{""}
	}
	return k.Options.Types
}

// InstanceName is "Dot", or "Dot[float32]" for an instantiation.
func (k *Kernel) InstanceName(typeName string) string {
	if typeName == "" {
		return k.Name
	}
	return k.Name + "[" + typeName + "]"
}
