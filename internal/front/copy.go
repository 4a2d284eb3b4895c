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
	"github.com/kerngen/kerngen/internal/source"
)

// edit replaces the source between two positions.
type edit struct {
	from, to token.Pos
	text     string
}

// renameLocals gives a new name, in the copy, to each local that would hide a
// name that generated code may use.
func (k *Kernel) renameLocals() {
	k.renamed = map[types.Object]string{}
	used := map[string]bool{}
	var locals []types.Object
	ast.Inspect(k.kernel.Decl, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			used[name.Name] = true
			if obj := k.pkg.Info.Defs[name]; obj != nil && obj.Parent() != nil && name != k.kernel.Decl.Name {
				locals = append(locals, obj)
			}
		}
		return true
	})
	hides := func(name string) bool {
		return types.Universe.Lookup(name) != nil || k.pkg.Types.Scope().Lookup(name) != nil || generated.Reserved(name)
	}
	for _, obj := range locals {
		if !hides(obj.Name()) {
			k.imports.Avoid(obj.Name())
			continue
		}
		name := obj.Name() + "_"
		if generated.Reserved(obj.Name()) {
			name = "_" + obj.Name()
		}
		for used[name] || hides(name) {
			name += "_"
		}
		k.renamed[obj], used[name] = name, true
		k.imports.Avoid(name)
	}
}

// nameOf returns the name of an object in the copy.
func (k *Kernel) nameOf(obj types.Object) string {
	if name, ok := k.renamed[obj]; ok {
		return name
	}
	if pkg := obj.Pkg(); pkg != nil && pkg != k.pkg.Types && obj.Parent() == pkg.Scope() {
		return k.imports.Name(pkg.Path(), pkg.Name()) + "." + obj.Name()
	}
	return obj.Name()
}

func (k *Kernel) typeText(typ types.Type) string {
	switch typ := typ.(type) {
	case *types.TypeParam:
		return k.nameOf(typ.Obj())
	case *types.Alias:
		return k.typeText(types.Unalias(typ))
	case *types.Named:
		if typ.TypeArgs().Len() == 0 {
			return k.nameOf(typ.Obj())
		}
	}
	return types.TypeString(typ, func(pkg *types.Package) string {
		if pkg == k.pkg.Types {
			return ""
		}
		return k.imports.Name(pkg.Path(), pkg.Name())
	})
}

// text returns the source of a node as it stands in the copy, with further edits.
func (k *Kernel) text(n ast.Node, edits ...edit) string {
	ast.Inspect(n, func(n ast.Node) bool {
		if k.kernel.Options.Reproducible {
			edits = append(edits, k.roundProduct(n)...)
		}
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if name, ok := n.X.(*ast.Ident); ok {
				if _, qualified := k.pkg.Info.Uses[name].(*types.PkgName); qualified {
					edits = append(edits, edit{n.Pos(), n.End(), k.nameOf(k.pkg.Info.Uses[n.Sel])})
					return false
				}
			}
		case *ast.Ident:
			if obj := k.pkg.Info.ObjectOf(n); obj != nil && k.nameOf(obj) != n.Name {
				edits = append(edits, edit{n.Pos(), n.End(), k.nameOf(obj)})
			}
		}
		return true
	})
	// An insertion comes before a replacement, and that before the edits that it swallows.
	slices.SortStableFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(min(a.to-a.from, 1), min(b.to-b.from, 1)), cmp.Compare(b.to, a.to))
	})
	file := k.pkg.Fset.File(n.Pos())
	in := k.pkg.Files[slices.IndexFunc(k.pkg.Files, func(f *source.File) bool { return f.Syntax.FileStart == token.Pos(file.Base()) })]
	source := func(from, to token.Pos) []byte { return in.Src[file.Offset(from):file.Offset(to)] }
	var out strings.Builder
	at := n.Pos()
	for _, e := range edits {
		if e.from >= at {
			out.Write(source(at, e.from))
			out.WriteString(e.text)
			at = e.to
		}
	}
	out.Write(source(at, n.End()))
	return out.String()
}

func (l *Loop) operandName() string { return fmt.Sprint(generated.LocalPrefix, "Range", l.Number) }
func (l *Loop) indexName() string   { return fmt.Sprint(generated.LocalPrefix, "Index", l.Number) }

// Body returns the statements of the kernel with insertions made, by loop number.
// A range loop that gets one is rewritten with an index that the insertion can advance.
func (k *Kernel) Body(insertions map[int]generated.Insertion) string {
	body := k.text(k.kernel.Decl.Body, k.insertAll(k.Loops, insertions)...)
	return strings.TrimSpace(body[1 : len(body)-1])
}

func (k *Kernel) insertAll(loops []*Loop, insertions map[int]generated.Insertion) (edits []edit) {
	for _, l := range loops {
		if in, ok := insertions[l.Number]; ok {
			edits = append(edits, k.insert(l, in)...)
		}
		edits = append(edits, k.insertAll(l.Inner, insertions)...)
	}
	return edits
}

