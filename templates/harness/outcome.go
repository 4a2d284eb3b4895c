package harness

import (
	"bytes"
	"fmt"
	"reflect"
	"strconv"
)

// kerngenOutcome is all that a caller can see of one call.
type kerngenOutcome struct {
	ending string        // kerngenReturned, or the panic
	parts  []kerngenPart // of the arguments, then of the results
}

const kerngenReturned = "returned"

func (o *kerngenOutcome) panicked() bool { return o.ending != kerngenReturned }

// kerngenCall calls f. The outcome refers to the memory of args.
func kerngenCall(f reflect.Value, names []string, args []reflect.Value) *kerngenOutcome {
	results, cause, fault := kerngenInvoke(f, args)
	ending := kerngenReturned
	if fault != 0 {
		ending = "touched memory outside its arguments"
	} else if cause != nil {
		ending = fmt.Sprintf("panicked with %q", fmt.Sprint(cause))
	}
	w := kerngenWalker{parts: kerngenParts(names, args), result: true}
	for i, r := range results {
		w.walk("result "+strconv.Itoa(i), kerngenVariable(r.Type(), r))
	}
	return &kerngenOutcome{ending, w.parts}
}

// detach copies the outcome out of memory that the next call will reuse.
func (o *kerngenOutcome) detach() *kerngenOutcome {
	for i := range o.parts {
		o.parts[i].data = bytes.Clone(o.parts[i].data)
	}
	return o
}

// shapeDifference describes how o differs from want in ending or in lengths.
// It is empty if their cells correspond.
func (o *kerngenOutcome) shapeDifference(want *kerngenOutcome) string {
	if o.ending != want.ending {
		return fmt.Sprintf("it %s, want that it %s", o.ending, want.ending)
	}
	if len(o.parts) != len(want.parts) {
		return fmt.Sprintf("it left %d values and slices, want %d", len(o.parts), len(want.parts))
	}
	for i, p := range o.parts {
		if q := want.parts[i]; p.length != q.length || len(p.data) != len(q.data) {
			return fmt.Sprintf("%s has length %d and spans %d bytes, want %d and %d",
				p.name, p.length, len(p.data), q.length, len(q.data))
		}
	}
	return ""
}

// difference describes the first cell of o that differs from want and is not
// excused. It is empty if there is none. excused may be nil.
func (o *kerngenOutcome) difference(want *kerngenOutcome, excused func(part, cell int, got kerngenCell) bool) string {
	if shape := o.shapeDifference(want); shape != "" {
		return shape
	}
	for i := range o.parts {
		p, q := &o.parts[i], &want.parts[i]
		own := func(j int) bool { return excused != nil && excused(i, j, p.cell(j)) }
		if j := p.layout.Mismatch(p.data, q.data, own); j >= 0 {
			return fmt.Sprintf("%s = %v, want %v", p.cellName(j), p.cell(j), q.cell(j))
		}
	}
	return ""
}

// produced reports whether a cell is a result or differs from the input.
func (o *kerngenOutcome) produced(input *kerngenImage, part, cell int) bool {
	p := &o.parts[part]
	if p.result || part >= len(input.parts) || len(p.data) != len(input.parts[part].data) {
		return true
	}
	return !p.cell(cell).Same(input.parts[part].cell(cell))
}

// eachOutput visits the cells that the call produced.
func (o *kerngenOutcome) eachOutput(input *kerngenImage, visit func(part, cell int)) {
	for i := range o.parts {
		for j := range o.parts[i].cells() {
			if o.produced(input, i, j) {
				visit(i, j)
			}
		}
	}
}
