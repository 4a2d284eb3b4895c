package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// CanRestart reports whether the plain function can still take over the whole call at a loop's first test:
// until then the kernel has only set variables of its own, and none hides a parameter.
func (k *Kernel) CanRestart(l *Loop) bool {
	list := k.kernel.Decl.Body.List
	at := slices.IndexFunc(list, func(s ast.Stmt) bool { return s.Pos() == l.start })
	if k.InHelper(l) || at < 0 || !k.CanMoveInit(l) {
		return false
	}
	var before []ast.Node
	for _, s := range list[:at] {
		before = append(before, s)
	}
	if s, ok := l.stmt.(*ast.RangeStmt); ok {
		before = append(before, s.X)
	} else if init := l.stmt.(*ast.ForStmt).Init; init != nil {
		before = append(before, init)
	}
	return !slices.ContainsFunc(before, func(n ast.Node) bool {
		return slices.ContainsFunc(slices.Collect(ast.Preorder(n)), k.leavesTrace)
	})
}

// leavesTrace reports whether a node may do more than set a local variable, panic or return.
func (k *Kernel) leavesTrace(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return slices.ContainsFunc(n.Lhs, func(target ast.Expr) bool { return !k.isOwnVariable(target) })
	case *ast.CallExpr:
		name, _ := ast.Unparen(n.Fun).(*ast.Ident)
		_, builtin := k.pkg.Info.Uses[name].(*types.Builtin)
		harmless := builtin && slices.Contains([]string{"len", "cap", "min", "max", "panic"}, name.Name)
		return !harmless && !k.pkg.Info.Types[n.Fun].IsType()
	case *ast.UnaryExpr:
		return n.Op == token.ARROW || n.Op == token.AND
	case *ast.BlockStmt, *ast.DeclStmt, *ast.ExprStmt, *ast.IfStmt, *ast.ReturnStmt:
		return false
	case ast.Stmt, *ast.FuncLit:
		return true
	}
	return false
}

// isOwnVariable reports whether a target is a variable of the kernel's that is not named like a parameter.
func (k *Kernel) isOwnVariable(target ast.Expr) bool {
	name, ok := target.(*ast.Ident)
	if !ok || name.Name == "_" {
		return ok
	}
	v, decl := k.pkg.Info.ObjectOf(name), k.kernel.Decl
	isNamedAlike := func(param *types.Var) bool { return param.Name() == name.Name }
	params := slices.Collect(k.kernel.Func.Signature().Params().Variables())
	return decl.Pos() <= v.Pos() && v.Pos() < decl.End() && !slices.ContainsFunc(params, isNamedAlike)
}
