package cinline

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/templates"
)

// The real C lives in a package of its own, because a test cannot import "C"
// and a package cannot hold both cgo and the assembly that gen will add.

const buildTag = "//go:build kerngen_cgo"

var (
	//go:embed harness/compare.go
	harnessCompare []byte
	//go:embed harness/layout.go
	harnessLayout []byte

	notInImportPath = regexp.MustCompile(`[^A-Za-z0-9_]+`)
)

func testPath(output string) string { return strings.TrimSuffix(output, ".go") + "_cgo_test.go" }

func taggedFile(pkg string) *jen.File {
	file := jen.NewFile(pkg)
	file.HeaderComment(header + "\n\n" + buildTag)
	return file
}

// A comparison builds the test of a translation, and the package that it calls.
type comparison struct {
	*program
	importPath string
	prefix     string // keeps the C's names apart from any other copy in the binary
	fastMath   bool   // the C may round as it likes
	shims      strings.Builder
	calls      *jen.File
	callbacks  *jen.File
	test       *jen.File
}

func (p *program) addComparison(result *Result, output string, src *cSource, u *unit, dest *goPackage) error {
	module, err := source.FindModule(dest.dir)
	if err != nil {
		return err
	}
	if module == nil {
		result.Notes = append(result.Notes, fmt.Sprintf("%s is in no module, so it has no test against the C", output))
		return nil
	}
	stem := strings.TrimSuffix(filepath.Base(output), ".go")
	dirName := strings.TrimLeft(notInImportPath.ReplaceAllString(stem, "_")+"_cref", "_")
	c := &comparison{program: p, importPath: path.Join(module.ImportPath, dirName),
		calls: taggedFile("cref"), callbacks: taggedFile("cref"), test: taggedFile(dest.name)}
	c.prefix = fmt.Sprintf("kerngen_%.4x_", sha256.Sum256([]byte(c.importPath)))
	c.test.ImportAlias(c.importPath, "cref")
	c.calls.PackageComment("Package cref holds the C that the package above was translated from, to test against.")
	// The C is the user's, and its warnings would bury the test's output.
	flags := strings.Join(append([]string{"-w"}, src.compilerFlags...), " ")
	c.calls.CgoPreamble("#cgo CFLAGS: " + flags + "\n#cgo LDFLAGS: -lm\n#include \"source.h\"")
	c.fastMath = fastMath.MatchString(src.text.String())

	for _, fn := range p.callbacks {
		c.addCallback(fn)
	}
	roles := p.roles()
	for _, fn := range p.functions {
		if fn.entry {
			c.addFunction(fn, roles)
		}
	}

	result.Files[dirName+"/source.h"] = c.reference(src, u)
	result.Files[dirName+"/compare.go"] = stamp(harnessCompare)
	result.Files[dirName+"/layout.go"] = stamp(harnessLayout)
	result.Files[dirName+"/values.go"] = stamp(templates.Calls())
	files := map[string]*jen.File{testPath(filepath.Base(output)): c.test, dirName + "/calls.go": c.calls,
		dirName + "/callbacks.go": c.callbacks}
	for name, file := range files {
		if result.Files[name], err = render(file); err != nil {
			return err
		}
	}
	return nil
}

func stamp(harness []byte) []byte {
	_, body, _ := bytes.Cut(templates.Uncommented(harness), []byte("\n")) // the package clause
	return append([]byte(header+"\n\n"+buildTag+"\n\npackage cref\n"), body...)
}

// reference returns the C that the test calls.
func (c *comparison) reference(src *cSource, u *unit) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s\n\n#include <stddef.h>\n\n// Round each operation, and wrap on overflow, as Go does.\n",
		header)
	out.WriteString("#ifdef __clang__\n#pragma STDC FP_CONTRACT OFF\n#else\n" +
		"#pragma GCC optimize(\"fp-contract=off\", \"wrapv\", \"no-strict-aliasing\")\n#endif\n\n")
	before, after := c.linkage(u)
	fmt.Fprintf(&out, "%s\n%s\n%s\n#include <stdint.h>\n%s", before, src.text.String(), after, c.shims.String())
	return out.Bytes()
}

