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
	k.renamed, k.switched = map[types.Object]string{}, map[*ast.Ident]types.Object{}
	used := map[string]bool{}
	var locals [][]types.Object                 // that one identifier declares
	embedded := map[types.Object]types.Object{} // the type that gives each such field its name
	k.inspectCopied(func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			used[name.Name] = true
			if obj := k.pkg.Info.Defs[name]; obj != nil && obj.Parent() != nil && obj.Parent() != k.pkg.Types.Scope() {
				locals = append(locals, []types.Object{obj})
			} else if obj != nil && k.pkg.Info.Uses[name] != nil {
				embedded[obj] = k.pkg.Info.Uses[name]
			}
		}
		if s, ok := n.(*ast.TypeSwitchStmt); ok {
			if header, declares := s.Assign.(*ast.AssignStmt); declares && len(s.Body.List) > 0 {
				var clauses []types.Object
				for _, clause := range s.Body.List {
					clauses = append(clauses, k.pkg.Info.Implicits[clause])
				}
				locals, k.switched[header.Lhs[0].(*ast.Ident)] = append(locals, clauses), clauses[0]
			}
		}
		return true
	})
	hides := func(name string) bool {
		return types.Universe.Lookup(name) != nil || k.pkg.Types.Scope().Lookup(name) != nil || generated.Reserved(name)
	}
	for _, declared := range locals {
		obj := declared[0]
		if !hides(obj.Name()) && !hidesType(obj) {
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
		for _, obj := range declared {
			k.renamed[obj], used[name] = name, true
		}
		k.imports.Avoid(name)
	}
	for field, typ := range embedded {
		if name, ok := k.renamed[typ]; ok {
			k.renamed[field] = name
		}
	}
	if param := k.functions[0].typeParam; param != nil && param.Obj().Name() == "_" {
		k.renamed[param.Obj()] = generated.LocalPrefix + "Type"
	}
}

// inspectCopied walks each declaration that the output has a copy of.
func (k *Kernel) inspectCopied(visit func(ast.Node) bool) {
	k.inspect(visit)
	for _, decl := range k.unfused {
		if !slices.ContainsFunc(k.functions, func(f *function) bool { return f.decl == decl }) {
			ast.Inspect(decl, visit)
		}
	}
}

// hidesType reports whether a local hides a local type or a type parameter, which a driver may have to name.
func hidesType(local types.Object) bool {
	around := local.Parent().Parent()
	if around == nil { // a label
		return false
	}
	_, hidden := around.LookupParent(local.Name(), local.Pos())
	_, isType := hidden.(*types.TypeName)
	return isType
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

// text returns the source of a node as it stands in the copy, with further edits.
func (k *Kernel) text(n ast.Node, edits ...edit) string {
	replacements, edits := edits, slices.Clone(edits)
	ast.Inspect(n, func(n ast.Node) bool {
		covers := func(e edit) bool { return e.from <= n.Pos() && n.End() <= e.to }
		if n != nil && slices.ContainsFunc(replacements, covers) {
			return false
		}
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
			if obj := cmp.Or(k.pkg.Info.ObjectOf(n), k.switched[n]); obj != nil && k.nameOf(obj) != n.Name {
				edits = append(edits, edit{n.Pos(), n.End(), k.nameOf(obj)})
			}
		}
		return true
	})
	// An insertion comes before a replacement, and that before the edits that it swallows.
	slices.SortStableFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.from, b.from),
			cmp.Compare(min(a.to-a.from, 1), min(b.to-b.from, 1)),
			cmp.Compare(b.to, a.to))
	})
	file := k.pkg.Fset.File(n.Pos())
	src := k.fileOf(n).Src
	source := func(from, to token.Pos) []byte { return src[file.Offset(from):file.Offset(to)] }
	var out strings.Builder
	at := n.Pos()
	for _, e := range edits {
		if e.from >= at && e.to <= n.End() {
			out.Write(source(at, e.from))
			out.WriteString(e.text)
			at = e.to
		}
	}
	out.Write(source(at, n.End()))
	return out.String()
}

func (k *Kernel) fileOf(n ast.Node) *source.File {
	start := token.Pos(k.pkg.Fset.File(n.Pos()).Base())
	return k.pkg.Files[slices.IndexFunc(k.pkg.Files, func(f *source.File) bool { return f.Syntax.FileStart == start })]
}

func isBytesOfString(info *types.Info, call *ast.CallExpr) bool {
	if !info.Types[call.Fun].IsType() {
		return false
	}
	from, _ := info.TypeOf(call.Args[0]).Underlying().(*types.Basic)
	bytes := types.NewSlice(types.Typ[types.Byte])
	return from != nil && from.Info()&types.IsString != 0 && types.Identical(info.TypeOf(call).Underlying(), bytes)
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
			count := max(len(field.Names), 1)
			sig.ResultTypes = append(sig.ResultTypes, slices.Repeat([]string{k.text(field.Type)}, count)...)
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
			declared := k.kernel.Func.Signature().Params().At(len(sig.Params))
			if slice, ok := declared.Type().Underlying().(*types.Slice); ok {
				param.Element, _ = k.typeText(slice.Elem())
			}
			sig.Params = append(sig.Params, param)
		}
	}
	return sig
}
