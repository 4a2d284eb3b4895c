package testemit

import (
	"cmp"
	"fmt"
	"go/build/constraint"
	"go/types"
	"go/version"
	"strings"

	"github.com/kerngen/kerngen/internal/generated"
)

// copies holds the instrumented copies of the kernels in one file.
type copies struct {
	imports   *generated.Imports
	text      map[string]string // by the name of the generated function
	goVersion string            // that they need, if the kernels' file has an older one
}

// instrument copies the kernels of some rows, and adds to the rows what it has learnt.
func instrument(rows []Row, declared []string) *copies {
	all := &copies{imports: generated.NewImports(declared...), text: map[string]string{}}
	all.imports.Avoid(append(types.Universe.Names(), "testing")...)
	copiers := map[string]*copier{}
	for _, r := range rows {
		if r.Kernel != nil && copiers[r.Name] == nil {
			copiers[r.Name] = newCopier(r.Package, r.Kernel)
			all.imports.Avoid(copiers[r.Name].localNames()...)
		}
	}
	for i := range rows {
		if c, r := copiers[rows[i].Name], &rows[i]; c != nil {
			l := &r.Liberties
			if c.callsGenerated {
				l.Regroups, l.Products, l.Fuses, l.Math, l.Float32 = true, true, true, true, true
			}
			l.Fuses = l.Fuses || c.mayFuse()
			c.inexact, c.linear = c.inexact || r.inexact(), c.linear || l.Linear || c.callsGenerated
		}
	}
	for i := range rows {
		if c, r := copiers[rows[i].Name], &rows[i]; c != nil {
			if c.imports = all.imports; all.text[r.Name] == "" {
				all.text[r.Name], all.goVersion = c.functions(), later(all.goVersion, c.goVersion())
			}
			r.instrumented, r.constants, r.inputs = c.nameOf(c.kernel.Decl), c.constants(), c.inputs()
			r.nanBits = len(c.nanBits) > 0
		}
	}
	return all
}

func later(a, b string) string {
	if version.Compare(a, b) < 0 {
		return b
	}
	return a
}

// goVersion returns the version of Go that the copy needs, if that is later than the kernel's own.
func (c *copier) goVersion() string {
	needed, module := "go1.22", version.Lang(c.pkg.Types.GoVersion())
	for _, decl := range c.decls[1:] {
		needed = later(needed, cmp.Or(c.fileOf(decl).Syntax.GoVersion, module))
	}
	if version.Compare(needed, cmp.Or(c.kernel.File.Syntax.GoVersion, module, "go1.22")) <= 0 {
		return ""
	}
	return needed
}

// constrain adds the version to a build constraint, which may be nil.
func (all *copies) constrain(when constraint.Expr) constraint.Expr {
	if tag := (&constraint.TagExpr{Tag: all.goVersion}); tag.Tag != "" && when != nil {
		return &constraint.AndExpr{X: when, Y: tag}
	} else if tag.Tag != "" {
		return tag
	}
	return when
}

// importDecl returns the imports of the copies, or "".
func (all *copies) importDecl() string {
	var specs []string
	for _, p := range all.imports.Paths() {
		if name := all.imports.Name(p, ""); name == p {
			specs = append(specs, fmt.Sprintf("%q", p))
		} else {
			specs = append(specs, fmt.Sprintf("%s %q", name, p))
		}
	}
	if specs == nil {
		return ""
	}
	return "import (\n" + strings.Join(specs, "\n") + "\n)\n"
}