func (k *Kernel) insert(l *Loop, in generated.Insertion) []edit {
	var edits []edit
	var init string
	// A jump to the loop's label could not enter the block that holds its init statement.
	hoists := in.First != "" && !k.jumps()
	kept := func() string { return map[bool]string{false: init}[hoists] }
	switch s := l.stmt.(type) {
	case *ast.ForStmt:
		if s.Init != nil {
			init = k.text(s.Init)
			edits = append(edits, edit{s.Init.Pos(), s.Init.End(), kept()})
		}
		edits = append(edits, edit{s.Body.Lbrace, s.Body.Lbrace + 1, "{\n" + in.Top + "\n"})
	case *ast.RangeStmt:
		var cond string
		init, cond = k.rangeClauses(l, s)
		edits = k.rangeBody(l, fmt.Sprintf("for %s; %s; %s++ {\n%s\n", kept(), cond, l.indexName(), in.Top))
	}
	if hoists {
		in.Before = fmt.Sprintf("{\n%s\n%s\n%s", init, in.First, in.Before)
		edits = append(edits, edit{l.stmt.End(), l.stmt.End(), "\n" + in.Done + ":\n}"})
	}
	return append(edits, edit{l.start, l.start, in.Before + "\n"})
}

// jumps reports whether the kernel has a goto.
func (k *Kernel) jumps() bool {
	return slices.ContainsFunc(slices.Collect(ast.Preorder(k.kernel.Decl.Body)), func(n ast.Node) bool {
		s, ok := n.(*ast.BranchStmt)
		return ok && s.Tok == token.GOTO
	})
}

// rangeClauses returns the init statement and the condition of a range loop with a hidden index.
func (k *Kernel) rangeClauses(l *Loop, s *ast.RangeStmt) (init, cond string) {
	x, count, zero := s.X, "len("+l.operandName()+")", "0"
	if call, ok := ast.Unparen(x).(*ast.CallExpr); ok && isBytesOfString(k.pkg.Info, call) {
		x = call.Args[0]
	}
	operand := k.text(x)
	if typ := types.Default(k.pkg.Info.TypeOf(x)); isInteger(typ) {
		count, zero, operand = l.operandName(), k.typeText(typ)+"(0)", k.typeText(typ)+"("+operand+")"
	} else if tv := k.pkg.Info.Types[x]; tv.Value == nil && !hasValue(s) && isArray(tv.Type) {
		// The operand is not evaluated, so all that may be taken from it is its length.
		operand = "[len(" + operand + ")]struct{}{}"
	}
	return fmt.Sprintf("%s, %s := (%s), %s", l.operandName(), l.indexName(), operand, zero), l.indexName() + " < " + count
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

func isBytesOfString(info *types.Info, call *ast.CallExpr) bool {
	if !info.Types[call.Fun].IsType() {
		return false
	}
	from, _ := info.TypeOf(call.Args[0]).Underlying().(*types.Basic)
	return from != nil && from.Info()&types.IsString != 0 && types.Identical(info.TypeOf(call).Underlying(), types.NewSlice(types.Typ[types.Byte]))
}

func isInteger(typ types.Type) bool {
	basic, ok := typ.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0
}

func isArray(typ types.Type) bool {
	if pointer, ok := typ.Underlying().(*types.Pointer); ok {
		typ = pointer.Elem()
	}
	_, ok := typ.Underlying().(*types.Array)
	return ok
}

// Signature returns the kernel's signature as Go text. Every parameter has a name.
func (k *Kernel) Signature() generated.Signature {
	fn := k.kernel.Decl.Type
	var sig generated.Signature
	if fn.TypeParams != nil {
		sig.TypeParams, sig.TypeName = k.text(fn.TypeParams), k.text(fn.TypeParams.List[0].Names[0])
	}
	if fn.Results != nil {
		sig.Results = k.text(fn.Results)
		for _, field := range fn.Results.List {
			sig.ResultTypes = append(sig.ResultTypes, slices.Repeat([]string{k.text(field.Type)}, max(len(field.Names), 1))...)
		}
	}
	for _, field := range fn.Params.List {
		_, sig.Variadic = field.Type.(*ast.Ellipsis)
		for i := range max(len(field.Names), 1) {
			name := fmt.Sprint(generated.LocalPrefix, "Unused", len(sig.Params))
			if i < len(field.Names) && field.Names[i].Name != "_" {
				name = k.text(field.Names[i])
			}
			param := generated.Param{Name: name, Type: k.text(field.Type)}
			if slice, ok := k.kernel.Func.Signature().Params().At(len(sig.Params)).Type().Underlying().(*types.Slice); ok {
				param.Element = k.typeText(slice.Elem())
			}
			sig.Params = append(sig.Params, param)
		}
	}
	return sig
}
