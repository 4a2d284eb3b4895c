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
	skipped := map[ast.Node]bool{}
	ast.Inspect(k.kernel.Decl.Body, func(n ast.Node) bool {
		excepted := slices.ContainsFunc(except, func(l *Loop) bool { return l.stmt == n })
		switch n := n.(type) {
		case *ast.ForStmt:
			skipped[n.Body] = excepted
		case *ast.RangeStmt:
			skipped[n.Body], reads = excepted, reads || !excepted && hasValue(n)
		case *ast.IndexExpr, *ast.StarExpr:
			reads = true
		case *ast.AssignStmt:
			writes = writes || slices.ContainsFunc(n.Lhs, isElement)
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
