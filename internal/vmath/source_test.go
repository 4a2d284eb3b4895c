package vmath

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"strconv"
	"strings"
	"testing"
)

func TestSourceChecksWithoutImports(t *testing.T) {
	entries, err := fs.ReadDir(Source(), ".")
	if err != nil {
		t.Fatal(err)
	}
	fset := token.NewFileSet()
	var files []*ast.File
	for _, entry := range entries {
		text, err := fs.ReadFile(Source(), entry.Name())
		if err != nil {
			t.Fatal(err)
		}
		file, err := parser.ParseFile(fset, entry.Name(), text, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	pkg, err := new(types.Config).Check("vmath", fset, files, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range functions() {
		name, _, _ := strings.Cut(f.name, ".")
		if name += strconv.Itoa(f.width); pkg.Scope().Lookup(name) == nil {
			t.Errorf("Source lacks %s", name)
		}
	}
}
