package front

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/generated"
)

func (l *Loop) operandName() string { return fmt.Sprint(generated.LocalPrefix, "Range", l.Number) }

func (l *Loop) indexName() string { return fmt.Sprint(generated.LocalPrefix, "Index", l.Number) }

// declarations returns what the insertions in some loops need at the top of their function.
func declarations(loops []*Loop, insertions map[int]generated.Insertion) (text string) {
	for _, l := range loops {
		text += insertions[l.Number].Declare + declarations(l.Inner, insertions)
	}
	return text
}

// insertAll rewrites a range loop that gets an insertion with an index that this can advance.
// A header that it moves keeps its share of the edits of calls.
func (k *Kernel) insertAll(loops []*Loop, insertions map[int]generated.Insertion, calls []edit) (edits []edit) {
	for _, l := range loops {
		if in, ok := insertions[l.Number]; ok {
			edits = append(edits, k.insert(l, in, calls)...)
		}
		edits = append(edits, k.insertAll(l.Inner, insertions, calls)...)
	}
	return edits
}

func (k *Kernel) insert(l *Loop, in generated.Insertion, calls []edit) []edit {
	init, _ := k.clauses(l, calls)
	copied := in.GoesTo(in.Plain)
	if in.First == "" && !copied || !k.CanMoveInit(l) {
		return append(k.header(l, init, in.Top, calls), edit{l.start, l.start, in.Before + "\n"})
	}
	after := "\n" + in.Done + ":\n}"
	switch {
	case !copied && !in.GoesTo(in.Done):
		after = "\n}"
	case !copied:
	case k.neverEnds(l):
		after = k.plainCopy(l, in.Plain) + "\n}"
	default:
		after = "\ngoto " + in.Done + k.plainCopy(l, in.Plain) + after
	}
	before := fmt.Sprintf("{\n%s\n%s\n%s\n", init, in.Before, in.First)
	end := l.stmt.End()
	return append(k.header(l, "", in.Top, calls), edit{end, end, after}, edit{l.start, l.start, before})
}

// clauses returns the init statement of a loop's copy and, if it is a range loop, its condition.
func (k *Kernel) clauses(l *Loop, calls []edit) (init, cond string) {
	if s, ok := l.stmt.(*ast.RangeStmt); ok {
		return k.rangeClauses(l, s, calls)
	} else if s := l.stmt.(*ast.ForStmt); s.Init != nil {
		init = k.text(s.Init, calls...)
	}
	return init, ""
}

// header gives a loop an init statement, and statements at the top of its body.
func (k *Kernel) header(l *Loop, init, top string, calls []edit) (edits []edit) {
	if top != "" {
		top = "\n" + top + "\n"
	}
	s, ok := l.stmt.(*ast.ForStmt)
	if !ok {
		_, cond := k.clauses(l, calls)
		return k.rangeBody(l, fmt.Sprintf("for %s; %s; %s++ {%s", init, cond, l.indexName(), cmp.Or(top, "\n")))
	}
	if s.Init != nil {
		edits = append(edits, edit{s.Init.Pos(), s.Init.End(), init})
	}
	return append(edits, edit{s.Body.Lbrace, s.Body.Lbrace + 1, "{" + top})
}

// plainCopy returns a loop without its init statement, under a label. The labels in it are renamed.
func (k *Kernel) plainCopy(l *Loop, label string) string {
	edits, labels := k.header(l, "", "", nil), "\n"+label+":\n"
	if l.label != "" {
		labels += label + "_" + l.label + ":\n"
	}
	for n := range ast.Preorder(l.stmt) {
		if name, ok := n.(*ast.Ident); ok {
			own, isLabel := k.pkg.Info.ObjectOf(name).(*types.Label)
			if isLabel && l.start <= own.Pos() && own.Pos() < l.stmt.End() {
				edits = append(edits, edit{name.Pos(), name.End(), label + "_" + name.Name})
			}
		}
	}
	return labels + k.text(l.stmt, edits...)
}

