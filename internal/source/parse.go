package source

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/generated"
)

const parseMode = parser.ParseComments | parser.SkipObjectResolution

// parseDir fills in p.Files and p.Others. inBuild lists the files that the go command selected.
func (cfg Config) parseDir(p *Package, inBuild []string) error {
	entries, err := os.ReadDir(p.Dir)
	if err != nil {
		return err
	}
	var errs []error
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || filepath.Ext(name) != ".go" || name[0] == '.' || name[0] == '_' {
			continue
		}
		f := &File{Path: filepath.Join(p.Dir, name)}
		if f.Src, err = os.ReadFile(f.Path); err != nil {
			return err
		}
		if generated.Is(f.Src) {
			p.Vendored = p.Vendored || generated.IsCopy(f.Src)
			continue
		}
		f.Src = generated.Clean(f.Src)
		f.Syntax, err = parser.ParseFile(p.Fset, cfg.Rel(f.Path), f.Src, parseMode)
		var syntaxErrors scanner.ErrorList
		var fault error
		if errors.As(err, &syntaxErrors) {
			// Later errors mostly follow from the first.
			fault = fmt.Errorf("%s: syntax error: %s", syntaxErrors[0].Pos, syntaxErrors[0].Msg)
		} else {
			f.Constraint, fault = p.fileConstraint(f)
		}
		if slices.Contains(inBuild, f.Path) {
			p.Files = append(p.Files, f)
			errs = append(errs, fault)
		} else {
			p.Others = append(p.Others, f)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return p.takeName()
}

// takeName names the package after its hand-written files: the go command may
// have taken the name from output that predates a renaming.
func (p *Package) takeName() error {
	for i, f := range p.Files {
		if name := f.Syntax.Name; i == 0 {
			p.Name = name.Name
		} else if name.Name != p.Name {
			return p.Errorf(name.Pos(), "package %s, but %s has package %s; a directory holds one package",
				name.Name, filepath.Base(p.Files[0].Path), p.Name)
		}
	}
	return nil
}

func (f *File) isTest() bool { return strings.HasSuffix(f.Path, "_test.go") }

func (f *File) comments(yield func(*ast.Comment) bool) {
	for _, group := range f.Syntax.Comments {
		for _, c := range group.List {
			if !yield(c) {
				return
			}
		}
	}
}

// filesOfAnyBuild returns the files that may be compiled together with the output.
func (p *Package) filesOfAnyBuild() []*File {
	files := slices.Clone(p.Files)
	for _, f := range p.Others {
		if f.Syntax.Name.Name == p.Name && !f.isIgnored() {
			files = append(files, f)
		}
	}
	return files
}
