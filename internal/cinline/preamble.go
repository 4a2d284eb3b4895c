package cinline

import (
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A preamble is the C in the comment above an import "C".
type preamble struct {
	path, text string
	line       int
}

// addPreamble blanks the comment markers, so the C keeps its lines and columns.
func (pkg *goPackage) addPreamble(fset *token.FileSet, doc *ast.CommentGroup) {
	var lines []string
	for _, c := range doc.List {
		text := c.Text[2:]
		if c.Text[1] == '*' {
			text = strings.TrimSuffix(text, "*/")
		}
		lines = append(lines, strings.Repeat(" ", fset.Position(c.Pos()).Column+1)+text)
	}
	start, text := fset.Position(doc.Pos()), strings.Join(lines, "\n")
	if !slices.ContainsFunc(pkg.preambles, func(p preamble) bool { return p.text == text }) {
		pkg.preambles = append(pkg.preambles, preamble{start.Filename, text, start.Line})
	}
}

var (
	cgoLine = regexp.MustCompile(`(?m)^[ \t]*#cgo[ \t].*$`)
	// cgoFlags matches the lines that hold on every platform.
	cgoFlags   = regexp.MustCompile(`^\s*#cgo\s+(?:CFLAGS|CPPFLAGS):(.*)`)
	sourceFlag = regexp.MustCompile(`\s-([IDU])\s*(\S+)`)
)

// addPreamble adds the C of a preamble, and applies its -I, -D and -U flags.
func (s *cSource) addPreamble(p preamble) error {
	dir := filepath.Dir(p.path)
	s.includeDirs, s.mainFiles = append(s.includeDirs, dir), append(s.mainFiles, p.path)
	for _, line := range cgoLine.FindAllString(p.text, -1) {
		match := cgoFlags.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		for _, flag := range sourceFlag.FindAllStringSubmatch(" "+match[1], -1) {
			switch name, value, hasValue := strings.Cut(flag[2], "="); {
			case flag[1] == "I" && filepath.IsAbs(flag[2]):
				s.includeDirs = append(s.includeDirs, flag[2])
			case flag[1] == "I":
				s.includeDirs = append(s.includeDirs, filepath.Join(dir, strings.TrimPrefix(flag[2], "${SRCDIR}")))
			case flag[1] == "U":
				fmt.Fprintf(&s.text, "#undef %s\n", name)
			case hasValue:
				fmt.Fprintf(&s.text, "#define %s %s\n", name, value)
			default:
				fmt.Fprintf(&s.text, "#define %s 1\n", name)
			}
		}
	}
	return s.add(cgoLine.ReplaceAllString(p.text, ""), p.line, p.path)
}