// CanMoveInit reports whether code can stand between a loop's init statement and its first test.
// A goto to the loop could not enter the block that would hold them.
func (k *Kernel) CanMoveInit(l *Loop) bool {
	return l.label != "_" && !slices.ContainsFunc(slices.Collect(ast.Preorder(l.in.decl.Body)), func(n ast.Node) bool {
		s, ok := n.(*ast.BranchStmt)
		if !ok || s.Tok != token.GOTO {
			return false
		}
		to := k.pkg.Info.Uses[s.Label].Pos()
		return l.start <= to && to < l.Pos
	})
}

// neverEnds reports whether a loop is a terminating statement, which nothing may follow.
func (k *Kernel) neverEnds(l *Loop) bool {
	if s, ok := l.stmt.(*ast.ForStmt); !ok || s.Cond != nil {
		return false
	}
	ends := false
	ast.PreorderStack(l.stmt, nil, func(n ast.Node, around []ast.Node) bool {
		if s, ok := n.(*ast.BranchStmt); ok && s.Tok == token.BREAK && s.Label != nil {
			ends = ends || s.Label.Name == l.label
		} else if ok && s.Tok == token.BREAK {
			ends = ends || !slices.ContainsFunc(around[1:], takesBreak)
		}
		_, isClosure := n.(*ast.FuncLit)
		return !isClosure
	})
	return !ends
}

func takesBreak(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

// rangeClauses returns the init statement and the condition of a range loop with a hidden index.
func (k *Kernel) rangeClauses(l *Loop, s *ast.RangeStmt, calls []edit) (init, cond string) {
	x, count, zero := s.X, "len("+l.operandName()+")", "0"
	if call, ok := ast.Unparen(x).(*ast.CallExpr); ok && isBytesOfString(k.pkg.Info, call) {
		x = call.Args[0]
	}
	operand := k.text(x, calls...)
	if typ := types.Default(k.pkg.Info.TypeOf(x)); k.countsTo(typ) {
		name, ok := k.typeText(typ)
		if count = l.operandName(); !ok {
			if s.Tok == token.ASSIGN && k.pkg.Info.Types[x].Value != nil && !hasCall(s.Key) {
				operand = "0*" + k.text(s.Key) + " + (" + operand + ")" // an untyped constant takes the type of the key
			}
			start := fmt.Sprintf("%s, %s := kerngenCountTo(%s)", count, l.indexName(), operand)
			return start, l.indexName() + " < " + count
		}
		zero, operand = name+"(0)", name+"("+operand+")"
	} else if tv := k.pkg.Info.Types[x]; tv.Value == nil && !hasValue(s) && isArray(tv.Type) && !k.mustEvaluate(x) {
		// The operand is not evaluated, so all that may be taken from it is its length.
		operand = "[len(" + operand + ")]struct{}{}"
	}
	start := fmt.Sprintf("%s, %s := (%s), %s", l.operandName(), l.indexName(), operand, zero)
	return start, l.indexName() + " < " + count
}

// mustEvaluate reports whether an array's expression calls or receives, so that its length is no constant.
func (k *Kernel) mustEvaluate(array ast.Expr) bool {
	return slices.ContainsFunc(slices.Collect(ast.Preorder(array)), func(n ast.Node) bool {
		call, _ := n.(*ast.CallExpr)
		unary, _ := n.(*ast.UnaryExpr)
		calls := call != nil && k.pkg.Info.Types[call].Value == nil && !k.pkg.Info.Types[call.Fun].IsType()
		return calls || unary != nil && unary.Op == token.ARROW
	})
}

// rangeBody gives a range loop a new header, and sets its variables from the hidden index.
func (k *Kernel) rangeBody(l *Loop, header string) []edit {
	s := l.stmt.(*ast.RangeStmt)
	var names, values []string
	if blank, _ := s.Key.(*ast.Ident); s.Key != nil && (blank == nil || blank.Name != "_") {
		names, values = append(names, k.text(s.Key)), append(values, l.indexName())
	}
	if hasValue(s) {
		names, values = append(names, k.text(s.Value)), append(values, l.operandName()+"["+l.indexName()+"]")
	}
	if len(names) > 0 {
		header += fmt.Sprintf("%s %s %s\n", strings.Join(names, ", "), s.Tok, strings.Join(values, ", "))
	}
	return []edit{{s.Pos(), s.Body.Lbrace, header}, {s.Body.Rbrace, s.Body.Rbrace + 1, "}\n}"}}
}
