package source

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"slices"
)

// Needs returns the declarations that the kernels reach, their own included, in
// source order. A mention of a generated function reaches its kernel.
func (p *Package) Needs(kernels []*Kernel) []*Decl {
	return p.walk(kernels).sorted()
}

// NeedsToRun returns what a copy of the kernels needs to behave as they do here.
// To Needs it adds the init functions and blank variables that mention a needed variable,
// and the methods that may be called through an interface.
func (p *Package) NeedsToRun(kernels []*Kernel) []*Decl {
	w := p.walk(kernels)
	for before := 0; before != len(w.needed); {
		before = len(w.needed)
		for obj := range p.decls {
			if w.runsImplicitly(obj) {
				w.visit(obj)
			}
		}
	}
	return w.sorted()
}

// UsesImport reports whether d mentions the package that spec imports.
func (p *Package) UsesImport(d *Decl, spec *ast.ImportSpec) bool {
	name := p.Info.PkgNameOf(spec)
	if name == nil {
		return false
	}
	qualified := map[*ast.Ident]bool{}
	for n := range ast.Preorder(d.Node) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			qualified[n.Sel] = true
		case *ast.Ident:
			obj := p.Info.Uses[n]
			if obj == name ||
				name.Name() == "." && !qualified[n] && obj != nil && obj.Parent() == name.Imported().Scope() {
				return true
			}
		}
	}
	return false
}

// walker collects the declarations that some roots reach.
type walker struct {
	*Package
	needed  map[*Decl]bool
	dynamic map[string]bool // the methods of the interfaces met so far
}

func (p *Package) walk(kernels []*Kernel) *walker {
	w := &walker{p, map[*Decl]bool{}, map[string]bool{}}
	for _, k := range kernels {
		w.visit(k.Func)
	}
	return w
}

func (w *walker) sorted() []*Decl {
	byPos := func(a, b *Decl) int { return cmp.Compare(a.Node.Pos(), b.Node.Pos()) }
	return slices.SortedFunc(maps.Keys(w.needed), byPos)
}

func (w *walker) visit(obj types.Object) {
	if fn, ok := obj.(*types.Func); ok {
		obj = fn.Origin()
		for _, k := range w.Kernels {
			if obj == k.Generated {
				obj = k.Func
			}
			if obj == k.Func {
				for _, name := range k.Options.Types {
					w.visit(w.Types.Scope().Lookup(name))
				}
			}
		}
	}
	d := w.decls[obj]
	if d == nil || w.needed[d] {
		return
	}
	w.needed[d] = true
	for n := range ast.Preorder(d.Node) {
		if id, ok := n.(*ast.Ident); ok && w.Info.Uses[id] != nil {
			w.visit(w.Info.Uses[id])
			w.noteInterfaces(w.Info.Uses[id].Type())
		}
		if expr, ok := n.(ast.Expr); ok && w.Info.TypeOf(expr) != nil {
			w.noteInterfaces(w.Info.TypeOf(expr))
		}
	}
}

// noteInterfaces records the methods that a value of type t, or a call to one, may call.
func (w *walker) noteInterfaces(t types.Type) {
	met := []types.Type{t}
	if sig, ok := t.Underlying().(*types.Signature); ok {
		for param := range sig.Params().Variables() {
			met = append(met, param.Type())
		}
		for param := range sig.TypeParams().TypeParams() {
			met = append(met, param)
		}
	}
	for _, t := range met {
		if variadic, ok := t.(*types.Slice); ok {
			t = variadic.Elem()
		}
		if iface, ok := t.Underlying().(*types.Interface); ok {
			for method := range iface.Methods() {
				w.dynamic[method.Name()] = true
			}
			if iface.Empty() { // panic and package fmt look for these
				w.dynamic["Error"], w.dynamic["String"] = true, true
			}
		}
	}
}

// runsImplicitly reports whether obj may affect the needed declarations though none names it.
func (w *walker) runsImplicitly(obj types.Object) bool {
	fn, _ := obj.(*types.Func)
	if fn != nil && fn.Signature().Recv() != nil {
		t := types.Unalias(fn.Signature().Recv().Type())
		if pointer, ok := t.(*types.Pointer); ok {
			t = types.Unalias(pointer.Elem())
		}
		named, ok := t.(*types.Named)
		return ok && w.dynamic[fn.Name()] && w.needed[w.decls[named.Obj()]]
	}
	if _, isVar := obj.(*types.Var); obj.Name() != "init" && (!isVar || obj.Name() != "_") {
		return false
	}
	reached := w.walk(nil)
	reached.visit(obj)
	for obj, d := range w.decls {
		if _, ok := obj.(*types.Var); ok && w.needed[d] && reached.needed[d] {
			return true
		}
	}
	return false
}
