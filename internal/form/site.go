// Package form holds the forms that a loop takes between the stages. It has data and no algorithm:
// each form wraps some functions of IR with the contract that the next stage relies on.
//
// The front end finds a Site: what remains of a loop, seen from the top of its body, so that a fast
// path can start and end at any iteration. Package nest versions the loop and outlines its fast
// version, into a Nest for lanes, a Split for threads or a Grid for a GPU. Each has a guard or driver,
// which holds the run-time checks, and a body.
//
// A body does what its Site does only where those checks have passed. The inputs and results of each
// function are positional, in the order that its field's comment gives.
package form

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Site is one loop statement of a kernel, seen from the top of its body: what
// remains of the loop, given the values that the variables have there.
type Site struct {
	Func         *ir.Func  // ends in the loop, and returns its count and the values of Outputs
	Inputs       []Binding // one for each input of Func
	Outputs      []Binding
	Private      []string // outer variables that are only temporaries of each iteration
	Needs        []string // Go conditions without which Inputs cannot be evaluated
	Approximates bool     // it holds a function of the vector math library
	Cond         string   // the loop's condition in Go, or "" if it has none
	Plain        *ir.Func // Func before the vector math library was inlined, if it was
	Rolled       []*Site  // the same with some of its longer constant loops left as loops
	LooksAhead   bool     // no plain loop stands behind it, so even one iteration is worth a call
}

// Unexpanded returns the site with its calls of package math left as OpMath.
func (s Site) Unexpanded() *Site {
	if s.Plain != nil {
		s.Func, s.Plain = s.Plain, nil
	}
	return &s
}

// Needing returns the site with one more of its Needs.
func (s Site) Needing(cond string) *Site {
	s.Needs = append(slices.Clip(s.Needs), cond)
	return &s
}

// Binding ties an input or output to the Go around the loop.
type Binding struct {
	Name   string // short, for people
	Expr   string // an input's value; an output's variable
	Type   string // an output's type
	Leaves int    // an output's values: two for a complex number, else one
	Extent int    // for a pointer, the input that holds how many bytes it reaches
	Array  Array  // for a pointer, what it points to

	Variable string // in Go, if an input or output is one or lies in one
	Address  bool   // the input points into Variable

	Remainder bool // the output is a slice that has lost leading elements, and its value is the length left
}

// Array says how the inputs that describe a slice, a string or a variable in memory belong together.
type Array struct {
	Element          int64 // the bytes of an element, or of the whole of a variable or constant
	Length, Capacity int   // the inputs that hold these; -1 for a variable or constant
	Resliced         bool  // the extent is that of the capacity
}
