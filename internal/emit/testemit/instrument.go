package testemit

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/source"
)

// copier writes the instrumented copy of a kernel and its helpers: their own text, with calls of the
// hooks in templates/harness. The tests learn from it what the source touches, and what rounding may change.
type copier struct {
	*flow
	pkg     *source.Package
	kernel  *source.Kernel
	decls   []*ast.FuncDecl // the kernel first
	imports *generated.Imports

	inexact        bool              // floats need hooks
	linear         bool              // a sum is carried even if it comes back through a product
	callsGenerated bool              // it calls another kernel's generated function, with whatever liberties that takes
	nanBits        map[ast.Expr]bool // floats that may be a computed NaN, and whose bits are read
	sites          int
	frozen         int                 // above zero within an expression that is not evaluated
	reading        map[*ast.Ident]bool // mentions of a variable that cannot lead to a store through it
}

func newCopier(pkg *source.Package, kernel *source.Kernel) *copier {
	c := &copier{pkg: pkg, kernel: kernel, reading: map[*ast.Ident]bool{}}
	declared, copied := map[types.Object]*ast.FuncDecl{}, map[types.Object]*ast.FuncDecl{}
	for _, need := range pkg.Needs([]*source.Kernel{kernel}) {
		if decl, ok := need.Node.(*ast.FuncDecl); ok && decl.Body != nil {
			declared[pkg.Info.Defs[decl.Name]] = decl
		}
	}
	for _, other := range pkg.Kernels {
		declared[other.Generated] = other.Decl
	}
	c.decls, copied[kernel.Func] = []*ast.FuncDecl{kernel.Decl}, kernel.Decl
	for i := 0; i < len(c.decls); i++ {
		for n := range ast.Preorder(c.decls[i].Body) {
			id, _ := n.(*ast.Ident)
			if fn, ok := pkg.Info.Uses[id].(*types.Func); ok && declared[fn.Origin()] != nil {
				decl := declared[fn.Origin()]
				copied[fn.Origin()] = decl
				c.callsGenerated = c.callsGenerated || pkg.Info.Defs[decl.Name] != fn.Origin()
				if !slices.Contains(c.decls, decl) {
					c.decls = append(c.decls, decl)
				}
			}
		}
	}
	c.flow = newFlow(pkg.Info, c.decls, copied)
	c.findNaNBits()
	return c
}

// nameOf returns the name of a function's copy.
func (c *copier) nameOf(decl *ast.FuncDecl) string {
	if decl == c.kernel.Decl {
		return "kerngenCopyOf" + c.kernel.Name
	}
	return fmt.Sprintf("kerngenHelperOf%s_%d_%s", c.kernel.Name, slices.Index(c.decls, decl), decl.Name.Name)
}

// localNames returns the names that an import must not take.
func (c *copier) localNames() (names []string) {
	for _, decl := range c.decls {
		for n := range ast.Preorder(decl) {
			if id, ok := n.(*ast.Ident); ok && c.info.Uses[id] == nil {
				names = append(names, id.Name)
			}
		}
	}
	return names
}

// functions returns the text of the copies.
func (c *copier) functions() string {
	var out strings.Builder
	for _, decl := range c.decls {
		fmt.Fprintf(&out, "// %s is %s with the hooks of the harness.\nfunc ", c.nameOf(decl), decl.Name.Name)
		list := func(fields *ast.FieldList) {
			if fields != nil {
				out.WriteString(c.text(fields) + " ")
			}
		}
		list(decl.Recv)
		out.WriteString(c.nameOf(decl))
		list(decl.Type.TypeParams)
		list(decl.Type.Params)
		list(decl.Type.Results)
		out.WriteString(c.text(decl.Body) + "\n\n")
	}
	return out.String()
}

// text returns the copy of a node.
func (c *copier) text(n ast.Node) string {
	e, isExpr := n.(ast.Expr)
	if isExpr && c.unevaluated(e) {
		c.frozen++
		defer func() { c.frozen-- }()
	}
	text := c.renamed(n)
	if text == "" && c.frozen == 0 {
		if c.inexact {
			text = c.rounding(n)
		}
		if text == "" {
			text = c.statement(n)
		}
	}
	if text == "" {
		text = c.splice(n, c.text)
	}
	if c.nanBits[e] && c.frozen == 0 {
		return fmt.Sprintf("kerngenAnyNaN(%s, %s)", c.site(""), c.access(e, text))
	} else if isExpr && c.frozen == 0 {
		return c.argument(e, c.access(e, text))
	}
	return text
}

