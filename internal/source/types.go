package source

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
)

// checkTypes types the package and reports the errors in what its kernels need.
func (p *Package) checkTypes() error {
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
		Importer:  p.importer,
		GoVersion: p.goVersion,
		Error:     func(err error) { typeErrors = append(typeErrors, err.(types.Error)) },
	}
	p.Types, _ = checker.Check(p.Path, p.Fset, append(files, stubs...), p.Info) // Error has seen every error
	p.indexDecls()

	var errs []error
	for _, k := range p.Kernels {
		var ok bool
		k.Func, ok = p.Info.Defs[k.Decl.Name].(*types.Func)
		if !ok || p.Types.Scope().Lookup(k.Decl.Name.Name) != k.Func {
			return p.Errorf(k.Decl.Name.Pos(), "%s is declared twice; rename one", k.Decl.Name.Name)
		}
		k.Generated, _ = p.Types.Scope().Lookup(k.Name).(*types.Func)
		errs = append(errs, p.resolveTypeArgs(k))
	}
	p.findPlatformConstants()
	return errors.Join(append(errs, p.reportNeeded(typeErrors), p.checkSameInEveryBuild(p.Needs))...)
}

// reportNeeded returns the errors in what the kernels need. Where an import is to blame, it gives that one's error.
func (p *Package) reportNeeded(typeErrors []types.Error) error {
	var errs []error
	var blamed []*ast.ImportSpec
	for _, d := range p.Needs(p.Kernels) {
		broken := p.brokenImports(d)
		for _, spec := range broken {
			if path := importPath(spec); !slices.Contains(blamed, spec) {
				errs = append(errs, p.Errorf(spec.Path.Pos(), "could not import %s: %s", path, p.importer.fault(path)))
			}
		}
		blamed = append(blamed, broken...)
		for _, e := range typeErrors {
			if broken == nil && within(d.Node, e) {
				errs = append(errs, p.Errorf(e.Pos, "%s", e.Msg))
			}
		}
	}
	return errors.Join(errs...)
}

func within(n ast.Node, e types.Error) bool { return n.Pos() <= e.Pos && e.Pos < n.End() }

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
			} else if k := slices.IndexFunc(p.Kernels, func(k *Kernel) bool {
				return k.Decl == f.Syntax.Decls[i]
			}); k >= 0 {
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
			return p.Errorf(pos, "types= lists %s, which is not a type; use a predeclared type or one of this package",
				name)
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
