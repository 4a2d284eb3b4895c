package source

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/kerngen/kerngen/internal/generated"
)

// Copies returns, by file name, generated files that hold the kernels, the
// declarations that they need and the package's documentation.
func (p *Package) Copies() (map[string][]byte, error) {
	needed := p.NeedsToRun(p.Kernels)
	files := map[string][]byte{}
	errs := []error{p.checkSameInEveryBuild(p.NeedsToRun)}
	for _, f := range p.Files {
		c := copier{Package: p, file: f}
		c.kept = slices.DeleteFunc(slices.Clone(needed), func(d *Decl) bool { return d.File != f })
		if len(c.kept) == 0 && f.Syntax.Doc.Text() == "" {
			continue
		}
		src, err := c.copyFile()
		files[filepath.Base(f.Path)] = src
		errs = append(errs, err)
	}
	return files, errors.Join(errs...)
}

// copier copies some declarations of one file as text, so that their comments come along.
type copier struct {
	*Package
	file *File
	kept []*Decl
	out  bytes.Buffer
	errs []error
}

func (c *copier) copyFile() ([]byte, error) {
	syntax := c.file.Syntax
	c.out.WriteString(generated.Header + "\n" + generated.CopyNotice + "\n\n")
	start := syntax.Package
	if len(syntax.Comments) > 0 {
		start = min(start, syntax.Comments[0].Pos())
	}
	c.copyRange(start, syntax.Name.End())
	for _, decl := range syntax.Decls {
		c.out.WriteString("\n\n")
		switch decl := decl.(type) {
		case *ast.GenDecl:
			c.copyGroup(decl)
		case *ast.FuncDecl:
			if !c.keeps(decl) {
				continue
			}
			if decl.Body == nil {
				c.errs = append(c.errs, c.Errorf(decl.Pos(), "-out cannot copy %s, which has no Go body; "+
					"generate in place", decl.Name.Name))
			}
			c.copyRange(extent(decl.Doc, decl, nil))
		}
	}
	if len(c.errs) > 0 {
		return nil, errors.Join(c.errs...)
	}
	src, err := format.Source(c.out.Bytes())
	if err != nil {
		return nil, fmt.Errorf("internal error: copy of %s: %w", filepath.Base(c.file.Path), err)
	}
	return src, nil
}

func (c *copier) keeps(n ast.Node) bool {
	return slices.ContainsFunc(c.kept, func(d *Decl) bool {
		spec, isImport := n.(*ast.ImportSpec)
		return d.Node == n || isImport && c.UsesImport(d, spec)
	})
}

// copyGroup copies the needed specs of an import, const, var or type declaration.
func (c *copier) copyGroup(decl *ast.GenDecl) {
	specs := slices.DeleteFunc(slices.Clone(decl.Specs), func(s ast.Spec) bool { return !c.keeps(decl) && !c.keeps(s) })
	if len(specs) == 0 {
		return
	}
	if len(specs) == len(decl.Specs) {
		start, end := extent(decl.Doc, decl, nil)
		_, lastEnd := specExtent(specs[len(specs)-1])
		c.copyRange(start, max(end, lastEnd))
		return
	}
	start, _ := extent(decl.Doc, decl, nil)
	c.copyRange(start, decl.Lparen+1)
	for _, spec := range specs {
		c.out.WriteString("\n")
		c.copyRange(specExtent(spec))
	}
	c.out.WriteString("\n)")
}

// copyRange copies source text without the lines that would make the copy generate code again.
func (c *copier) copyRange(start, end token.Pos) {
	offset := c.Fset.File(start).Offset
	src, from := c.file.Src, offset(start)
	for line := range c.file.comments {
		switch first := word.FindString(line.Text); {
		case line.Pos() < start || line.Pos() >= end:
		case first == "//go:embed":
			c.errs = append(c.errs, c.Errorf(line.Pos(), "-out cannot copy embedded files; generate in place"))
		case first == Directive || first == "//go:generate":
			at := offset(line.Pos())
			c.out.Write(src[from:at])
			from = min(at+bytes.IndexByte(src[at:], '\n')+1, offset(end))
		}
	}
	c.out.Write(src[from:offset(end)])
}

// extent returns the span of a node with its doc and line comments, either of which may be nil.
func extent(doc *ast.CommentGroup, n ast.Node, comment *ast.CommentGroup) (start, end token.Pos) {
	start, end = n.Pos(), n.End()
	if doc != nil {
		start = doc.Pos()
	}
	if comment != nil {
		end = comment.End()
	}
	return start, end
}

func specExtent(spec ast.Spec) (start, end token.Pos) {
	switch s := spec.(type) {
	case *ast.ValueSpec:
		return extent(s.Doc, s, s.Comment)
	case *ast.TypeSpec:
		return extent(s.Doc, s, s.Comment)
	}
	return spec.Pos(), spec.End()
}
