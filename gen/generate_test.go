package gen_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

type files = testmodule.Files

// kernelFile returns the source of a package p with one small kernel for each name.
func kernelFile(names ...string) string {
	src := "package p\n"
	for _, name := range names {
		src += fmt.Sprintf("\n//kerngen:kernel\nfunc %s(x []float32) {\n\tfor i := range x {\n\t\tx[i] *= 2\n\t}\n}\n",
			name)
	}
	return src
}

func generate(t *testing.T, cfg gen.Config, patterns ...string) files {
	t.Helper()
	if err := gen.Generate(cfg, patterns...); err != nil {
		t.Fatal(err)
	}
	return testmodule.Read(t, cfg.Dir)
}

// refuse checks that Generate fails with the given text and changes nothing.
func refuse(t *testing.T, want string, cfg gen.Config, patterns ...string) {
	t.Helper()
	before := testmodule.Read(t, cfg.Dir)
	if err := gen.Generate(cfg, patterns...); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
	if !maps.Equal(before, testmodule.Read(t, cfg.Dir)) {
		t.Error("a failed run changed files")
	}
}

func mentions(content files, text string) bool {
	for _, src := range content {
		if strings.Contains(src, text) {
			return true
		}
	}
	return false
}

func TestRenameAndDelete(t *testing.T) {
	dir := testmodule.New(t, files{"k.go": kernelFile("twice"), "use.go": "package p\nvar _ = Twice"})
	cfg, check := gen.Config{Dir: dir}, gen.Config{Dir: dir, Check: true}
	refuse(t, ": missing", check)
	first := generate(t, cfg)
	testmodule.Go(t, dir, "build")
	if !maps.Equal(first, generate(t, cfg, "./...")) || !maps.Equal(first, generate(t, check)) {
		t.Error("a second run changed the output")
	}

	testmodule.Write(t, dir, files{"k.go": kernelFile("doubled"), "use.go": "package p\nvar _ = Doubled"})
	refuse(t, ": stale", check)
	if mentions(generate(t, cfg), "Twice") {
		t.Error("the old name survives")
	}

	if err := errors.Join(os.Remove(filepath.Join(dir, "k.go")), os.Remove(filepath.Join(dir, "use.go"))); err != nil {
		t.Fatal(err)
	}
	refuse(t, ": no longer needed", check)
	if left := generate(t, cfg); len(left) != 1 {
		t.Errorf("%d files are left, want only go.mod", len(left))
	}
}

func TestNoKernels(t *testing.T) {
	cfg := gen.Config{Dir: testmodule.New(t, files{"k.go": kernelFile()})}
	for _, err := range []error{gen.Generate(cfg), gen.Generate(cfg, "./..."), gen.Explain(new(strings.Builder), cfg)} {
		if !errors.Is(err, gen.ErrNoKernels) {
			t.Errorf("got %v", err)
		}
	}
}

func TestOneFailureStopsEveryPackage(t *testing.T) {
	src := kernelFile("twice")
	dir := testmodule.New(t, files{"a/k.go": src, "b/k.go": src, "b/k_kerngen.go": "package p"})
	refuse(t, filepath.Join("b", "k_kerngen.go")+" was not generated", gen.Config{Dir: dir}, "./...")
	refuse(t, "-out takes one package", gen.Config{Dir: dir, Out: "c"}, "./...")
	refuse(t, `no kernel is called "thrice"`, gen.Config{Dir: dir, Only: []string{"twice", "thrice"}}, "./a")
}

func TestOutIsSelfContained(t *testing.T) {
	dir := testmodule.New(t, files{"src/k.go": kernelFile("twice", "unwanted")})
	cfg := gen.Config{Dir: dir, Out: filepath.Join("third party", "..", "lib", "p"), Only: []string{"Twice"}}
	written := generate(t, cfg, "./src")
	out := testmodule.Read(t, filepath.Join(dir, "lib", "p"))
	if mentions(out, "nwanted") || len(written) != len(out)+2 {
		t.Error("-out wrote too much")
	}

	inPlace := generate(t, gen.Config{Dir: dir}, "./...")
	for name, src := range written {
		if inPlace[name] != src {
			t.Errorf("generating in place changed %s", name)
		}
	}

	if err := os.RemoveAll(filepath.Join(dir, "src")); err != nil {
		t.Fatal(err)
	}
	testmodule.Write(t, dir, files{"use.go": "package m\nimport \"example.com/m/lib/p\"\nvar _ = p.Twice"})
	testmodule.Go(t, dir, "build", "./...")

	testmodule.Write(t, dir, files{"lib/p/more.go": kernelFile("more")})
	refuse(t, "written by -out", gen.Config{Dir: dir}, "./lib/p")
}

func TestOutputOfExcludedFilesStays(t *testing.T) {
	dir := testmodule.New(t, files{"doc.go": "package p", "k.go": "//go:build fast\n\n" + kernelFile("twice")})
	generate(t, gen.Config{Dir: dir, Tags: "fast"})
	var log strings.Builder
	refuse(t, gen.ErrNoKernels.Error(), gen.Config{Dir: dir, Log: &log})
	if !strings.HasPrefix(log.String(), "k.go: skipped") {
		t.Errorf("logged %q", &log)
	}
	testmodule.Go(t, dir, "build")
}

func TestExplainSelectsAndWritesNothing(t *testing.T) {
	dir := testmodule.New(t, files{"k.go": kernelFile("twice", "unwanted")})
	var out strings.Builder
	if err := gen.Explain(&out, gen.Config{Dir: dir, Only: []string{"twice"}}); err != nil {
		t.Fatal(err)
	}
	if text := strings.ToLower(out.String()); !strings.Contains(text, "twice") || strings.Contains(text, "unwanted") {
		t.Errorf("got %s", &out)
	}
	if n := len(testmodule.Read(t, dir)); n != 2 {
		t.Errorf("the module has %d files", n)
	}
}

func TestOnlyInPlaceLosesNothing(t *testing.T) {
	const generic = "\n//kerngen:kernel\nfunc zero[T ~int32](x []T) { for i := range x { x[i] = 0 } }"
	dir := testmodule.New(t, files{"a.go": kernelFile("first", "second"), "b.go": kernelFile("third") + generic})
	all := gen.Config{Dir: dir, Options: gen.Options{Parallel: true, Types: []string{"int32"}}}
	before := generate(t, all)

	testmodule.Write(t, dir, files{"c.go": "package p\n//kerngen:kernel\nfunc unfinished() {}"})
	only := gen.Config{Dir: dir, Only: []string{"first"}}
	after := generate(t, only)
	if after["b_kerngen.go"] != before["b_kerngen.go"] || !mentions(after, "func SecondParallel") {
		t.Error("the output of other kernels changed")
	}
	if !mentions(after, "func First(") || mentions(after, "FirstParallel") {
		t.Error("first kept its earlier flags")
	}

	// A killed run has set a file aside.
	testmodule.Write(t, dir, files{".kerngen-1/0": after["b_kerngen.go"]})
	if err := os.Remove(filepath.Join(dir, "b_kerngen.go")); err != nil {
		t.Fatal(err)
	}
	refuse(t, "left by an interrupted run", gen.Config{Dir: dir, Only: only.Only, Check: true})
	if !maps.Equal(generate(t, only), after) {
		t.Error("the output was not restored")
	}
}
