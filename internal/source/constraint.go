package source

import (
	"go/build/constraint"
	"path/filepath"
	"slices"
	"strings"
)

// The file name suffixes that go/build knows; it does not export them.
var (
	knownOS = strings.Fields(`aix android darwin dragonfly freebsd hurd illumos ios js
		linux nacl netbsd openbsd plan9 solaris wasip1 windows zos`)
	knownArch = strings.Fields(`386 amd64 amd64p32 arm armbe arm64 arm64be loong64
		mips mipsle mips64 mips64le mips64p32 mips64p32le ppc ppc64 ppc64le
		riscv riscv64 s390 s390x sparc sparc64 wasm`)
)

// fileConstraint joins the file's //go:build line and the tags that its name implies.
func (p *Package) fileConstraint(f *File) (constraint.Expr, error) {
	var expr constraint.Expr
	for _, group := range f.Syntax.Comments {
		for _, c := range group.List {
			if c.Pos() < f.Syntax.Package && constraint.IsGoBuild(c.Text) {
				line, err := constraint.Parse(c.Text)
				if err != nil {
					return nil, p.Errorf(c.Pos(), "invalid //go:build line: %v", err)
				}
				expr = and(expr, line)
			}
		}
	}
	for _, tag := range impliedTags(filepath.Base(f.Path)) {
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

// impliedTags returns the GOOS and GOARCH in a name such as "dot_linux_amd64.go".
func impliedTags(name string) []string {
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")[1:]
	switch n := len(words); {
	case n >= 2 && slices.Contains(knownOS, words[n-2]) && slices.Contains(knownArch, words[n-1]):
		return words[n-2:]
	case n >= 1 && (slices.Contains(knownOS, words[n-1]) || slices.Contains(knownArch, words[n-1])):
		return words[n-1:]
	}
	return nil
}

// isIgnored reports whether the file is kept out of every build in the customary way.
func (f *File) isIgnored() bool {
	return f.Constraint != nil && f.Constraint.String() == "ignore"
}
