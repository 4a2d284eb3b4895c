package cinline

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/source"
)

func render(file *jen.File) ([]byte, error) {
	var out bytes.Buffer
	if err := file.Render(&out); err != nil {
		reason, _, _ := strings.Cut(err.Error(), " while formatting source") // the whole file follows
		return nil, fmt.Errorf("internal error: the translation is not valid Go: %s", reason)
	}
	return out.Bytes(), nil
}

// goSource returns the translation, for a package that already has some names.
func (p *program) goSource(dest *goPackage) ([]byte, error) {
	// Bodies come first, since they decide which constants and helpers are used.
	var functions []jen.Code
	for _, fn := range p.functions {
		body := newEmitter(p).functionBody(fn)
		code := jen.Commentf("%s is translated from the C function %s.", fn.goName, fn.name).Line()
		if len(fn.comment) > 0 {
			code.Comment("//").Line()
		}
		for _, line := range fn.comment {
			code.Comment("// " + line).Line()
		}
		if fn.entry && fn.loops() {
			code.Comment("//").Line().Comment(directive(fn, dest)).Line()
		}
		declaration := code.Func().Id(fn.goName).Params(paramList(fn)...).Add(resultType(fn)).Block(body...).Line()
		functions = append(functions, declaration)
	}
	var globals []jen.Code
	for _, v := range p.globals {
		globals = append(globals, p.global(v))
	}

	file := jen.NewFile(dest.name)
	file.HeaderComment(header)
	var constants []jen.Code
	for _, s := range p.symbols {
		if s.used {
			constants = append(constants, jen.Id(s.goName).Op("=").Add(constant(s.value).code))
		}
	}
	if len(constants) > 0 {
		file.Const().Defs(constants...).Line()
	}
	for _, t := range p.structs {
		file.Type().Id(t.name).StructFunc(func(g *jen.Group) {
			for _, f := range t.fields {
				g.Id(f.goName).Add(goType(f.typ))
			}
		}).Line()
	}
	for _, code := range append(globals, functions...) {
		file.Add(code)
	}
	for _, fn := range p.callbacks {
		if fn.callback.adapter != "" {
			declareAdapter(file, fn)
		}
	}
	for _, h := range p.helpers {
		h.declare(file)
	}
	src, err := render(file)
	if err != nil {
		return nil, err
	}
	return p.check(src)
}

func (p *program) global(v *variable) jen.Code {
	if v.init == nil || v.init.op == opNull {
		return jen.Var().Id(v.goName).Add(goType(v.typ)).Line()
	}
	e := newEmitter(p)
	first := e.value(v.init)
	if len(*e.block) > 0 {
		refuse(v.pos, "the initialiser of %s is not a single Go expression", v.name)
	}
	return jen.Var().Id(v.goName).Op("=").Add(first.typed()).Line()
}

// directive marks fn as a kernel. A cgo wrapper often has the name that gen
// would add, and the two need to coexist until the wrapper is removed.
func directive(fn *function, dest *goPackage) string {
	switch name := generated.Exported(fn.goName); {
	case name == "Kernel": // gen keeps KernelVariants for itself
		return source.Directive + " name=" + dest.names.unique("RunKernel")
	case dest.names[name]:
		return source.Directive + " name=" + dest.names.unique(name+"Kernel")
	}
	return source.Directive
}

// check type-checks the translation, without its imports and callbacks. It
// marks the variables that C sets and never reads as used, and refuses what C
// leaves undefined and Go rejects, such as a constant index out of range.
func (p *program) check(src []byte) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", src, 0)
	if err != nil {
		return nil, err
	}
	var problems []types.Error
	config := types.Config{Error: func(err error) { problems = append(problems, err.(types.Error)) }}
	_, _ = config.Check("", fset, []*ast.File{file}, nil) // every error has gone to config.Error
	slices.SortStableFunc(problems, func(a, b types.Error) int { return int(b.Pos - a.Pos) })
	for _, problem := range problems {
		isCallback := func(fn *function) bool { return problem.Msg == "undefined: "+fn.goName }
		name, unused := strings.CutPrefix(problem.Msg, "declared and not used: ")
		switch {
		case strings.HasPrefix(problem.Msg, "could not import") || slices.ContainsFunc(p.callbacks, isCallback):
		case unused:
			at := fset.Position(problem.Pos).Offset
			end := endOfDeclaration(file, fset, problem.Pos, at+bytes.IndexByte(src[at:], '\n'))
			src = slices.Insert(src, end, []byte("\n_ = "+name)...)
		default:
			return nil, p.rejected(file, problem)
		}
	}
	return format.Source(src)
}

// endOfDeclaration returns the offset after the := at pos, if it runs beyond endOfLine.
func endOfDeclaration(file *ast.File, fset *token.FileSet, pos token.Pos, endOfLine int) int {
	for n := range ast.Preorder(file) {
		if assign, ok := n.(*ast.AssignStmt); ok && assign.Pos() <= pos && pos < assign.End() {
			return max(endOfLine, fset.Position(assign.End()).Offset)
		}
	}
	return endOfLine
}

func (p *program) rejected(file *ast.File, problem types.Error) error {
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Pos() <= problem.Pos && problem.Pos < f.End() {
			if i := slices.IndexFunc(p.functions, func(fn *function) bool { return fn.goName == f.Name.Name }); i >= 0 {
				problemText := fmt.Sprintf("%s is not valid as Go: %s", p.functions[i].name, problem.Msg)
				return refusal{p.functions[i].pos, problemText}
			}
		}
	}
	return fmt.Errorf("the translation is not valid Go: %s", problem.Msg)
}
