package source

import (
	"go/build/constraint"
	"path/filepath"

	"github.com/kerngen/kerngen/internal/generated"
)

// fileConstraint joins the file's //go:build line and the tags that its name implies.
func (p *Package) fileConstraint(f *File) (constraint.Expr, error) {
	var expr constraint.Expr
	for c := range f.comments {
		if c.Pos() < f.Syntax.Package && constraint.IsGoBuild(c.Text) {
			line, err := constraint.Parse(c.Text)
			if err != nil {
				return nil, p.Errorf(c.Pos(), "invalid //go:build line: %v", err)
			}
			expr = and(expr, line)
		}
	}
	for _, tag := range generated.ImpliedTags(filepath.Base(f.Path)) {
		expr = and(expr, &constraint.TagExpr{Tag: tag})
	}
	return expr, nil
}

func and(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	return &constraint.AndExpr{X: x, Y: y}
}

// isIgnored reports whether the file is kept out of every build in the customary way.
func (f *File) isIgnored() bool {
	return f.Constraint != nil && f.Constraint.String() == "ignore"
}
