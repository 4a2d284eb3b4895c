// Package testemit writes the test file that goes with a file of kernels: a table row
// and an instrumented copy for each kernel, over the harness in templates/harness.
//
// The copy is the source's own text with a hook around each access and each float
// operation, so the oracle owes nothing to the compiler under test. A
// flow-insensitive analysis (flow.go) follows each result to its uses, such as
// the sums that a product may be fused with; it may find too many, and never too few.
package testemit

import (
	"bytes"
	"fmt"
	"go/build/constraint"
	"slices"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/source"
)

// Row describes one kernel, or one instantiation of a generic kernel.
type Row struct {
	Name    string   // of the generated function, such as "Dot"
	Source  string   // of the plain function, such as "dot"
	TypeArg string   // type arguments as written in the package, if generic
	Extras  []string // other functions of the same signature, such as "DotParallel"

	ParamNames []string // one for each parameter; "" or "_" if it has none
	Variadic   bool
	Results    int // how many

	Depth int // of the deepest loop nest, with helpers inlined

	Launches                       bool // its GPU entry point is sure to use the device
	Exact, Reproducible, Exclusive bool
	Liberties                      Liberties

	// Package and Kernel are the source to instrument. Without them, bits must match and stores go unchecked.
	Package *source.Package
	Kernel  *source.Kernel

	instrumented      string // the name of the copy
	constants, inputs []string
	nanBits           bool
}

func (r Row) inexact() bool {
	l := r.Liberties
	return !r.Exact && (l.Regroups || l.Products || l.Fuses || l.Math)
}

// Liberties says how any variant's float arithmetic may differ from the source's, unless the row is Exact.
type Liberties struct {
	Regroups bool // a float sum or product over a loop is regrouped
	Products bool // a float product over a loop is regrouped
	Linear   bool // a first-order linear recurrence is
	Scans    bool // a running sum of floats is regrouped
	Fuses    bool // a*b + c may be fused
	Math     bool // a function of package math is approximated
	Float32  bool // some arithmetic is in float32, even if the signature has none
}

// File returns the formatted test file for rows. when is the build constraint
// of the kernels' file, or nil. declared lists the package-level names of the
// package, which the file's import must avoid.
func File(pkgName string, when constraint.Expr, rows []Row, declared ...string) ([]byte, error) {
	rows = slices.Clone(rows)
	copies := instrument(rows, declared)
	header := generated.Header + "\n\n"
	if when = copies.constrain(when); when != nil {
		header += "//go:build " + when.String() + "\n\n"
	}
	f := newFile(pkgName, declared)
	f.Id(copies.importDecl())
	for _, r := range rows {
		f.Var().Add(r.variable()).Op("=").Id("kerngenRow").Call(r.arguments()...).Line()
		f.Add(r.test("Variants", declared, jen.Id("kerngenTest").Call(jen.Id("t"), r.variable())))
		f.Func().Id(free("Benchmark"+r.identifier(), declared)).Params(jen.Id("b").Op("*").Qual("testing", "B")).
			Block(jen.Id("kerngenBenchmark").Call(jen.Id("b"), r.variable(), r.repeaterName())).Line()
		f.Add(r.repeater()).Line()
		f.Id(copies.text[r.Name])
		delete(copies.text, r.Name) // instantiations share it
	}
	return render(header, f)
}

// GPUFile returns the tests of the GPU entry points of rows, which File has also been given. header starts the file.
func GPUFile(pkgName, header string, rows []Row, declared ...string) ([]byte, error) {
	f := newFile(pkgName, declared)
	for _, r := range rows {
		name, launches := r.Name+"GPU", jen.False()
		if r.Launches {
			launches = jen.Id("kerngenCanRun")
		}
		f.Add(r.test("GPU", declared,
			jen.Defer().Id("kerngenWatchGPU").Call(jen.Id("t"), launches).Call(),
			jen.Id("kerngenTest").Call(jen.Id("t"),
				r.variable().Dot("only").Call(jen.Lit(name), jen.Id(r.instance(name))))))
	}
	return render(header, f)
}

func newFile(pkgName string, declared []string) *jen.File {
	f := jen.NewFile(pkgName)
	if slices.Contains(declared, "testing") {
		f.ImportAlias("testing", "kerngentesting")
	}
	return f
}

func render(header string, f *jen.File) ([]byte, error) {
	out := bytes.NewBufferString(header)
	err := f.Render(out)
	return out.Bytes(), err
}

func (r Row) test(suffix string, declared []string, body ...jen.Code) jen.Code {
	name := free("Test"+r.identifier()+suffix, declared)
	return jen.Func().Id(name).Params(jen.Id("t").Op("*").Qual("testing", "T")).Block(body...).Line()
}

