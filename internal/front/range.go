package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/generated"
)

// Range returns a loop in the form in which a worker runs part of it.
func (k *Kernel) Range(l *Loop, site *form.Site) generated.Range {
	r := generated.Range{Inner: numbersIn(l), Loop: func(insertions map[int]generated.Insertion, more string) string {
		if site.Cond != "" {
			more += " && (" + site.Cond + ")"
		}
		return k.resumed(l, insertions, more)
	}}
	// reaches reports whether an input of the site is a variable's value, or else its address.
	reaches := func(name string, address bool) bool {
		matches := func(in form.Binding) bool { return in.Variable == name && in.Address == address }
		return slices.ContainsFunc(site.Inputs, matches)
	}
	add := func(name string) {
		if r.Variables = append(r.Variables, name); !reaches(name, false) {
			r.Unread = append(r.Unread, name)
		}
	}
	var parts []ast.Node
	outside := l.Pos // variables declared before this outlive an iteration
	switch s := l.stmt.(type) {
	case *ast.ForStmt:
		parts, outside = []ast.Node{s.Cond, s.Post, s.Body}, s.Body.Pos()
	case *ast.RangeStmt:
		parts = []ast.Node{s.Key, s.Value, s.Body}
		add(l.operandName())
		add(l.indexName())
		// The site may read the operand through its own variable.
		if name, ok := ast.Unparen(s.X).(*ast.Ident); ok {
			parts = append(parts, name)
		}
	}
	for _, part := range slices.DeleteFunc(parts, func(n ast.Node) bool { return n == nil }) {
		for n := range ast.Preorder(part) {
			id, _ := n.(*ast.Ident)
			v, _ := k.pkg.Info.Uses[id].(*types.Var)
			if v == nil || v.IsField() || isGlobal(v) || v.Pos() > outside ||
				slices.Contains(r.Variables, k.nameOf(v)) {
				continue
			}
			name := k.nameOf(v)
			// What the loop reaches by address must not be copied. Only the site knows if a type parameter is an array.
			if k.escapes[v] || holdsArray(v.Type()) || reaches(name, true) {
				if slices.ContainsFunc(site.Outputs, func(out form.Binding) bool { return out.Variable == name }) {
					diag.Refuse(id.Pos(),
						"the loop updates a field of a struct that also holds an array; use a variable of its own")
				}
				continue
			}
			add(name)
		}
	}
	return r
}

func numbersIn(l *Loop) (numbers []int) {
	for _, inner := range l.Inner {
		numbers = append(append(numbers, inner.Number), numbersIn(inner)...)
	}
	return numbers
}

func holdsArray(typ types.Type) bool {
	if fields, ok := typ.Underlying().(*types.Struct); ok {
		holds := func(field *types.Var) bool { return holdsArray(field.Type()) }
		return slices.ContainsFunc(slices.Collect(fields.Fields()), holds)
	}
	_, ok := typ.Underlying().(*types.Array)
	return ok
}

// resumed returns a loop that goes on from the values that its variables have,
// while a condition holds.
func (k *Kernel) resumed(l *Loop, insertions map[int]generated.Insertion, more string) string {
	edits, in := k.insertAll(l.Inner, insertions, nil), insertions[l.Number]
	switch s := l.stmt.(type) {
	case *ast.ForStmt:
		post := ""
		if s.Post != nil {
			post = k.text(s.Post)
		}
		edits = append(edits, edit{s.Pos(), s.Body.Lbrace + 1, "for ; " + more + "; " + post + " {\n" + in.Top + "\n"})
	case *ast.RangeStmt:
		edits = append(edits, k.rangeBody(l, "for ; "+more+"; "+l.indexName()+"++ {\n"+in.Top+"\n")...)
	}
	exits, label := k.cutExits(l)
	if label != "" {
		in.Before += "\n" + label + ":"
	}
	return declarations([]*Loop{l}, insertions) + in.Before + "\n" + k.text(l.stmt, append(edits, exits...)...)
}

// cutExits replaces the jumps out of a loop, which no worker reaches but none
// could compile. It returns the loop's own label if that is still needed.
func (k *Kernel) cutExits(l *Loop) (edits []edit, label string) {
	ast.Inspect(l.stmt, func(n ast.Node) bool {
		switch s := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.ReturnStmt:
			// The results stay, since they may be the only use of a variable.
			var results []string
			for _, result := range s.Results {
				if k.pkg.Info.Types[result].Value == nil {
					results = append(results, k.text(result))
				}
			}
			edits = append(edits, edit{s.Pos(), s.End(), "kerngenUnreachable(" + strings.Join(results, ", ") + ")"})
		case *ast.BranchStmt:
			switch {
			case s.Label == nil:
			case s.Label.Name == l.label && s.Tok != token.GOTO:
				label = k.text(s.Label)
			default:
				if at := k.pkg.Info.Uses[s.Label].Pos(); at < l.Pos || at >= l.stmt.End() {
					edits = append(edits, edit{s.Pos(), s.End(), "kerngenUnreachable()"})
				}
			}
		}
		return true
	})
	return edits, label
}
