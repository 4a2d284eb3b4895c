package kernel

import (
	"cmp"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
)

// Smaller returns the well-typed kernels that are one simplification away from
// k, smallest first. They are as finite and comparable as k is.
func (k *Kernel) Smaller() []*Kernel {
	bySource := map[string]*Kernel{}
	own, _ := k.Source("k")
	add := func(change func(*Kernel)) {
		candidate := *k
		change(&candidate)
		source, _ := candidate.Source("k")
		if len(source) < len(own) && bySource[source] == nil && typeCheck(source) == nil {
			bySource[source] = &candidate
		}
	}
	for _, body := range k.body.simplifications() {
		add(func(c *Kernel) { c.body = body })
	}
	for _, helpers := range k.helpers.simplifications() {
		add(func(c *Kernel) { c.helpers = helpers })
	}
	for i, option := range k.options {
		if option != "exact" || !k.needsExact {
			add(func(c *Kernel) { c.options = slices.Delete(slices.Clone(k.options), i, i+1) })
		}
	}
	var smaller []*Kernel
	for _, source := range slices.SortedFunc(maps.Keys(bySource), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	}) {
		smaller = append(smaller, bySource[source])
	}
	return smaller
}

// simplifications returns copies of n, each with one change somewhere inside.
func (n *node) simplifications() (list []*node) {
	if n.typ != nil {
		list = append(n.substitutes(n.typ, n.grade), n.typ.one())
	}
	for i, kid := range n.kids {
		replacements := kid.simplifications()
		if n.isBlock && kid.declares == "" {
			replacements = append(replacements, block())
			for _, branch := range kid.kids {
				if branch.isBlock && !kid.isBlock {
					replacements = append(replacements, branch)
				}
			}
		}
		for _, replacement := range replacements {
			changed := *n
			changed.kids = slices.Clone(n.kids)
			changed.kids[i] = replacement
			list = append(list, &changed)
		}
	}
	return list
}

// substitutes returns the expressions inside n that have type t and keep the promise of want.
func (n *node) substitutes(t *scalar, want grade) (list []*node) {
	for _, kid := range n.kids {
		if kid.typ == t && (want == anyValue || kid.grade == want || kid.grade == small) {
			list = append(list, kid)
		}
		list = append(list, kid.substitutes(t, want)...)
	}
	return list
}

func (t *scalar) one() *node {
	if t.class == boolean {
		return syntax("true")
	}
	return syntax(t.name + "(1)")
}

var standardLibrary = importer.Default()

// typeCheck reports the first error in a file that Source returned. It is not
// safe for concurrent use.
func typeCheck(source string) error {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "kernel.go", source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	// Not checked as a main package, since the file has no func main.
	file.Name.Name = "kernel"
	_, err = (&types.Config{Importer: standardLibrary}).Check("kernel", files, []*ast.File{file}, nil)
	return err
}