func (r Row) variable() *jen.Statement     { return jen.Id("kerngenRowOf" + r.identifier()) }
func (r Row) repeaterName() *jen.Statement { return jen.Id("kerngenRepeatOf" + r.identifier()) }

// extra is another entry point, under its name in reports.
func (r Row) extra(name, function string) jen.Code {
	return jen.Id("kerngenExtra").Call(jen.Lit(name), jen.Id(r.instance(function)))
}

// free returns a name that is not declared, so that the user's own TestDot or BenchmarkDot keeps its name.
func free(name string, declared []string) string {
	for slices.Contains(declared, name) {
		name += "Generated"
	}
	return name
}

// identifier is "Dot" or "Dot_float32", and starts as the go command wants the
// rest of a test's name to.
func (r Row) identifier() string {
	words := strings.FieldsFunc(r.TypeArg, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	id := strings.Join(append([]string{r.Name}, words...), "_")
	if strings.IndexFunc(id, unicode.IsLower) == 0 {
		return "_" + id
	}
	return id
}

func (r Row) instance(function string) string {
	if r.TypeArg == "" {
		return function
	}
	return function + "[" + r.TypeArg + "]"
}

func (r Row) arguments() []jen.Code {
	arguments := []jen.Code{
		jen.Id(r.instance(r.Source)), jen.Id(r.instance(r.Name)), jen.Id(r.instance(r.Name + "Variants")), r.traits(),
	}
	for _, extra := range r.Extras {
		arguments = append(arguments, r.extra(extra, extra))
	}
	return arguments
}

func (r Row) traits() jen.Code {
	var params []string
	for i, name := range r.ParamNames {
		if name == "" || name == "_" {
			name = fmt.Sprint("arg", i)
		}
		params = append(params, name)
	}
	fields := jen.Dict{
		jen.Id("name"):   jen.Lit(r.instance(r.Name)),
		jen.Id("params"): stringList(params),
		jen.Id("depth"):  jen.Lit(r.Depth),
	}
	if r.instrumented != "" {
		fields[jen.Id("instrumented")] = jen.Id(r.instance(r.instrumented))
	}
	if r.constants != nil {
		fields[jen.Id("constants")] = jen.Lit(strings.Join(r.constants, " "))
	}
	if r.nanBits {
		fields[jen.Id("nanBits")] = jen.True()
	}
	if r.Exclusive {
		fields[jen.Id("exclusive")], fields[jen.Id("inputs")] = jen.True(), stringList(r.inputs)
	}
	if l := r.Liberties; r.inexact() {
		for name, set := range map[string]bool{
			"regroups": l.Regroups, "products": l.Products, "scans": l.Scans, "fuses": l.Fuses, "math": l.Math,
			"linear": l.Linear, "single": l.Float32, "reproducible": r.Reproducible,
		} {
			if set {
				fields[jen.Id(name)] = jen.True()
			}
		}
	}
	return jen.Id("kerngenTraits").Values(fields)
}

func stringList(items []string) jen.Code {
	return jen.Index().String().ValuesFunc(func(g *jen.Group) {
		for _, item := range items {
			g.Lit(item)
		}
	})
}

// repeater is a benchmark loop that calls the kernel directly. It is generic,
// so that the file need not spell or import the kernel's types.
func (r Row) repeater() jen.Code {
	var typeParams, params, results, body, args []jen.Code
	for i := range r.ParamNames {
		typeParam, arg := jen.Id(fmt.Sprint("P", i)), jen.Id(fmt.Sprint("p", i))
		param, held, passed := typeParam, typeParam, arg
		if r.Variadic && i == len(r.ParamNames)-1 {
			param, held, passed = jen.Op("...").Add(typeParam), jen.Index().Add(typeParam), arg.Clone().Op("...")
		}
		typeParams, params, args = append(typeParams, typeParam), append(params, param), append(args, passed)
		body = append(body, arg.Clone().Op(":=").Id("args").Index(jen.Lit(i)).Assert(held))
	}
	for i := range r.Results {
		results = append(results, jen.Id(fmt.Sprint("R", i)))
	}
	loop := jen.For(jen.Empty(), jen.Id("count").Op(">").Lit(0), jen.Id("count").Op("--"))
	body = append(body, loop.Block(jen.Id("f").Call(args...)))
	declaration := jen.Func().Add(r.repeaterName())
	if typeParams = append(typeParams, results...); len(typeParams) > 0 {
		declaration.Types(jen.List(typeParams...).Any())
	}
	return declaration.Params(
		jen.Id("f").Func().Params(params...).Params(results...), jen.Id("args").Index().Any(), jen.Id("count").Int(),
	).Block(body...)
}
