package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// statements translates a list. A goto to one of its labels, from earlier in it, is a break from what precedes that.
func (t *translator) statements(list []ast.Stmt) {
	for i, s := range slices.Backward(list) {
		if labelled, ok := s.(*ast.LabeledStmt); ok && i > 0 {
			t.beforeLabels(labelled, func() { t.statements(list[:i]) })
			list = list[i:]
			break
		}
	}
	for _, s := range list {
		t.statement(s, "")
	}
}

// beforeLabels runs body with the labels of a statement in reach.
func (t *translator) beforeLabels(s *ast.LabeledStmt, body func()) {
	t.within(&target{kind: gotoTarget, label: s.Label.Name}, func() {
		if again, ok := s.Stmt.(*ast.LabeledStmt); ok {
			t.beforeLabels(again, body)
		} else {
			body()
		}
	})
}

func (t *translator) statement(s ast.Stmt, label string) {
	if s == nil || !t.live() {
		return
	}
	t.at(s)
	t.unordered, t.used.statements[s] = false, true
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		t.statements(s.List)
	case *ast.LabeledStmt:
		t.statement(s.Stmt, s.Label.Name)
	case *ast.ExprStmt:
		t.values(s.X)
	case *ast.DeclStmt:
		t.declare(s.Decl.(*ast.GenDecl))
	case *ast.IncDecStmt:
		op := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		p := t.place(s.X)
		t.write(p, t.binary(op, p.typ, t.read(p), t.one(p.typ)))
	case *ast.AssignStmt:
		t.assign(s)
	case *ast.IfStmt:
		t.statement(s.Init, "")
		if t.live() {
			t.branch(t.scalar(s.Cond), func() { t.body(s.Body.List) }, func() { t.statement(s.Else, "") })
		}
	case *ast.SwitchStmt:
		t.switchStatement(s, label)
	case *ast.ForStmt, *ast.RangeStmt:
		t.loop(s, label)
	case *ast.ReturnStmt:
		t.returnStatement(s)
	case *ast.BranchStmt:
		t.branchStatement(s)
	default:
		diag.Refuse(s.Pos(), "this kind of statement cannot be vectorised; move it out of the loop")
	}
}

// body translates the arm of a branch. An arm that always ends by leaving the
// outermost loop runs in the plain loop, so it may hold any Go at all.
func (t *translator) body(list []ast.Stmt) {
	if len(list) > 0 && t.leavesRoot(list[len(list)-1]) && !hasJump(list[:len(list)-1]) {
		t.at(list[0])
		t.stop()
		return
	}
	t.statements(list)
}

func (t *translator) leavesRoot(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ReturnStmt:
		return len(t.calls) == 0
	case *ast.ExprStmt:
		call, ok := s.X.(*ast.CallExpr)
		return ok && t.builtinName(call) == "panic"
	case *ast.BranchStmt:
		innermost := t.innermost(breakTarget)
		return s.Tok == token.BREAK && s.Label == nil && innermost != nil && innermost.leaves
	}
	return false
}

func (t *translator) innermost(kind targetKind) (found *target) {
	for _, to := range t.targets {
		if to.kind == kind {
			found = to
		}
	}
	return found
}

func hasJump(list []ast.Stmt) (found bool) {
	ast.Inspect(&ast.BlockStmt{List: list}, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.BranchStmt, *ast.ReturnStmt:
			found = true
		}
		return !found
	})
	return found
}

func (t *translator) branchStatement(s *ast.BranchStmt) {
	label := ""
	if s.Label != nil {
		label = s.Label.Name
	}
	switch s.Tok {
	case token.BREAK:
		t.jump(breakTarget, label)
	case token.CONTINUE:
		t.jump(continueTarget, label)
	case token.FALLTHROUGH:
		diag.Refuse(s.Pos(), "a fallthrough with a label cannot be vectorised; use if")
	default:
		to := t.info.Uses[s.Label].Pos()
		if to < s.Pos() && (len(t.calls) > 0 || t.outer.loop.stmt.Pos() <= to) {
			diag.Refuse(s.Pos(), "a goto that jumps back within a loop cannot be vectorised; write a for statement")
		}
		t.jump(gotoTarget, label)
	}
}

func (t *translator) returnStatement(s *ast.ReturnStmt) {
	if len(t.calls) > 0 {
		for i, v := range t.list(s.Results) {
			t.write(t.variable(t.results[i]), v)
		}
	}
	if t.live() {
		t.jump(returnTarget, "")
	}
}

func (t *translator) declare(decl *ast.GenDecl) {
	if decl.Tok != token.VAR {
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		values := t.list(spec.Values)
		for i, name := range spec.Names {
			p := t.place(name)
			if len(values) > 0 {
				t.write(p, values[i])
			} else if p.typ != nil {
				t.write(p, t.zero(p.typ))
			}
		}
	}
}

func (t *translator) assign(s *ast.AssignStmt) {
	places := make([]place, len(s.Lhs))
	for i, lhs := range s.Lhs {
		places[i] = t.place(lhs)
	}
	values := t.list(s.Rhs)
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		// The assignment operators are in the same order as the plain ones.
		t.at(s)
		values[0] = t.binary(s.Tok-token.ADD_ASSIGN+token.ADD, places[0].typ, t.read(places[0]), values[0])
	}
	for i, p := range places {
		t.at(s.Lhs[i])
		t.write(p, values[i])
	}
}

// switchStatement translates the cases as a chain of ifs with the default last.
func (t *translator) switchStatement(s *ast.SwitchStmt, label string) {
	if t.statement(s.Init, ""); !t.live() {
		return
	}
	tag, typ := value{t.True()}, types.Type(types.Typ[types.Bool])
	if s.Tag != nil {
		tag, typ = t.expr(s.Tag), t.info.TypeOf(s.Tag)
	}
	var from func(clause int)
	fallback := func() {}
	from = func(clause int) {
		if clause == len(s.Body.List) {
			fallback()
			return
		}
		run := func() { t.clause(s.Body.List[clause:]) }
		list := s.Body.List[clause].(*ast.CaseClause).List
		if list == nil {
			fallback = run
			from(clause + 1)
			return
		}
		matches := t.False()
		for _, e := range list {
			equals := func() *ir.Value { return t.binary(token.EQL, typ, tag, t.expr(e))[0] }
			matches = t.shortCircuit(token.LOR, matches, equals)
		}
		t.branch(matches, run, func() { from(clause + 1) })
	}
	t.within(&target{kind: breakTarget, label: label}, func() { from(0) })
}

// clause translates the first of clauses, and those that it falls through to.
func (t *translator) clause(clauses []ast.Stmt) {
	list := clauses[0].(*ast.CaseClause).Body
	if n := len(list); n > 0 {
		if last, ok := list[n-1].(*ast.BranchStmt); ok && last.Tok == token.FALLTHROUGH {
			t.statements(list[:n-1])
			t.clause(clauses[1:])
			return
		}
	}
	t.body(list)
}
