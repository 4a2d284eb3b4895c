// Package front is the front end: it translates each loop of a kernel from typed
// Go syntax to scalar IR, and copies the kernel's text with room for the drivers.
//
// Translation is one walk of the syntax, which builds SSA as it goes:
//
//   - Scalar replacement flattens structs, arrays, slices and complex numbers into leaves.
//   - If-conversion gives each path a predicate, and joins paths with selects (flow.go).
//   - Helpers and math functions are inlined, and short constant loops unrolled.
//   - Escape analysis leaves in memory each variable that other code can reach (escape.go).
//
// The IR never traps: whatever could panic becomes a Stop, and the plain loop
// repeats that iteration. What the IR cannot express is refused, with a remedy.
// Each package-level type or constant that is built in is listed, so that the
// output can assert it (assumptions.go).
package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/source"
)

// Kernel is a marked function.
type Kernel struct {
	Loops []*Loop // the outermost loops in source order, and then those of its helpers

	pkg       *source.Package
	kernel    *source.Kernel
	imports   *generated.Imports
	decls     map[*types.Func]*ast.FuncDecl
	functions []*function
	unfused   []*ast.FuncDecl // the helpers of a reproducible kernel, which it has its own copies of
	renamed   map[types.Object]string
	switched  map[*ast.Ident]types.Object // for the variable of each type switch, that of its first clause
	escapes   map[*types.Var]bool         // variables that other code can reach
	reads     map[*types.Var][]reaching   // of the variables that may be private to a loop
}

// Loop is a for statement of a kernel.
type Loop struct {
	Number int // from 1, in source order
	Depth  int // 1 for an outermost loop
	Pos    token.Pos
	Inner  []*Loop

	in    *function
	stmt  ast.Stmt
	start token.Pos // of its labels, if it has any
	label string
	used  *usage
}

// InHelper reports whether a loop is a helper's, and not the kernel's own.
func (k *Kernel) InHelper(l *Loop) bool { return l.in != k.functions[0] }

// TypeParam returns the name, in the copy, of the type parameter of a loop's function, or "".
func (k *Kernel) TypeParam(l *Loop) string {
	if l.in.typeParam == nil {
		return ""
	}
	return k.nameOf(l.in.typeParam.Obj())
}

// Holds reports whether inner is inside l.
func (l *Loop) Holds(inner *Loop) bool { return l.Pos < inner.Pos && inner.Pos < l.stmt.End() }

// New prepares a kernel. Text that it returns names packages through imports.
func New(pkg *source.Package, kernel *source.Kernel, imports *generated.Imports) *Kernel {
	k := &Kernel{pkg: pkg, kernel: kernel, imports: imports,
		decls: map[*types.Func]*ast.FuncDecl{}, escapes: map[*types.Var]bool{}, reads: map[*types.Var][]reaching{}}
	for _, need := range pkg.Needs([]*source.Kernel{kernel}) {
		if decl, ok := need.Node.(*ast.FuncDecl); ok {
			k.decls[pkg.Info.Defs[decl.Name].(*types.Func)] = decl
			if kernel.Options.Reproducible && decl != kernel.Decl && decl.Body != nil {
				k.unfused = append(k.unfused, decl)
			}
		}
	}
	for _, other := range pkg.Kernels {
		k.decls[other.Generated] = other.Decl
	}
	k.findFunctions()
	k.renameLocals()
	k.renameHelpers()
	k.findEscapes()
	return k
}

func findLoops(f *function, in *ast.BlockStmt, depth int, count *int) []*Loop {
	var loops []*Loop
	labels := map[ast.Stmt]*ast.LabeledStmt{}
	ast.Inspect(in, func(n ast.Node) bool {
		var body *ast.BlockStmt
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.LabeledStmt:
			labels[n.Stmt] = n
		case *ast.ForStmt:
			body = n.Body
		case *ast.RangeStmt:
			body = n.Body
		}
		if body == nil {
			return true
		}
		*count++
		loop := &Loop{Number: *count, Depth: depth, Pos: n.Pos(),
			in: f, stmt: n.(ast.Stmt), start: n.Pos(), used: newUsage()}
		if own := labels[loop.stmt]; own != nil {
			loop.label = own.Label.Name
		}
		for l := labels[loop.stmt]; l != nil; l = labels[l] {
			loop.start = l.Pos()
		}
		loop.Inner = findLoops(f, body, depth+1, count)
		loops = append(loops, loop)
		return false
	})
	return loops
}

// inspect walks the declarations of the kernel and its helpers.
func (k *Kernel) inspect(visit func(ast.Node) bool) {
	for _, f := range k.functions {
		ast.Inspect(f.decl, visit)
	}
}
