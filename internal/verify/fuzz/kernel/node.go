package kernel

import (
	"slices"
	"strings"
	"unicode"
)

// A grade is a promise about a float expression that keeps reductions exact.
type grade int

const (
	anyValue grade = iota
	small          // a whole number from -4 to 4
	term           // a whole number from -64 to 64
)

// maxKids is how many kids the text of a node can name.
const maxKids = 10

// A node is an expression, a statement or a block. Whatever keeps a kernel
// finite and comparable is in the text of a node or in its grade, so shrinking
// may swap an expression for any other of the same type and grade.
type node struct {
	text string // with $0 to $9 for the kids
	kids []*node

	typ        *scalar // of an expression that may be swapped
	grade      grade
	isConstant bool

	isBlock  bool     // the kids are statements
	declares string   // the statement is left out unless later ones use this name
	label    string   // of a loop, which is left out unless the body uses it
	binds    []string // range variables, which are left out unless the body uses them
}

func expression(t *scalar, text string, kids ...*node) *node {
	return &node{typ: t, text: strings.ReplaceAll(text, "$T", t.name), kids: kids}
}

func syntax(text string, kids ...*node) *node { return &node{text: text, kids: kids} }

func block(statements ...*node) *node { return &node{isBlock: true, kids: statements} }

func declaration(name, text string, kids ...*node) *node {
	return &node{declares: name, text: text, kids: kids}
}

func (n *node) graded(g grade) *node {
	n.grade = g
	return n
}

// mapLeaves returns a copy of n in which replace has been applied to each node without kids.
func (n *node) mapLeaves(replace func(*node) *node) *node {
	if len(n.kids) == 0 {
		return replace(n)
	}
	mapped := *n
	mapped.kids = nil
	for _, kid := range n.kids {
		mapped.kids = append(mapped.kids, kid.mapLeaves(replace))
	}
	return &mapped
}

var blankRangeVariables = strings.NewReplacer(
	"for _, _ := range", "for range", "for _ := range", "for range", ", _ := range", " := range")

func (n *node) String() string {
	if n.isBlock {
		return strings.Join(n.statements(""), "\n")
	}
	var out strings.Builder
	text := n.text
	for {
		before, after, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found {
			break
		}
		out.WriteString(n.kids[after[0]-'0'].String())
		text = after[1:]
	}
	if n.label == "" {
		return out.String()
	}
	header, body, _ := strings.Cut(out.String(), "\n")
	for _, name := range n.binds {
		if !mentions(body, name) {
			header = strings.Replace(header, " "+name, " _", 1)
		}
	}
	if mentions(body, n.label) {
		header = n.label + ":\n" + header
	}
	return blankRangeVariables.Replace(header) + "\n" + body
}

// statements prints a block's statements, less the declarations that neither a
// later statement nor user needs.
func (n *node) statements(user string) []string {
	var kept []string
	for _, s := range slices.Backward(n.kids) {
		if s.declares != "" && !mentions(user, s.declares) {
			continue
		}
		if text := s.String(); text != "" {
			kept = append(kept, text)
			user += "\n" + text
		}
	}
	slices.Reverse(kept)
	return kept
}

// mentions reports whether name occurs in code as a whole identifier.
func mentions(code, name string) bool {
	notInName := func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	return strings.Contains(code, name) && slices.Contains(strings.FieldsFunc(code, notInName), name)
}