// addFunction adds a C shim with plain types, a Go function that calls it with
// the translation's signature, and the test and benchmark of the two.
func (c *comparison) addFunction(fn *function, roles map[*variable]role) {
	var shimParams, shimArgs []string
	var typeParams, typeArgs, params, args, setup, roleList []jen.Code
	// Structs belong to the package under test, so they are type parameters here.
	generic := func(t *ctype, many bool) *jen.Statement {
		inner := t
		if t.kind == kindPointer {
			inner = t.elem
		}
		if inner.isArithmetic() || inner == tVoid {
			return paramType(t, many)
		}
		standIn := &ctype{kind: kindStruct, name: fmt.Sprint("T", len(typeParams))}
		typeParams, typeArgs = append(typeParams, jen.Id(standIn.name).Any()), append(typeArgs, goType(inner))
		if t.kind == kindPointer {
			standIn = pointerTo(standIn)
		}
		return paramType(standIn, many)
	}
	for i, p := range fn.params {
		name := fmt.Sprint("a", i)
		inC := c.prefix + "shim_" + name // out of reach of the user's macros
		params = append(params, jen.Id(name).Add(generic(p.typ, p.many)))
		roleList = append(roleList, jen.Qual(c.importPath, roleNames[roles[p]]))
		if p.typ.isArithmetic() {
			shimParams, shimArgs = append(shimParams, p.typ.cName+" "+inC), append(shimArgs, inC)
			args = append(args, jen.Qual("C", cgoName(p.typ)).Call(jen.Id(name)))
			continue
		}
		target, arg, shimArg := p.typ.elem, jen.Id(name), "(void *)"+inC
		if p.typ.kind == kindStruct {
			target, arg, shimArg = p.typ, jen.Op("&").Id(name), "*("+p.typ.cName+" *)"+inC
		}
		shimParams, shimArgs = append(shimParams, "char *"+inC), append(shimArgs, shimArg)
		switch {
		case target.hasPointers():
			copied := jen.List(jen.Id("c"+name), jen.Id("restore"+name)).Op(":=").Id("LayOut").Call(arg)
			setup = append(setup, copied, jen.Defer().Id("restore"+name).Call())
			args = append(args, address(jen.Id("c"+name)))
		case p.many:
			args = append(args, address(jen.Qual("unsafe", "SliceData").Call(arg)))
		default:
			args = append(args, address(arg))
		}
	}

	shim, shimResult := c.prefix+"call_"+fmt.Sprint(slices.Index(c.functions, fn)), fn.result.cName
	inC, result := fmt.Sprintf("%s(%s);", fn.name, strings.Join(shimArgs, ", ")), jen.Null()
	switch call := func() *jen.Statement { return jen.Qual("C", shim).Call(args...) }; {
	case fn.result == tVoid:
		setup = append(setup, call())
	case fn.result.hasPointers():
		refuse(fn.pos, "%s returns a pointer inside a struct; return an index instead", fn.name)
	case fn.result.kind == kindStruct:
		shimParams, shimResult = append(shimParams, "char *"+shim+"_result"), "void"
		inC = fmt.Sprintf("*(%s *)%s_result = %s", fn.result.cName, shim, inC)
		args = append(args, address(jen.Op("&").Id("result")))
		setup = append(setup, call(), jen.Return(jen.Id("result")))
		result = jen.Params(jen.Id("result").Add(generic(fn.result, false)))
	default:
		inC, result = "return "+inC, goType(fn.result)
		setup = append(setup, jen.Return(goType(fn.result).Call(call())))
	}
	fmt.Fprintf(&c.shims, "\nstatic %s %s(%s) { %s }\n", shimResult, shim, strings.Join(shimParams, ", "), inC)

	wrapper := "Call" + generated.Exported(fn.goName)
	c.calls.Commentf("%s calls the C function %s.", wrapper, fn.name)
	c.calls.Func().Id(wrapper).Types(typeParams...).Params(params...).Add(result).Block(setup...).Line()
	c.addTests(fn, jen.Qual(c.importPath, wrapper).Types(typeArgs...), roleList)
}

