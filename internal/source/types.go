package source

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/tools/go/packages"
)

// importer serves packages that were loaded beforehand, by import path.
type importer map[string]*packages.Package

// Import implements types.Importer.
func (imp importer) Import(path string) (*types.Package, error) {
	switch p := imp[path]; {
	case p == nil:
		return nil, errors.New("no such package")
	case p.Name == "" && len(p.Errors) > 0:
		return nil, errors.New(p.Errors[0].Msg)
	default:
		return p.Types, nil
	}
}

// loadImports loads the types of all that pkgs import, from export data where it can be built.
func (cfg Config) loadImports(fset *token.FileSet, pkgs []*Package) (importer, error) {
	imp := importer{}
	for _, p := range pkgs {
		for _, f := range p.Files {
			for _, spec := range f.Syntax.Imports {
				imp[importPath(spec)] = nil
			}
		}
	}
	if len(imp) == 0 {
		return imp, nil
	}
	command := cfg.goCommand(packages.NeedName | packages.NeedTypes)
	command.Fset = fset
	loaded, err := packages.Load(command, slices.Sorted(maps.Keys(imp))...)
	for _, p := range loaded {
		imp[p.PkgPath] = p
	}
	return imp, err
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked the literal
	return path
}

// checkTypes types the package and reports the errors in what its kernels need.
func (p *Package) checkTypes(imp importer) error {
	var files []*ast.File
	for _, f := range p.Files {
		files = append(files, f.Syntax)
	}
	stubs, err := p.generatedStubs()
	if err != nil {
		return err
	}
	p.Info = &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances:  map[*ast.Ident]types.Instance{},
		Implicits:  map[ast.Node]types.Object{},
	}
	var typeErrors []types.Error
	checker := types.Config{
		Importer:  imp,
		GoVersion: p.goVersion,
		Error:     func(err error) { typeErrors = append(typeErrors, err.(types.Error)) },
	}
	p.Types, _ = checker.Check(p.Path, p.Fset, append(files, stubs...), p.Info) // Error has seen every error
	p.indexDecls()

	var errs []error
	for _, k := range p.Kernels {
		var ok bool
		if k.Func, ok = p.Info.Defs[k.Decl.Name].(*types.Func); !ok || p.Types.Scope().Lookup(k.Decl.Name.Name) != k.Func {
			return p.Errorf(k.Decl.Name.Pos(), "%s is declared twice; rename one", k.Decl.Name.Name)
		}
		k.Generated, _ = p.Types.Scope().Lookup(k.Name).(*types.Func)
		errs = append(errs, p.resolveTypeArgs(k))
	}
	needed := p.Needs(p.Kernels)
	for _, e := range typeErrors {
		if slices.ContainsFunc(needed, func(d *Decl) bool { return p.spoils(e, d) }) {
			errs = append(errs, p.Errorf(e.Pos, "%s", e.Msg))
		}
	}
	p.findPlatformConstants()
	return errors.Join(append(errs, p.checkSameInEveryBuild(p.Needs))...)
}

// spoils reports whether the error lies in d or in an import that d uses.
func (p *Package) spoils(e types.Error, d *Decl) bool {
	within := func(n ast.Node) bool { return n.Pos() <= e.Pos && e.Pos < n.End() }
	return within(d.Node) || slices.ContainsFunc(d.File.Syntax.Imports, func(spec *ast.ImportSpec) bool {
		return within(spec) && p.UsesImport(d, spec)
	})
}

// generatedStubs returns files that declare each generated function, so that calls to them have types.
// A second parse of each kernel's file gives them syntax of their own under the right imports.
func (p *Package) generatedStubs() ([]*ast.File, error) {
	var stubs []*ast.File
	for _, f := range p.Files {
		if f.firstDirective() == nil {
			continue
		}
		stub, err := parser.ParseFile(p.Fset, p.Fset.File(f.Syntax.Pos()).Name(), f.Src, parseMode)
		if err != nil {
			return nil, err
		}
		var decls []ast.Decl
		for i, decl := range stub.Decls {
			if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.IMPORT {
				decls = append(decls, gen)
			} else if k := slices.IndexFunc(p.Kernels, func(k *Kernel) bool { return k.Decl == f.Syntax.Decls[i] }); k >= 0 {
				fn := decl.(*ast.FuncDecl)
				fn.Name.Name, fn.Body = p.Kernels[k].Name, nil
				decls = append(decls, fn)
			}
		}
		stub.Decls = decls
		stubs = append(stubs, stub)
	}
	return stubs, nil
}

// resolveTypeArgs fills in k.TypeArgs.
func (p *Package) resolveTypeArgs(k *Kernel) error {
	pos := k.Decl.Name.Pos()
	for _, name := range k.Options.Types {
		_, obj := p.Types.Scope().LookupParent(name, token.NoPos)
		if _, ok := obj.(*types.TypeName); !ok {
			return p.Errorf(pos, "types= lists %s, which is not a type; use a predeclared type or one of this package", name)
		}
		arg := obj.Type()
		if _, err := types.Instantiate(nil, k.Func.Type(), []types.Type{arg}, true); err != nil {
			return p.Errorf(pos, "%v; remove it from types= or widen the constraint", err)
		}
		if slices.ContainsFunc(k.TypeArgs, func(t types.Type) bool { return types.Identical(t, arg) }) {
			return p.Errorf(pos, "types= lists %s twice, under two names; remove one", name)
		}
		k.TypeArgs = append(k.TypeArgs, arg)
	}
	return nil
}
