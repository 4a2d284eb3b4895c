package front

import (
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
	var edits []edit
	var init string
	// A jump to the loop's label could not enter the block that holds its init statement.
	hoists := in.First != "" && !l.in.jumps()
	initInHeader := func() string {
		if hoists {
			return ""
		}
		return init
	}
	switch s := l.stmt.(type) {
	case *ast.ForStmt:
		if s.Init != nil {
			init = k.text(s.Init, calls...)
			edits = append(edits, edit{s.Init.Pos(), s.Init.End(), initInHeader()})
		}
		edits = append(edits, edit{s.Body.Lbrace, s.Body.Lbrace + 1, "{\n" + in.Top + "\n"})
	case *ast.RangeStmt:
		var cond string
		init, cond = k.rangeClauses(l, s, calls)
		edits = k.rangeBody(l, fmt.Sprintf("for %s; %s; %s++ {\n%s\n", initInHeader(), cond, l.indexName(), in.Top))
	}
	if hoists {
		in.Before = fmt.Sprintf("{\n%s\n%s\n%s", init, in.Before, in.First)
		edits = append(edits, edit{l.stmt.End(), l.stmt.End(), "\n" + in.Done + ":\n}"})
	}
	return append(edits, edit{l.start, l.start, in.Before + "\n"})
}

// jumps reports whether the function has a goto.
func (f *function) jumps() bool {
	return slices.ContainsFunc(slices.Collect(ast.Preorder(f.decl.Body)), func(n ast.Node) bool {
		s, ok := n.(*ast.BranchStmt)
		return ok && s.Tok == token.GOTO
	})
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
