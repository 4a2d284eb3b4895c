package generated

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// LocalPrefix starts the names of the variables that kerngen adds to the copy
// of a kernel. An upper-case letter follows it.
const LocalPrefix = "kg"

// Reserved reports whether generated code may use a name inside a kernel's copy.
func Reserved(name string) bool {
	rest, local := strings.CutPrefix(name, LocalPrefix)
	return local && rest != "" && unicode.IsUpper(rune(rest[0])) || strings.HasPrefix(name, "kerngen")
}

// AlwaysSplit names the function that is a kernel's NameParallel without a threshold.
func AlwaysSplit(kernel string) string { return "kerngen_" + kernel + "_alwaysSplit" }

// Signature is a kernel's signature, as Go text.
type Signature struct {
	TypeParams  string // with its brackets; empty unless the kernel is generic
	TypeName    string // of the type parameter
	Params      []Param
	Variadic    bool
	Results     string
	ResultTypes []string
}

// Param is one parameter of a kernel.
type Param struct {
	Name, Type string
	Element    string // the type of its elements, if it is a slice
}

// Insertion is Go code that gives one loop its fast path.
type Insertion struct {
	Before string // statements in front of the loop
	First  string // statements between its init statement and its first test, which may go to Done
	Done   string // the label of its end
	Top    string // statements at the top of its body
}

// Range is a loop as a worker runs part of it.
type Range struct {
	Variables []string // of the function around it, which each worker must have a copy of
	Unread    []string // those of Variables that it may never read
	Inner     []int    // the numbers of the loops in it
	// Loop returns the statement, without its initialisation. It runs while more holds.
	Loop func(insertions map[int]Insertion, more string) string
}

// Imports names the packages that one generated file uses, so that none hides
// or is hidden by a name of the user's.
type Imports struct {
	taken map[string]bool
	names map[string]string // by path
}

// NewImports returns an empty set that avoids the given names.
func NewImports(avoid ...string) *Imports {
	imports := &Imports{taken: map[string]bool{}, names: map[string]string{}}
	imports.Avoid(avoid...)
	return imports
}

// Avoid keeps names from being given to packages from now on.
func (m *Imports) Avoid(names ...string) {
	for _, name := range names {
		m.taken[name] = true
	}
}

// Name returns the name of a package in the file, which is usually its own.
func (m *Imports) Name(path, own string) string {
	if m.names[path] == "" {
		for m.taken[own] {
			own += "_"
		}
		m.names[path], m.taken[own] = own, true
	}
	return m.names[path]
}

// Paths returns the packages that have been named, in order.
func (m *Imports) Paths() []string { return slices.Sorted(maps.Keys(m.names)) }
