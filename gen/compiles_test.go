package gen_test

import (
	"testing"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

func TestTypesThatOutputCannotName(t *testing.T) {
	cfg := userModule(t, "unnameable")
	cfg.Options = avx2Only
	generate(t, cfg)
	testmodule.Go(t, cfg.Dir, "test", "-vet=all", ".")
	t.Setenv("GOARCH", "386")
	testmodule.Go(t, cfg.Dir, "build")
}

func TestOutputThatWouldNotCompileIsNotWritten(t *testing.T) {
	dir := testmodule.New(t, files{
		"lib/lib.go":            "package lib\nfunc Twice() {}",
		"dot/k.go":              kernelFile("twice"),
		"dot/use.go":            "package p\nimport . \"example.com/m/lib\"\nvar _ = Twice",
		"a/internal/c/const.go": "package c\nconst Two = 2",
		"a/k.go": "package a\nimport \"example.com/m/a/internal/c\"\n" +
			"//kerngen:kernel\nfunc twice(x []int) { for i := range x { x[i] *= c.Two } }",
		"hidden/k.go": "package p\nvar kgVariant = 2\n" +
			"//kerngen:kernel\nfunc twice(x []int) { for i := range x { x[i] *= kgVariant } }",
	})
	refuse(t, "Twice already declared through dot-import", gen.Config{Dir: dir}, "./dot")
	refuse(t, "which example.com/m/b may not import", gen.Config{Dir: dir, Out: "b"}, "./a")
	refuse(t, "k.go:2:5: generated code has a variable called kgVariant", gen.Config{Dir: dir}, "./hidden")
}
