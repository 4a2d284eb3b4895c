package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// reaching is a read of a variable, with an assignment that every path to it passes.
type reaching struct {
	read     token.Pos
	assigned ast.Node // nil if there is none
	scope    ast.Node // what that assignment dominates, from its own end
}

// isPrivate reports whether a number that is declared outside a loop could as well be declared in
// its body: each iteration assigns it before reading it, and nothing reads what the last one leaves.
func (k *Kernel) isPrivate(v *types.Var, l *Loop) bool {
	basic, _ := v.Type().Underlying().(*types.Basic)
	if basic == nil || basic.Info()&(types.IsInteger|types.IsFloat|types.IsBoolean) == 0 || v.Kind() != types.LocalVar {
		return false
	}
	if _, done := k.reads[v]; !done {
		k.reads[v] = readsOf(k.pkg.Info, v, l.in.decl.Body)
	}
	body := bodyOf(l.stmt)
	return !slices.ContainsFunc(k.reads[v], func(r reaching) bool {
		if r.assigned == nil {
			return true
		} else if l.Pos <= r.read && r.read < body.End() {
			return r.assigned.Pos() < body.Pos()
		}
		return r.assigned.Pos() < body.Pos() && body.End() <= r.scope.End()
	})
}

func bodyOf(loop ast.Stmt) *ast.BlockStmt {
	if s, ok := loop.(*ast.RangeStmt); ok {
		return s.Body
	}
	return loop.(*ast.ForStmt).Body
}

// readsOf lists the reads of a variable. A goto or a closure may pass any assignment by, so each counts as a read.
func readsOf(info *types.Info, v *types.Var, body *ast.BlockStmt) (reads []reaching) {
	isIt := func(e ast.Expr) bool { name, ok := e.(*ast.Ident); return ok && info.ObjectOf(name) == v }
	ast.PreorderStack(body, nil, func(n ast.Node, around []ast.Node) bool {
		if s, ok := n.(*ast.BranchStmt); ok && s.Tok == token.GOTO {
			reads = append(reads, reaching{read: s.Pos()})
		}
		name, _ := n.(*ast.Ident)
		switch {
		case name == nil || info.Uses[name] != v:
		case slices.ContainsFunc(around, func(n ast.Node) bool { _, ok := n.(*ast.FuncLit); return ok }):
			reads = append(reads, reaching{read: n.Pos()})
		case !slices.Contains(targetsOf(around[len(around)-1]), ast.Expr(name)):
			reads = append(reads, lastAssignment(n, around, isIt))
		}
		return true
	})
	return reads
}

// targetsOf returns what a statement assigns without reading it.
func targetsOf(n ast.Node) []ast.Expr {
	switch s := n.(type) {
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			return s.Lhs
		}
	case *ast.RangeStmt:
		return []ast.Expr{s.Key, s.Value}
	}
	return nil
}

// lastAssignment finds the nearest assignment that dominates a read, given the nodes around that.
func lastAssignment(read ast.Node, around []ast.Node, isIt func(ast.Expr) bool) reaching {
	for _, scope := range slices.Backward(around) {
		var earlier []ast.Stmt
		switch s := scope.(type) {
		case *ast.BlockStmt:
			earlier = s.List
		case *ast.CaseClause:
			earlier = s.Body
		case *ast.ForStmt:
			earlier = []ast.Stmt{s.Init}
		case *ast.RangeStmt:
			if slices.ContainsFunc(targetsOf(s), isIt) && s.Body.Pos() < read.Pos() {
				return reaching{read.Pos(), s, s}
			}
		}
		for _, s := range slices.Backward(earlier) {
			if loop, ok := s.(*ast.ForStmt); ok && loop.End() <= read.Pos() {
				s = loop.Init
			}
			if s != nil && s.End() <= read.Pos() && surelyAssigns(s, isIt) {
				return reaching{read.Pos(), s, scope}
			}
		}
	}
	return reaching{read: read.Pos()}
}

// surelyAssigns reports whether every way to the end of a statement passes an assignment.
func surelyAssigns(s ast.Stmt, isIt func(ast.Expr) bool) bool {
	switch s := s.(type) {
	case *ast.AssignStmt:
		return slices.ContainsFunc(targetsOf(s), isIt)
	case *ast.BlockStmt:
		return slices.ContainsFunc(s.List, func(inner ast.Stmt) bool { return surelyAssigns(inner, isIt) })
	case *ast.IfStmt:
		return surelyAssigns(s.Body, isIt) && surelyAssigns(s.Else, isIt)
	}
	return false
}
