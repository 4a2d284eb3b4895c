package templates

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/generated"
)

// template is one source file, cut up for merging.
type template struct {
	name       string // without ".go"
	constraint string // the //go:build line, if any
	imports    []string
	body       []byte // all that follows the imports
}

// parse cuts up a file, and renames the imports that clash with declared names.
func parse(fileName string, text []byte, declared []string) (*template, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, fileName, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	t := &template{name: strings.TrimSuffix(fileName, ".go")}
	for _, group := range file.Comments {
		for _, c := range group.List {
			if c.Pos() < file.Package && constraint.IsGoBuild(c.Text) {
				t.constraint = c.Text
			}
		}
	}
	const prefix = "kerngen"
	renamed := map[string]bool{}
	for _, spec := range file.Imports {
		name, alias := path.Base(strings.Trim(spec.Path.Value, `"`)), ""
		if spec.Name != nil {
			name, alias = spec.Name.Name, spec.Name.Name
		}
		if name != "_" && slices.Contains(declared, name) {
			renamed[name], alias = true, prefix+name
		}
		t.imports = append(t.imports, alias+" "+spec.Path.Value)
	}
	copied := fset.Position(file.Name.End()).Offset
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.GenDecl:
			if node.Tok == token.IMPORT {
				copied = fset.Position(node.End()).Offset
			}
		case *ast.SelectorExpr:
			if id, ok := node.X.(*ast.Ident); ok && renamed[id.Name] {
				at := fset.Position(id.Pos()).Offset
				t.body = append(append(t.body, text[copied:at]...), prefix...)
				copied = at
			}
		}
		return true
	})
	t.body = append(t.body, text[copied:]...)
	return t, nil
}

// condition is equal for files that can be merged, and empty for those that
// every build includes. A GOOS or GOARCH suffix keeps a file by itself.
func (t *template) condition() string {
	// The stamped name decides, as "amd64.go" gains a suffix with its prefix.
	if len(generated.ImpliedTags(generated.SupportPrefix+t.name+".go")) > 0 {
		return t.name
	}
	return t.constraint
}

// merge joins files that share a condition.
func merge(pkgName string, group []*template) ([]byte, error) {
	var standard, others []string
	var bodies []byte
	for _, t := range group {
		for _, spec := range t.imports {
			if strings.Contains(spec, ".") {
				others = append(others, spec)
			} else {
				standard = append(standard, spec)
			}
		}
		bodies = append(bodies, t.body...)
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s\n\n%s\n\npackage %s\n\n", generated.Header, group[0].constraint, pkgName)
	if len(standard)+len(others) > 0 {
		// Formatting sorts the imports and drops repeats.
		fmt.Fprintf(&out, "import (\n%s\n\n%s\n)\n", strings.Join(standard, "\n"), strings.Join(others, "\n"))
	}
	out.Write(bodies)
	return format.Source(out.Bytes())
}
