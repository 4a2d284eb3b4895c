package source

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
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
				errs = append(errs, p.Errorf(obj.Pos(), "%s needs %s, which other builds take from %s; declare it once, or pass it as an argument",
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

// PlatformConstant returns a mention under n of a constant whose value depends
// on GOOS or GOARCH, or nil. Generated code must not have such a value built in.
func (p *Package) PlatformConstant(n ast.Node) *ast.Ident {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok {
			if c, ok := p.Info.Uses[id].(*types.Const); ok && (p.platformConstants[c] || p.isForeignPlatformConstant(c)) {
				return id
			}
		}
	}
	return nil
}

// isForeignPlatformConstant goes by package and file name, since imports are loaded without their source.
func (p *Package) isForeignPlatformConstant(c *types.Const) bool {
	if c.Pkg() == nil || c.Pkg() == p.Types {
		return false
	}
	return slices.Contains([]string{"runtime", "os", "syscall", "path/filepath"}, c.Pkg().Path()) ||
		strings.HasPrefix(c.Pkg().Path(), sysModule+"/") || impliedTags(filepath.Base(p.Fset.Position(c.Pos()).Filename)) != nil
}

// findPlatformConstants notes the package's constants, local ones too, that derive from such a constant.
func (p *Package) findPlatformConstants() {
	var constants []*Decl
	for _, f := range p.Files {
		for n := range ast.Preorder(f.Syntax) {
			if decl, ok := n.(*ast.GenDecl); ok && decl.Tok == token.CONST {
				constants = append(constants, f.split(decl)...)
			}
		}
	}
	p.platformConstants = map[types.Object]bool{}
	for before := -1; before != len(p.platformConstants); {
		before = len(p.platformConstants)
		for _, d := range constants {
			if p.PlatformConstant(d.Node) != nil {
				for _, name := range d.names() {
					p.platformConstants[p.Info.Defs[name]] = true
				}
			}
		}
	}
}
