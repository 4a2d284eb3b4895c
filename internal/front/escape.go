package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// findEscapes notes the variables that other code can reach while a loop runs. They are treated
// as memory, so that the overlap guard and the promise to other goroutines cover them.
func (k *Kernel) findEscapes() {
	var branches []ast.Node
	k.inspect(func(n ast.Node) bool {
		if v := addressed(k.pkg.Info, n); v != nil {
			k.escapes[v] = true
		}
		switch n := n.(type) {
		case *ast.ForStmt:
			branches = append(branches, branchesIn(n.Body)...)
		case *ast.RangeStmt:
			branches = append(branches, branchesIn(n.Body)...)
		}
		return true
	})
	// A loop may leave a variable alone, while another goroutine assigns it through a closure.
	sometimes := assignedIn(k.pkg.Info, types.Type.Underlying, branches...)
	for _, closure := range k.escapingClosures() {
		for v := range assignedIn(k.pkg.Info, types.Type.Underlying, closure) {
			if sometimes[v] && v.Pos() < closure.Pos() {
				k.escapes[v] = true
			}
		}
	}
}

// branchesIn returns the statements of a loop's body from the first that may skip an assignment.
func branchesIn(body *ast.BlockStmt) (branches []ast.Node) {
	for _, s := range body.List {
		switch s.(type) {
		case *ast.AssignStmt, *ast.IncDecStmt, *ast.DeclStmt:
			if branches == nil {
				continue
			}
		}
		branches = append(branches, s)
	}
	return branches
}

// escapingClosures returns the function literals that another goroutine may call. Those that
// are only ever called in place, or through a variable of their own, are left out.
func (k *Kernel) escapingClosures() (escaping []*ast.FuncLit) {
	info := k.pkg.Info
	named := map[types.Object]*ast.FuncLit{}
	callees, started := map[ast.Expr]bool{}, map[*ast.CallExpr]bool{}
	var uses []ast.Expr // the literals that have no name, and every use of a name
	k.inspect(func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.GoStmt:
			started[n.Call] = true
		case *ast.CallExpr:
			callees[n.Fun] = !started[n]
		case *ast.AssignStmt:
			name, _ := n.Lhs[0].(*ast.Ident)
			if closure, ok := n.Rhs[0].(*ast.FuncLit); ok && info.Defs[name] != nil {
				named[info.Defs[name]], callees[closure] = closure, true
			}
		case *ast.FuncLit:
			uses = append(uses, n)
		case *ast.Ident:
			if named[info.Uses[n]] != nil {
				uses = append(uses, n)
			}
		}
		return true
	})
	for _, use := range uses {
		closure, isLiteral := use.(*ast.FuncLit)
		if !isLiteral {
			closure = named[info.Uses[use.(*ast.Ident)]]
		}
		if !callees[use] {
			escaping = append(escaping, closure)
		}
	}
	// What an escaping closure calls escapes too.
	for i := 0; i < len(escaping); i++ {
		for n := range ast.Preorder(escaping[i]) {
			name, ok := n.(*ast.Ident)
			if ok && named[info.Uses[name]] != nil && !slices.Contains(escaping, named[info.Uses[name]]) {
				escaping = append(escaping, named[info.Uses[name]])
			}
		}
	}
	return escaping
}

// addressed returns the variable whose address n takes, by & or by a method, or nil.
func addressed(info *types.Info, n ast.Node) *types.Var {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return rootVariable(info, n.X, types.Type.Underlying)
		}
	case *ast.SelectorExpr:
		if s := info.Selections[n]; s != nil && s.Kind() == types.MethodVal && takesAddress(s) {
			return rootVariable(info, n.X, types.Type.Underlying)
		}
	}
	return nil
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

// takesAddress reports whether calling a method may take its operand's address.
func takesAddress(s *types.Selection) bool {
	_, wantsPointer := s.Obj().(*types.Func).Signature().Recv().Type().(*types.Pointer)
	_, isPointer := s.Recv().Underlying().(*types.Pointer)
	return wantsPointer && !isPointer
}
