// Package goemit prints the Go of a file's kernels: entry points, the copy of
// each kernel with its drivers, the pure Go variants, and the declarations of
// the other variants.
//
// A driver is loop versioning in Go. It evaluates the guard, calls a routine for
// the iterations that are proved safe, and advances the loop's own variables.
// The plain body follows it unchanged, so every panic and exit is the source's.
// One printer turns IR into statements, and folds a pure value with a single use
// in its block into that use's expression.
package goemit

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/plan"
)

type file struct{ *unit.File }

func anyISA(plan.ISA) bool { return true }

// Files returns the Go files for a source file's kernels, by name.
func Files(u *unit.File) (map[string][]byte, error) {
	f := &file{u}
	var main []jen.Code
	for _, k := range f.Kernels {
		main = append(main, f.entryPoints(k)...)
		if k.Assumptions.Guards != nil {
			main = append(main, fits(k))
		}
		if k.Probed != nil {
			main = append(main, f.probe(k)...)
		}
		for _, r := range k.Routines(func(isa plan.ISA) bool { return isa == plan.Go }) {
			main = append(main, f.pureGo(r))
		}
	}
	type output struct {
		name, when string
		decls      []jen.Code
	}
	outputs := []output{{"", "", main}}
	for _, platform := range plan.Platforms {
		if len(f.Routines(platform.Has)) > 0 {
			outputs = append(outputs, output{"_" + platform.Name, platform.Constraint, f.declarations(platform)},
				output{"_no" + platform.Name, "!(" + platform.Constraint + ")", f.stubs(platform)})
		}
	}
	if decls := f.gpu(); decls != nil {
		outputs = append(outputs, output{"_gpu", generated.GPUTag, decls})
	}
	files := map[string][]byte{}
	for _, out := range outputs {
		name := f.Prefix + out.name + ".go"
		text, err := f.render(out.when, out.decls)
		if err != nil {
			return nil, fmt.Errorf("internal error: %s: %w", name, err)
		}
		files[name] = text
	}
	return files, nil
}

// qualified names something in another package. The user's own text shares the
// file, so the names of imports come from the file's table rather than jennifer's.
func (f *file) qualified(importPath, name string) *jen.Statement {
	return jen.Id(f.Imports.Name(importPath, path.Base(importPath))).Dot(name)
}

// text returns code unformatted.
func (f *file) text(codes ...jen.Code) string {
	out := jen.NewFile("p")
	out.NoFormat = true
	for _, code := range codes {
		out.Add(code).Line()
	}
	_, text, _ := strings.Cut(out.GoString(), "\n")
	return strings.TrimSpace(text)
}

// render returns a whole file, with the imports that it uses.
func (f *file) render(when string, decls []jen.Code) ([]byte, error) {
	start, body := "package "+f.Package+"\n\n", f.text(decls...)
	syntax, err := parser.ParseFile(token.NewFileSet(), "", start+body, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	used := map[string]bool{}
	for n := range ast.Preorder(syntax) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok {
				used[name.Name] = true
			}
		}
	}
	var standard, others bytes.Buffer
	for _, importPath := range f.Imports.Paths() {
		name, group := f.Imports.Name(importPath, ""), &standard
		if first, _, _ := strings.Cut(importPath, "/"); strings.Contains(first, ".") {
			group = &others
		}
		if used[name] {
			fmt.Fprintf(group, "%s %q\n", strings.TrimPrefix(name+" ", path.Base(importPath)+" "), importPath)
		}
	}
	if standard.Len()+others.Len() > 0 {
		start += fmt.Sprintf("import (\n%s\n%s)\n\n", &standard, &others)
	}
	return format.Source([]byte(f.Header(when) + start + body + "\n"))
}

func (f *file) pureGo(r *unit.Routine) jen.Code {
	p := f.newPrinter(r.Vector, "v", r.Loop.Nest.Names)
	return describe(r).Func().Id(r.Name).Id(r.Loop.Nest.Signature().Declaration()).BlockFunc(func(g *jen.Group) {
		p.statements(g, r.Vector.Body.Values)
		g.Return(p.values(r.Vector.Body.Last().Args)...)
	})
}

func describe(r *unit.Routine) *jen.Statement {
	notes := strings.Join(r.Notes, "; ")
	return jen.Commentf("%s is loop %d as %s: %s.", r.Name, r.Loop.Number, r.Plan.ISA, notes).Line()
}

// builtFor names the constant that says whether a kernel's code for a platform is in the build.
func builtFor(k *unit.Kernel, platform plan.Platform) string {
	return "kerngen_" + k.Name + "_has_" + platform.Name
}

// perPlatform returns each kernel's constant for a platform, and something for each of its routines.
func (f *file) perPlatform(platform plan.Platform, built bool,
	routine func(r *unit.Routine) jen.Code) (decls []jen.Code) {
	for _, k := range f.Kernels {
		routines := k.Routines(platform.Has)
		if len(routines) > 0 {
			decls = append(decls, jen.Const().Id(builtFor(k, platform)).Op("=").Lit(built))
		}
		for _, r := range routines {
			decls = append(decls, routine(r))
		}
	}
	return decls
}

func (f *file) declarations(platform plan.Platform) []jen.Code {
	return f.perPlatform(platform, true, func(r *unit.Routine) jen.Code {
		sig := r.Loop.Nest.Signature()
		if !slices.ContainsFunc(platform.ISAs, plan.ISA.IsC) {
			return describe(r).Comment("//").Line().Comment("//go:noescape").Line().
				Func().Id(r.Name).Id(sig.Declaration())
		}
		callee := f.qualified(path.Join(f.Path, generated.CgoDir), r.Exported())
		return describe(r).Func().Id(r.Name).Id(sig.Declaration()).Block(jen.Return(callee.Call(ids(sig.Names)...)))
	})
}

// stubs stand in for routines that the build lacks. No variant that calls one is available.
func (f *file) stubs(platform plan.Platform) []jen.Code {
	return f.perPlatform(platform, false, func(r *unit.Routine) jen.Code {
		body := jen.Panic(jen.Lit("not in this build"))
		return jen.Func().Id(r.Name).Id(r.Loop.Nest.Signature().Declaration()).Block(body)
	})
}
