package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Touches reports whether the kernel's statements, outside the bodies of some
// loops, may read and may write the elements of slices.
func (k *Kernel) Touches(except []*Loop) (reads, writes bool) {
	info := k.pkg.Info
	isNumber := func(x ast.Expr) bool {
		_, basic := info.TypeOf(x).Underlying().(*types.Basic)
		return basic || isTypeParam(info.TypeOf(x))
	}
	isOther := func(x ast.Expr) bool { return !isNumber(x) }
	isElement := func(x ast.Expr) bool { _, named := ast.Unparen(x).(*ast.Ident); return !named }
	// What a named result or a package's variable holds can be read after the kernel.
	outlives := func(x ast.Expr) bool {
		name, _ := ast.Unparen(x).(*ast.Ident)
		v, ok := info.Uses[name].(*types.Var)
		return ok && (v.Kind() == types.ResultVar || v.Kind() == types.PackageVar) && isOther(x)
	}
	skipped := map[ast.Node]bool{}
	ast.Inspect(k.kernel.Decl.Body, func(n ast.Node) bool {
		excepted := slices.ContainsFunc(except, func(l *Loop) bool { return l.stmt == n })
		switch n := n.(type) {
		case *ast.ForStmt:
			skipped[n.Body] = excepted
		case *ast.RangeStmt:
			skipped[n.Body], reads = excepted, reads || !excepted && hasValue(n)
			writes = writes || n.Key != nil && isElement(n.Key) || n.Value != nil && isElement(n.Value)
		case *ast.IndexExpr, *ast.StarExpr:
			reads = true
		case *ast.AssignStmt:
			writes = writes || slices.ContainsFunc(n.Lhs, isElement)
			reads = reads || slices.ContainsFunc(n.Lhs, outlives)
		case *ast.SendStmt:
			reads = reads || isOther(n.Value)
		case *ast.IncDecStmt:
			writes = writes || isElement(n.X)
		case *ast.UnaryExpr:
			writes = writes || n.Op == token.AND
		case *ast.ReturnStmt:
			reads = reads || slices.ContainsFunc(n.Results, isOther)
		case *ast.SelectorExpr:
			_, method := info.Uses[n.Sel].(*types.Func)
			writes = writes || method && info.Selections[n] != nil
		case *ast.CallExpr:
			name, _ := ast.Unparen(n.Fun).(*ast.Ident)
			measures := name != nil && info.Types[name].IsBuiltin() && (name.Name == "len" || name.Name == "cap")
			writes = writes || !measures && slices.ContainsFunc(n.Args, isOther)
		}
		return !skipped[n]
	})
	return reads || writes, writes
}

func isTypeParam(typ types.Type) bool {
	_, ok := typ.(*types.TypeParam)
	return ok
}