// address passes a pointer as char *. With void *, cgo would search what it
// points to on every call, and the benchmark would overstate the cost of cgo.
func address(pointer jen.Code) *jen.Statement {
	return jen.Parens(jen.Op("*").Qual("C", "char")).Call(jen.Qual("unsafe", "Pointer").Call(pointer))
}

func cgoName(t *ctype) string {
	if t.kind == kindComplex {
		return "complex" + t.elem.cName
	}
	return t.cName
}

func (c *comparison) addTests(fn *function, inC *jen.Statement, roles []jen.Code) {
	inGo, name := jen.Id(fn.goName), generated.Exported(fn.goName)
	harness := func(name string, first ...jen.Code) *jen.Statement {
		return jen.Qual(c.importPath, name).Call(append(first, roles...)...)
	}
	compare := "Compare"
	if fn.isExact() && !c.fastMath {
		compare = "CompareExactly"
	}
	// The parameter may not hide the function under test.
	local := names{fn.goName: true}
	for _, t := range c.structs {
		local[t.name] = true
	}
	t, b, args := jen.Id(local.unique("t")), jen.Id(local.unique("b")), jen.Id(local.unique("args"))
	c.test.Func().Id(c.names.unique("Test" + name + "MatchesC")).Params(jen.Add(t).Op("*").Qual("testing", "T")).Block(
		harness(compare, t, inGo, inC),
	).Line()

	var body, values []jen.Code
	if len(fn.params) > 0 {
		body = append(body, jen.Add(args).Op(":=").Add(harness("BenchmarkArguments", b, inGo)))
	}
	for i, p := range fn.params {
		values = append(values, jen.Id(local.unique(p.goName)))
		body = append(body, jen.Add(values[i]).Op(":=").Add(args).Index(jen.Lit(i)).Assert(paramType(p.typ, p.many)))
	}
	for i, callee := range []*jen.Statement{inGo, inC} {
		benchmark := jen.Func().Params(jen.Add(b).Op("*").Qual("testing", "B"))
		body = append(body, jen.Add(b).Dot("Run").Call(jen.Lit([]string{"go", "cgo"}[i]), benchmark.Block(
			jen.For(jen.Add(b).Dot("Loop").Call()).Block(jen.Add(callee).Call(values...)),
		)))
	}
	c.test.Func().Id(c.names.unique("Benchmark" + name + "AgainstC")).
		Params(jen.Add(b).Op("*").Qual("testing", "B")).Block(body...).Line()
}

// addCallback leads the C's call through a variable that the test points at
// the Go function, which the package of the C cannot import.
func (c *comparison) addCallback(fn *function) {
	var args []jen.Code
	for _, p := range fn.params {
		args = append(args, jen.Id(p.goName))
	}
	returning := func(call *jen.Statement) *jen.Statement {
		if fn.result == tVoid {
			return call
		}
		return jen.Return(call)
	}
	hook, signature := "Callback"+generated.Exported(fn.goName), jen.Params(paramList(fn)...).Add(resultType(fn))
	c.callbacks.Anon("C")
	c.callbacks.Commentf("%s serves the C's calls of %s.", hook, fn.name)
	c.callbacks.Var().Id(hook).Func().Add(signature).Line()
	c.callbacks.Comment("//export " + c.prefix + fn.name)
	c.callbacks.Func().Id(c.prefix + fn.name).Add(signature).Block(returning(jen.Id(hook).Call(args...))).Line()
	c.test.Func().Id("init").Params().Block(
		jen.Qual(c.importPath, hook).Op("=").Func().Add(signature).Block(returning(calling(fn, args))),
	).Line()
}
