package cinline

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/source"
)

// A goPackage is what matters of the Go files in a directory.
type goPackage struct {
	name      string
	dir       string // absolute; set only for the package of the output
	names     names  // declared at package level
	exports   map[string]export
	calledInC map[string]bool // each x of a C.x
	preambles []preamble
}

// An export is a function under //export, with its types as Go spells them.
type export struct{ params, results []string }

// readGoPackage reads the files in dir, other than those about to be replaced
// and the output of gen, whose names come and go with the kernels.
func readGoPackage(dir string, replaced ...string) (*goPackage, error) {
	pkg := &goPackage{names: names{}, exports: map[string]export{}, calledInC: map[string]bool{}}
	entries, err := os.ReadDir(dir)
	if err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		ignored := name[0] == '_' || name[0] == '.'
		if filepath.Ext(name) != ".go" || entry.IsDir() || ignored || slices.Contains(replaced, path) {
			continue
		}
		text, err := readText(path)
		if err != nil {
			return nil, err
		}
		if generated.Is([]byte(text)) || strings.Contains(text, "//go:build ignore\n") {
			continue
		}
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if !strings.HasSuffix(file.Name.Name, "_test") {
			pkg.name = cmp.Or(pkg.name, file.Name.Name)
			pkg.addFile(fset, file)
		}
	}
	return pkg, nil
}

func (pkg *goPackage) addFile(fset *token.FileSet, file *ast.File) {
	for _, name := range source.TopLevelNames(file) {
		pkg.names[name.Name] = true
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			pkg.addExport(decl)
		case *ast.GenDecl:
			pkg.addImports(fset, decl)
		}
	}
	for n := range ast.Preorder(file) {
		if sel, ok := n.(*ast.SelectorExpr); ok && types.ExprString(sel.X) == "C" {
			pkg.calledInC[sel.Sel.Name] = true
		}
	}
}

func (pkg *goPackage) addImports(fset *token.FileSet, decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		if spec, ok := spec.(*ast.ImportSpec); ok {
			if doc := cmp.Or(spec.Doc, decl.Doc); spec.Path.Value == `"C"` && doc != nil {
				pkg.addPreamble(fset, doc)
			}
			// No declaration may share its name with an import of any file.
			pkg.names[cmp.Or(spec.Name, ast.NewIdent(path.Base(strings.Trim(spec.Path.Value, `"`)))).Name] = true
		}
	}
}

func (pkg *goPackage) addExport(decl *ast.FuncDecl) {
	name := decl.Name.Name
	exports := func(c *ast.Comment) bool { return strings.TrimSpace(c.Text) == "//export "+name }
	if decl.Doc != nil && slices.ContainsFunc(decl.Doc.List, exports) {
		pkg.exports[name] = export{fieldTypes(decl.Type.Params), fieldTypes(decl.Type.Results)}
	}
}

func fieldTypes(list *ast.FieldList) (spelt []string) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		spelt = append(spelt, slices.Repeat([]string{types.ExprString(field.Type)}, max(1, len(field.Names)))...)
	}
	return spelt
}
