package generated

import "strings"

// The front end hands a kernel's text to the Go emitter in these forms.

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
	Element    string // the type of its elements, if it is a slice and the package can name that
}

// VariantVar holds the number of the variant in the copy of a kernel or helper.
const VariantVar = LocalPrefix + "Variant"

// CreditVar points, in those copies, to how many more iterations the kernel gives its fast paths.
const CreditVar = LocalPrefix + "Credit"

// Insertion is Go code that gives one loop its fast path.
type Insertion struct {
	Declare string // whole lines for the top of its function
	Before  string // statements in front of the loop
	First   string // statements between its init statement and its first test, which may go to Done
	Done    string // the label of its end
	Top     string // statements at the top of its body
	Plain   string // the label of a second copy, without fast paths, that First and Top may go to; or ""
}

// GoesTo reports whether the code jumps to one of its labels. Go allows no other label.
func (in Insertion) GoesTo(label string) bool {
	return label != "" && strings.Contains(in.Before+in.First+in.Top, "goto "+label)
}

// Range is a loop as a worker runs part of it.
type Range struct {
	Variables []string // of the function around it, which each worker must have a copy of
	Unread    []string // those of Variables that it may never read
	Inner     []int    // the numbers of the loops in it
	// Loop returns the statement, without its initialisation. It runs while more holds.
	Loop func(insertions map[int]Insertion, more string) string
}
