package machine

import (
	"go/token"

	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
)

// Function is code with all that a printer needs to make it callable from Go.
type Function struct {
	*Code
	form.Signature
	Target *Target
	Name   string
	Notes  []string               // comments for the top of its body
	Source func(token.Pos) string // the line of Go at a position
}

// offsets returns where Go's stack-based calling convention puts some values, from start on.
func offsets(kinds []ir.Kind, start int) (each []int, end int) {
	for _, k := range kinds {
		start = (start + k.Size() - 1) &^ (k.Size() - 1)
		each, start = append(each, start), start+k.Size()
	}
	return each, start
}

// InputOffset returns the offset of an input from FP.
func (f *Function) InputOffset(i int) int {
	each, _ := offsets(f.Params, 0)
	return each[i]
}

// ResultOffset returns the offset of a result from FP. Given the number of
// results, it returns the size of inputs and results together.
func (f *Function) ResultOffset(i int) int {
	_, inputs := offsets(f.Params, 0)
	each, end := offsets(f.Results, (inputs+7)&^7)
	return append(each, end)[i]
}
