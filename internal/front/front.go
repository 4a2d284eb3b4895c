// Package front reads a kernel's Go syntax. It translates each loop to IR, and
// copies the function's text with a gap in each loop that gets a fast path.
package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/source"
)

// Limits on one loop with its helpers inlined.
const (
	maxValues      = 40000
	maxInlineDepth = 32
	maxLoopDepth   = 8
	maxLeaves      = 256 // numbers in one struct or array value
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
	exposed   map[*types.Var]bool         // variables that other code can reach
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
		decls: map[*types.Func]*ast.FuncDecl{}, exposed: map[*types.Var]bool{}}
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
	k.findExposed()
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

// rootVariable returns the variable whose own storage holds e, or nil. An indexed
// type parameter that under does not resolve counts as an array.
func rootVariable(info *types.Info, e ast.Expr, under func(types.Type) types.Type) *types.Var {
	for {
		switch x := ast.Unparen(e).(type) {
		case *ast.Ident:
			v, _ := info.ObjectOf(x).(*types.Var)
			return v
		case *ast.SelectorExpr:
			if s := info.Selections[x]; s == nil || s.Indirect() {
				return nil
			}
			e = x.X
		case *ast.IndexExpr:
			switch under(info.TypeOf(x.X)).(type) {
			case *types.Array, *types.Interface:
				e = x.X
			default:
				return nil
			}
		default:
			return nil
		}
	}
}

// Translate returns the IR of a loop. typeArg instantiates a generic kernel.
// It calls diag.Refuse on what the IR cannot express.
func (k *Kernel) Translate(loop *Loop, typeArg types.Type, options plan.Options) *form.Site {
	k.checkHelper(loop, options.Reproducible)
	site, offered := k.translate(loop, typeArg, options, rollNone)
	for _, rolls := range []rolling{rollAll, rollOuter} {
		if offered[rolls] {
			// The first form serves alone if this one is refused.
			_ = diag.Catch(func() {
				rolled, _ := k.translate(loop, typeArg, options, rolls)
				site.Rolled = append(site.Rolled, rolled)
			})
		}
	}
	return site
}

func (k *Kernel) translate(
	loop *Loop, typeArg types.Type, options plan.Options, rolls rolling,
) (site *form.Site, offered map[rolling]bool) {
	t := newTranslator(k.pkg.Info, k.decls)
	t.outer = &outer{Kernel: k, loop: loop, inputs: map[string]*ir.Value{},
		origins: map[*ir.Value]place{}, capacities: map[*ir.Value]string{}}
	t.exact, t.fuses, t.rolls, t.used = options.Exact, !options.Reproducible, rolls, loop.used
	if typeArg != nil {
		t.typeArgs[loop.in.typeParam] = typeArg
		if k.isOpaque(loop.in.typeParam) {
			t.outer.need("kerngenSameType[%s, %s]()", k.TypeParam(loop), t.typeArgText())
		}
	}
	site = t.root(loop)
	expandMath(site, options.Exact, options.Reproducible)
	return site, t.offered
}

// translator turns statements into predicated IR.
type translator struct {
	*opt.Builder
	*frame
	info      *types.Info
	decls     map[*types.Func]*ast.FuncDecl
	outer     *outer // nil within the math library
	used      *usage
	typeArgs  map[*types.TypeParam]types.Type
	calls     []*ast.FuncDecl // being inlined
	inlined   int             // calls so far; they count as operations, since shared values do not show their cost
	exact     bool
	fuses     bool
	rolls     rolling
	offered   map[rolling]bool // that would keep a loop that has been written out
	stores    int              // so far
	unordered bool             // the statement has made a load that Go need not make before its calls
}

func newTranslator(info *types.Info, decls map[*types.Func]*ast.FuncDecl) *translator {
	t := &translator{Builder: opt.NewBuilder(), info: info, decls: decls,
		offered: map[rolling]bool{}, typeArgs: map[*types.TypeParam]types.Type{}}
	t.frame, t.used = newFrame(t.True(), t.True()), newUsage()
	return t
}

// at records the syntax being translated, and enforces the size limit.
func (t *translator) at(n ast.Node) {
	if t.outer == nil {
		return
	}
	t.Pos = n.Pos()
	if t.Size()+t.inlined > maxValues {
		diag.Refuse(t.outer.loop.Pos, "the loop has over %d operations with its helpers inlined; split it", maxValues)
	}
}
