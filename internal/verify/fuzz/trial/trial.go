// Package trial calls generated functions and their plain sources on random
// inputs and compares what they do. The fuzzer copies it into its scratch
// module, so it imports no internal package.
package trial

import (
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"strconv"
)

// Fill names the values that an argument may hold.
type Fill int

// The fills. Those that keep a kernel from panicking are broken on purpose in
// a few trials.
const (
	Any      Fill = iota // every value of the type
	Small                // whole numbers from -4 to 4, whose sums and products are exact
	Total                // starts as Small and is summed into, so it overlaps nothing
	Factor               // 1 or -1 but for a few powers of two, so that products are exact
	Approx               // an output that may be off by a few ULP
	Periodic             // like Approx, for a Sin, Cos or Tan whose argument may be large
	Rare                 // below Sentinel, but for an element or two
	NonZero              // a divisor
	Count                // a shift count from 0 to 70
	Index                // from 0 to below Bound
	Offsets              // rising from 0 to at most Bound
	Size                 // the value of Bound; may limit a loop, so it is never huge
	Stride               // the value of Bound; never limits a loop
	Step                 // the value of Bound; advances a loop, so it is always positive
)

// Sentinel is the value that is planted in a Rare argument.
const Sentinel = 100

// Arg describes one parameter. Formulas are sums of products of numbers and
// the dimensions n, m, p, the side q of a square, the row padding d, the offset o
// and the step u, which is often 1, as in "2*n+1".
type Arg struct {
	Name    string
	Fill    Fill
	Len     string // formula for the length of a slice or string
	RowLen  string // formula for the length of each row of a [][]T
	Bound   string // formula that the Fill refers to
	Written bool
}

// Case is one kernel with its generated functions.
type Case struct {
	Name  string
	Seed  uint64
	Depth int // of the deepest loop nest
	Args  []Arg
	// Plain and Generated are functions of one type, and Variants is a function
	// that lists structs with the fields Name, Available and Func.
	Plain, Generated, Variants any
}

// The lines that Main prints start with one of these words and the case's name.
const (
	Started = "start"
	Passed  = "pass" // then the number of trials without panic or overlap, and whether a fast path was called
	Failed  = "fail" // then a quoted description
)

// PerCase is how many inputs each case is tried on.
const PerCase = 80

// Main checks the cases, skipping as many as the program's argument says.
// The generated code sets called whenever it calls a fast path.
func Main(cases []Case, called *bool) {
	skip, err := strconv.Atoi(os.Args[1])
	if err != nil {
		panic(err)
	}
	for _, c := range cases[skip:] {
		fmt.Println(Started, c.Name)
		*called = false
		if ordinary, err := c.Check(); err != nil {
			fmt.Println(Failed, c.Name, strconv.Quote(err.Error()))
		} else {
			fmt.Println(Passed, c.Name, ordinary, *called)
		}
	}
}

// Check runs every trial and describes the first difference. It counts the
// ordinary trials, in which nothing overlapped or panicked.
func (c Case) Check() (ordinary int, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	plain, subjects := reflect.ValueOf(c.Plain), c.subjects()
	for number := range PerCase {
		in := newInput(c, number)
		want := in.observe(plain)
		if want.panicText == "" && in.overlap == "" {
			ordinary++
		}
		for _, s := range subjects {
			if difference := in.compare(s.function, want); difference != "" {
				return ordinary, fmt.Errorf("%s: %s\n%s", s.name, difference, in)
			}
		}
	}
	return ordinary, nil
}

type subject struct {
	name     string
	function reflect.Value
}

func (c Case) subjects() []subject {
	subjects := []subject{{"dispatcher", reflect.ValueOf(c.Generated)}}
	variants := reflect.ValueOf(c.Variants).Call(nil)[0]
	for i := 1; i < variants.Len(); i++ { // entry 0 is the plain function
		if v := variants.Index(i); v.FieldByName("Available").Bool() {
			name, function := v.FieldByName("Name").String(), v.FieldByName("Func").Interface()
			subjects = append(subjects, subject{"variant " + name, reflect.ValueOf(function)})
		}
	}
	return subjects
}
