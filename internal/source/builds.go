package source

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
)

// checkSameInEveryBuild refuses kernels that need a declaration which other
// builds replace. Output made from this one would be wrong in those.
func (p *Package) checkSameInEveryBuild(needs func([]*Kernel) []*Decl) error {
	var errs []error
	for _, k := range p.Kernels {
		for _, d := range needs([]*Kernel{k}) {
			if fmt.Sprint(d.File.Constraint) == fmt.Sprint(k.File.Constraint) {
				continue // the output has the same constraint
			}
			if obj, twin := p.twinOf(d); twin != nil {
				errs = append(errs, p.Errorf(obj.Pos(), "%s needs %s, which other builds take from %s; "+
					"declare it once, or pass it as an argument",
					k.Func.Name(), obj.Name(), filepath.Base(twin.Path)))
			}
		}
	}
	return errors.Join(errs...)
}

// twinOf returns something that d declares and an excluded file that declares it too, or nils.
func (p *Package) twinOf(d *Decl) (types.Object, *File) {
	if d.File.Constraint == nil {
		return nil, nil
	}
	for _, f := range p.filesOfAnyBuild() {
		for _, twin := range f.decls() {
			for _, name := range twin.names() {
				if obj := p.counterpart(twin, name.Name); f != d.File && p.decls[obj] == d {
					return obj, f
				}
			}
		}
	}
	return nil, nil
}

// counterpart returns what this build has for a name that d, which may have no types, declares.
func (p *Package) counterpart(d *Decl, name string) types.Object {
	fn, ok := d.Node.(*ast.FuncDecl)
	if !ok || fn.Recv == nil {
		return p.Types.Scope().Lookup(name)
	}
	for _, field := range fn.Recv.List {
		for n := range ast.Preorder(field.Type) {
			if id, ok := n.(*ast.Ident); ok && p.Types.Scope().Lookup(id.Name) != nil {
				method, _, _ := types.LookupFieldOrMethod(p.Types.Scope().Lookup(id.Name).Type(), true, p.Types, name)
				return method
			}
		}
	}
	return nil
}