func (c *copier) unevaluated(e ast.Expr) bool {
	call, _ := e.(*ast.CallExpr)
	return c.info.Types[e].Value != nil || c.info.Types[e].IsType() ||
		slices.Contains([]string{"Sizeof", "Alignof", "Offsetof"}, c.builtin(call))
}

// renamed returns the text of a name that means something else in the copy, or else "".
func (c *copier) renamed(n ast.Node) string {
	if selector, ok := n.(*ast.SelectorExpr); ok {
		qualifier, _ := selector.X.(*ast.Ident)
		if _, ok := c.info.Uses[qualifier].(*types.PkgName); ok {
			return c.qualified(c.info.Uses[selector.Sel])
		}
	}
	id, ok := n.(*ast.Ident)
	if !ok {
		return ""
	}
	obj := c.info.ObjectOf(id)
	if fn, ok := obj.(*types.Func); ok && c.copied[fn.Origin()] != nil {
		return c.nameOf(c.copied[fn.Origin()])
	}
	global := obj != nil && obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope()
	switch v, isVar := obj.(*types.Var); {
	case global && obj.Pkg() != c.pkg.Types: // imported with a dot
		return c.qualified(obj)
	case !global && strings.HasPrefix(id.Name, "kerngen") &&
		(obj == nil || obj.Parent() != nil || isVar && !v.IsField()):
		return "_" + id.Name // it could hide a hook
	}
	return id.Name
}

func (c *copier) qualified(obj types.Object) string {
	return c.imports.Name(obj.Pkg().Path(), obj.Pkg().Name()) + "." + obj.Name()
}

// splice returns the source of a node, with the text that a function gives for each of its children.
func (c *copier) splice(n ast.Node, textOf func(ast.Node) string) string {
	var children []ast.Node
	ast.Inspect(n, func(child ast.Node) bool {
		if _, comment := child.(*ast.CommentGroup); child != nil && child != n && !comment {
			children = append(children, child)
		}
		return child == n
	})
	slices.SortStableFunc(children, func(a, b ast.Node) int { return cmp.Compare(a.Pos(), b.Pos()) })
	file := c.fileOf(n)
	between := func(from, to token.Pos) string {
		return string(file.Src[from-file.Syntax.FileStart : to-file.Syntax.FileStart])
	}
	text, at := "", n.Pos()
	for _, child := range children {
		if child.Pos() < child.End() {
			text, at = text+between(at, child.Pos())+textOf(child), child.End()
		}
	}
	return text + between(at, n.End())
}

func (c *copier) fileOf(n ast.Node) *source.File {
	return c.pkg.Files[slices.IndexFunc(c.pkg.Files, func(f *source.File) bool {
		return f.Syntax.FileStart <= n.Pos() && n.Pos() < f.Syntax.FileEnd
	})]
}

// statement counts iterations and calls, so that the harness can stop a run that does not end.
func (c *copier) statement(n ast.Node) string {
	switch n := n.(type) {
	case *ast.RangeStmt:
		return c.rangeLoop(n)
	case *ast.BlockStmt:
		switch parent := c.parent[n].(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return c.counted(n, "")
		case *ast.FuncDecl:
			if c.recursive(parent) {
				return c.counted(n, "")
			}
		}
	}
	return ""
}

// counted returns a block that starts with a step, and then with some statement.
func (c *copier) counted(block *ast.BlockStmt, first string) string {
	return "{\nkerngenStep()\n" + first + strings.TrimLeft(c.splice(block, c.text)[1:], " \t\n")
}

// recursive reports whether a function is called from one that was found after it, as one on each cycle is.
func (c *copier) recursive(decl *ast.FuncDecl) bool {
	return slices.ContainsFunc(c.callers[decl], func(call *ast.CallExpr) bool {
		return slices.Index(c.decls, c.function(call)) >= slices.Index(c.decls, decl)
	})
}
