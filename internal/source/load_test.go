package source

import (
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

type files = testmodule.Files

// load returns the package at the root of a new module.
func load(t *testing.T, cfg Config, content files) *Package {
	t.Helper()
	cfg.Dir = testmodule.New(t, content)
	pkgs, err := Load(cfg, ".")
	if err != nil {
		t.Fatal(err)
	}
	return pkgs[0]
}

func TestDirectiveOverridesFlags(t *testing.T) {
	flags := plan.Options{Chains: 2, Rows: 3, Exact: true, Types: []string{"int32"}}
	p := load(t, Config{Options: flags}, files{"k.go": "\uFEFF" + strings.ReplaceAll(`package p

//kerngen:kernel chains=8	exact=false // rows=1
func étendue() {}

// Scale is exported.
//
//kerngen:kernel name=Fast
func Scale[T ~int32](x []T) {}

// kerngen: kernel loops are short. This line is prose.
const text = "//kerngen:kernel"
`, "\n", "\r\n")})
	if len(p.Kernels) != 2 || p.Path != testmodule.Path {
		t.Fatalf("%d kernels in %s", len(p.Kernels), p.Path)
	}
	first, second := p.Kernels[0], p.Kernels[1]
	if first.Name != "Étendue" || !reflect.DeepEqual(first.Options, plan.Options{Chains: 8, Rows: 3}) {
		t.Errorf("got %s with %+v", first.Name, first.Options)
	}
	if second.Name != "Fast" || second.Options.Chains != 2 || fmt.Sprint(second.TypeArgs) != "[int32]" {
		t.Errorf("got %s with %+v and %v", second.Name, second.Options, second.TypeArgs)
	}
}

func TestToleratesFaultsOutsideKernels(t *testing.T) {
	p := load(t, Config{}, files{
		"a_kerngen.go": generated.Header + "\r\n\r\npackage oldname\r\nfunc Dot( {",
		"b_kerngen.go": generated.Header + "\n",
		"k_test.go":    "package p\nfunc broken( {",
		"dep/dep.go":   "package dep\nconst Two = 2\nvar _ = NotGeneratedYet",
		"k.go": `package p

import (
	"example.com/m/dep"
	"example.com/m/absent"
	"unsafe"
)

var list = DotVariants()

func caller() int { return "text" + absent.X }
func min(a, b int) int { return a }
func kerngenInputsDot() {}

//kerngen:kernel
func dot(x []float32) float32 { return dep.Two * float32(unsafe.Sizeof(x[0])) }

//kerngen:kernel
func norm(x []float32) float32 {
	d := Dot(x)
	return d
}
`})
	if p.Name != "p" || len(p.Files) != 1 {
		t.Errorf("package %s with %d files", p.Name, len(p.Files))
	}
	call := p.Kernels[1].Decl.Body.List[0].(*ast.AssignStmt).Rhs[0].(*ast.CallExpr)
	if p.Info.TypeOf(call) != types.Typ[types.Float32] || p.Info.Uses[call.Fun.(*ast.Ident)] != p.Kernels[0].Generated {
		t.Errorf("the call to Dot has type %v", p.Info.TypeOf(call))
	}
}

func TestConstraints(t *testing.T) {
	t.Setenv("GOOS", "linux")
	t.Setenv("GOARCH", "arm64")
	p := load(t, Config{Tags: "fast"}, files{
		"linux.go":         "package p",
		"a_linux_arm64.go": "//go:build fast || !js\n\npackage p",
		"b_arm64.go":       "package p\n//kerngen:kernel\nfunc dot() {}",
		"b_amd64.go":       "package p\n//kerngen:kernel\nfunc dot() {}",
		"c.go":             "//go:build fast\n\npackage p",
		"script.go":        "//go:build ignore\n\npackage p\nimport \"C\"\n//kerngen:kernel\nfunc Dot() {}",
	})
	got := map[string]string{}
	for _, f := range p.Files {
		got[filepath.Base(f.Path)] = fmt.Sprint(f.Constraint)
	}
	want := map[string]string{"linux.go": "<nil>", "a_linux_arm64.go": "(fast || !js) && linux && arm64",
		"b_arm64.go": "arm64", "c.go": "fast"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if excluded := p.ExcludedKernelFiles(); len(excluded) != 1 || filepath.Base(excluded[0].Path) != "b_amd64.go" {
		t.Errorf("excluded: %v", excluded)
	}
}

func TestErrors(t *testing.T) {
	const (
		head = "package p\n"
		mark = head + "//kerngen:kernel"
		dot  = mark + "\nfunc dot() {}\n"
	)
	for _, test := range []struct {
		content files
		want    string
	}{
		{files{"k.go": dot + "func f( {"}, "k.go:4:9: syntax error"},
		{files{"k.go": dot, "a.go": ""}, "a.go:1:1: syntax error"},
		{files{"k.go": dot, "z.go": "package q"}, "z.go:1:9: package q, but k.go has package p"},
		{files{"k.go": "//go:build a &&\n\n" + dot}, "k.go:1:1: invalid //go:build"},
		{files{"k.go": mark + " exact fast\nfunc dot() {}"}, `k.go:2:24: unknown option "fast"`},
		{files{"k.go": mark + " chains=99\nfunc dot() {}"}, `k.go:2:18: invalid option "chains=99"`},
		{files{"k.go": mark + " rows=1 rows=2\nfunc dot() {}"}, "k.go:2:25: option rows is given twice"},
		{files{"k.go": mark + "\n//kerngen:kernel\nfunc dot() {}"}, "k.go:3:1: dot has a second directive"},
		{files{"k.go": mark + "\n\nfunc dot() {}"}, "k.go:2:1: //kerngen:kernel marks no function"},
		{files{"k.go": mark + "\nvar dot = func() {}"}, "k.go:2:1: //kerngen:kernel marks no function"},
		{files{"k.go": mark + "\nfunc (T) dot() {}"}, "k.go:2:1: method dot"},
		{files{"k.go": mark + "\nfunc dot()"}, "k.go:2:1: kernel dot has no body"},
		{files{"k.go": head, "k_test.go": dot}, "k_test.go:2:1: a kernel cannot be in a test file"},
		{files{"k.go": mark + "s\nfunc dot() {}"}, "k.go:2:1: unknown directive"},
		{files{"k.go": head + "// kerngen:kernel\nfunc dot() {}"}, "k.go:2:1: unknown directive"},
		{files{"k.go": head + "//kernelgen:kernel exact\nfunc dot() {}"}, "k.go:2:1: unknown directive"},
		{files{"k.go": mark + "\nfunc Dot() {}"}, "k.go:3:6: the generated function would also be called Dot"},
		{files{"k.go": dot + "var Dot int"},
			"k.go:4:5: Dot clashes with the function generated for kernel dot (k.go:3:6)"},
		{files{"k.go": dot, "k_test.go": head + "func DotVariants() {}"}, "k_test.go:2:6: DotVariants clashes"},
		{files{"k.go": dot + "//kerngen:kernel\nfunc dotVariants() {}"},
			"k.go:5:6: DotVariants would be generated for both"},
		{files{"k.go": dot, "a.go": head + "func dot() {}"}, "k.go:3:6: dot is declared twice"},
		{files{"k.go": mark + "\nfunc kernel() {}"}, "k.go:3:6: the generated name KernelVariants is reserved"},
		{files{"k.go": dot + "type MakeAligned int"}, "k.go:4:6: the name MakeAligned is reserved"},
		{files{"k.go": dot + "const kerngenX = 1"}, "k.go:4:7: the name kerngenX is reserved"},
		{files{"k.go": dot + "func len() {}"}, "k.go:4:6: this declaration hides the predeclared len"},
		{files{"k.go": dot, "c.go": head + `import "C"`}, "c.go:2:8: package p uses cgo"},
		{files{"k.go": mark + " types=int\nfunc dot() {}"}, "k.go:2:1: dot is not generic"},
		{files{"k.go": mark + "\nfunc dot[T any]() {}"}, "k.go:2:1: generic kernel dot needs its types"},
		{files{"k.go": mark + " types=int\nfunc dot[T, U any]() {}"}, "k.go:3:9: kernel dot has 2 type parameters"},
		{files{"k.go": mark + " types=float\nfunc dot[T any]() {}"},
			"k.go:3:6: types= lists float, which is not a type"},
		{files{"k.go": mark + " types=int\nfunc dot[T float32]() {}"}, "k.go:3:6: int does not satisfy float32"},
		{files{"k.go": mark + " types=byte,uint8\nfunc dot[T any]() {}"}, "k.go:3:6: types= lists uint8 twice"},
		{files{"k.go": mark + "\nfunc dot() { Nope() }"}, "k.go:3:14: undefined: Nope"},
		{files{"k.go": mark + "\nfunc dot() { Dot(1) }"}, "k.go:3:18: too many arguments"},
		{files{"k.go": mark + "\nfunc dot(t T) { t.m() }", "t.go": head + "type T int\nfunc (T) m() { _ = c }\n" +
			"const c = nope"}, "t.go:4:11: undefined: nope"},
		{files{"k.go": head + "import \"example.com/m/absent\"\n//kerngen:kernel\nfunc dot() { absent.F() }"},
			"k.go:2:8: could not import example.com/m/absent"},
		{files{"k.go": dot, "go.mod": "module m\ngo 1.22\n"},
			"go.mod:1:1: generated code imports golang.org/x/sys/cpu"},
		{files{"k.go": dot, "go.mod": "module m\ngo 1.21\n"}, "go.mod:2:1: generated code needs Go 1.22"},
	} {
		t.Run(test.want, func(t *testing.T) {
			_, err := Load(Config{Dir: testmodule.New(t, test.content)}, ".")
			if err == nil || !strings.HasPrefix(err.Error(), test.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestBadPatterns(t *testing.T) {
	dir := testmodule.New(t, files{"k.go": "package p", "empty/README": ""})
	for pattern, want := range map[string]string{"k.go": "is a file", "./absent": "absent", "./empty": "no Go files"} {
		if _, err := Load(Config{Dir: dir}, pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", pattern, err, want)
		}
	}
}

func TestLoadErrorsAreReported(t *testing.T) {
	for _, test := range []struct{ dep, spec, use, want string }{
		{"package dep\nconst = 1", `"example.com/m/dep"`, "dep.C", "dep.go:2:7: expected 'IDENT'"},
		{"package dep\nconst = 1", `. "example.com/m/dep"`, "C", "dep.go:2:7: expected 'IDENT'"},
		{"package dep\nconst C = absent", `"example.com/m/dep"`, "dep.C", "dep.go:2:11: undefined: absent"},
		{"package dep\ntype T struct{ X absent }", `"example.com/m/dep"`, "dep.T{}", "dep.go:2:18: undefined: absent"},
		{"//go:build never\n\npackage dep", `"example.com/m/dep"`, "dep.C", "build constraints exclude all Go files"},
		{"package dep", `"example.com/m/yaml.v3"`, "yaml.C", "no required module provides"},
	} {
		kernel := "package p\nimport " + test.spec + "\n//kerngen:kernel\nfunc dot() { _ = " + test.use + " }"
		_, err := Load(Config{Dir: testmodule.New(t, files{"k.go": kernel, "dep/dep.go": test.dep})})
		got := fmt.Sprint(err)
		if !strings.HasPrefix(got, "k.go:2:") || !strings.Contains(got, test.want) || strings.Contains(got, "k.go:4") {
			t.Errorf("got %v, want only %q", err, test.want)
		}
	}
}

func TestOldBinarySaysSo(t *testing.T) {
	defer func(real string) { builtWith = real }(builtWith)
	builtWith = "go1.22"
	const kernel = "package p\n//kerngen:kernel\nfunc dot() {}\n"
	if err := load(t, Config{}, files{"k.go": kernel}).Outdated(); err == nil {
		t.Error("no warning")
	}
	for want, content := range map[string]files{
		"older than the go line of the module": {"k.go": kernel + "new syntax"},
		"older than the go command":            {"k.go": kernel + "new syntax", "go.mod": "module m\ngo 1.22\n"},
	} {
		if _, err := Load(Config{Dir: testmodule.New(t, content)}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
