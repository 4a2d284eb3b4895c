package opt

import (
	"cmp"
	"embed"
	"fmt"
	"go/ast"
	"go/parser"
	"regexp"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
)

// A file of rules has one on each line, in the syntax of Go's expressions:
//
//	pattern => replacement if condition
//
// A heading, "when condition:", adds its condition to the rules under it. It may start with
// "for K in a b", which repeats each of them for those words. Within a line, {a b} stands for
// a in one rule and b in the next. The first rule that matches is applied.
//
// In a pattern, a name in lower case matches any value and a capital matches a constant. A call is
// an operation, by its name in the IR. T(x) is a conversion to any kind, and float32(x) to that one.
// Operands that commute match in either order.
//
// In a replacement, v(x) converts x to the kind of v, and "it" is the value that matched. A number takes
// the type of what it is combined with, as does imm(formula). formula.go lists what a condition can ask.

//go:embed rules
var ruleFiles embed.FS

// Rules holds rewrites, by the operation that they match.
type Rules map[ir.Op][]*rule

var (
	canonical = loadRules("canonical.rules")
	// Spellings gives one form to what is written in many. It needs ranges, and is not for indices.
	Spellings = loadRules("spellings.rules")
	// Idioms finds the operations that only narrow lanes have. They would hide an index from the analyses.
	Idioms = loadRules("idioms.rules")
)

// rule is one rewrite.
type rule struct {
	name        string  // its place and text
	patterns    []*term // one for each order of the operands that commute
	condition   formula
	replacement *term
}

var (
	heading      = regexp.MustCompile(`^(?:for (\w+) in (.*) )?when (.*):$`)
	alternatives = regexp.MustCompile(`\{.*?\}`)
)

// loadRules panics at a fault in a file, which is part of the program.
func loadRules(file string) Rules {
	text, err := ruleFiles.ReadFile("rules/" + file)
	if err != nil {
		panic(err)
	}
	rules := Rules{}
	var variable, words, shared string
	for n, line := range strings.Split(string(text), "\n") {
		line = strings.TrimSpace(line)
		if m := heading.FindStringSubmatch(line); m != nil {
			variable, words, shared = cmp.Or(m[1], "_"), cmp.Or(m[2], "_"), m[3]
			continue
		} else if line == "" || line[0] == '#' {
			continue
		}
		rewrite, own, _ := strings.Cut(line, " if ")
		for word := range strings.FieldsSeq(words) {
			whole := fmt.Sprintf("%s if (%s) && (%s)", rewrite, shared, cmp.Or(own, "true"))
			for _, text := range expand(strings.ReplaceAll(whole, variable, word)) {
				r := parseRule(fmt.Sprintf("%s:%d", file, n+1), text)
				rules[r.patterns[0].op] = append(rules[r.patterns[0].op], r)
			}
		}
	}
	return rules
}

// expand returns a line once for each of its alternatives.
func expand(line string) (lines []string) {
	words := func(group string) []string { return strings.Fields(strings.Trim(group, "{}")) }
	for i := range max(len(words(alternatives.FindString(line))), 1) {
		choose := func(group string) string { return words(group)[i] }
		lines = append(lines, alternatives.ReplaceAllStringFunc(line, choose))
	}
	return lines
}

func parseRule(place, text string) *rule {
	rewrite, condition, _ := strings.Cut(text, " if ")
	pattern, replacement, _ := strings.Cut(rewrite, " => ")
	r, names := &rule{name: place + ": " + rewrite}, &scope{names: []string{"it"}}
	defer func() {
		if fault := recover(); fault != nil {
			panic(fmt.Sprint(r.name, ": ", fault))
		}
	}()
	r.patterns = names.term(parseExpr(pattern)).orders()
	names.closed = true
	r.condition, r.replacement = names.formula(parseExpr(condition)), names.term(parseExpr(replacement))
	return r
}

func parseExpr(text string) ast.Expr {
	e, err := parser.ParseExpr(strings.ReplaceAll(text, "select", "select_")) // a keyword of Go's
	if err != nil {
		panic(err)
	}
	return e
}

// scope numbers the variables of a rule.
type scope struct {
	names  []string
	closed bool // the pattern has been read, so no name is new
}

func (s *scope) slot(name string) int {
	if !slices.Contains(s.names, name) {
		if s.closed {
			panic("the pattern has no " + name)
		}
		s.names = append(s.names, name)
	}
	return slices.Index(s.names, name)
}
