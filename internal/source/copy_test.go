package source

import (
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

// In this package, everything that a copy of scale should lack has "drop" in it.
// The go command would run its go:generate line if that started a line here.
const copySource = `//go:build !plan9

package p

import (
	dropped "errors"
	"math"
	. "math/bits"
)

` + "//go:generate drop this" + `

// Sizes.
const (
	zero = iota
	one
)

const (
	// gain is documented.
	gain    = 2 // and annotated
	dropMe = 3
)

var table [4]int

func init() { table[1] = OnesCount(one) }

var _ = copy(table[2:], []int{7})

func init() { dropErr = nil }

var dropErr = dropped.New("")

type fault int

func (fault) Error() string { return "fault" }
func (fault) drop()         {}

type celsius float32

// scale multiplies.
//
//kerngen:kernel types=celsius // drop
func scale[T ~float32](x []T) {
	// An inner comment.
	if Sum(nil) > 0 {
		panic(fault(table[1]))
	}
	x[0] *= gain * T(half())
}

//kerngen:kernel
func sum(x []int) int { return 0 }

//kerngen:kernel
func half() float64 { return math.Sqrt(0.25) }

//kerngen:kernel
func dropKernel() {}
`

func TestCopiesHoldWhatKernelsNeed(t *testing.T) {
	p := load(t, Config{Out: "far/away"}, files{
		"k.go":     "\uFEFF" + strings.ReplaceAll(copySource, "\n", "\r\n"),
		"doc.go":   "// Package p is documented.\npackage p\n",
		"other.go": "package p\nfunc drop() {}",
	})
	if want := testmodule.Path + "/far/away"; p.Path != want {
		t.Errorf("Path is %s, want %s", p.Path, want)
	}
	p.Select([]string{"Scale"})
	if len(p.Kernels) != 2 || p.Kernels[1].Name != "Sum" {
		t.Fatalf("selected %d kernels, want Scale and Sum", len(p.Kernels))
	}
	copies, err := p.Copies()
	if err != nil {
		t.Fatal(err)
	}
	const doc = "\n\n// Package p is documented.\npackage p"
	if len(copies) != 2 || !generated.IsCopy(copies["k.go"]) || !strings.Contains(string(copies["doc.go"]), doc) {
		t.Errorf("got %q", copies)
	}
	text := string(copies["k.go"])
	for _, want := range []string{
		"//go:build !plan9\n", "// Sizes.", "// gain is documented.", "// and annotated", "table[1] = ", "table[2:]",
		"Error()",
		"type celsius", "// scale multiplies.\nfunc scale", "// An inner comment.",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the copy lacks %q", want)
		}
	}
	for _, unwanted := range []string{"drop", "Drop", "\r", Directive} {
		if strings.Contains(text, unwanted) {
			t.Errorf("the copy has %q", unwanted)
		}
	}
	if t.Failed() {
		t.Log(text)
	}
	const sum = "package p\nfunc Sum(x []int) int { return sum(x) }"
	testmodule.Go(t, testmodule.New(t, files{"k.go": text, "sum.go": sum}), "build")
}

func TestCopiesRefuse(t *testing.T) {
	const kernel = "\n//kerngen:kernel\nfunc dot() { _ = x }"
	for decl, want := range map[string]string{
		"func x()":                      "k.go:2:1: -out cannot copy x",
		"//go:embed k.go\nvar x string": "k.go:2:1: -out cannot copy embedded files",
	} {
		_, err := load(t, Config{}, files{"k.go": "package p\n" + decl + kernel}).Copies()
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTwinsAreRefused(t *testing.T) {
	for _, test := range []struct{ use, twin, want string }{
		{"width", "const width = 4", "slim.go:4:7: dot needs width, which other builds take from wide.go"},
		{"new(T).width()", "func (*T) width() int { return 4 }", "slim.go:4:11: dot needs width"},
	} {
		dir := testmodule.New(t, files{
			"k.go":    "package p\ntype T int\n//kerngen:kernel\nfunc dot() int { return " + test.use + " }",
			"wide.go": "//go:build wide\n\npackage p\n" + test.twin,
			"slim.go": "//go:build !wide\n\npackage p\n" + test.twin,
		})
		if _, err := Load(Config{Dir: dir}); err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestOutDirIsChecked(t *testing.T) {
	const kernel = "\n//kerngen:kernel\nfunc dot() {}"
	dir := testmodule.New(t, files{
		"k.go": "package p" + kernel, "cmd/k.go": "package main" + kernel,
		"q/q.go": "package q", "bare/go.mod": "module bare\ngo 1.22\n",
	})
	for _, test := range []struct{ pattern, out, want string }{
		{".", ".", "k.go:2:1: -out . has kernels of its own"},
		{".", "q", "q.go:1:9: -out q holds package q"},
		{".", "bare/p", "go.mod:1:1: generated code imports"},
		{".", "../p", "is not inside a module"},
		{"./cmd", "new", "k.go:1:9: a copy of package main"},
	} {
		_, err := Load(Config{Dir: dir, Out: test.out}, test.pattern)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("-out %s: got %v, want %q", test.out, err, test.want)
		}
	}
}
