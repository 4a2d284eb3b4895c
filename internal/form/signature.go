package form

import (
	"fmt"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
)

// Signature is how Go calls the variants of one loop.
type Signature struct {
	Names   []string
	Params  []ir.Kind
	Results []ir.Kind
}

// Signature returns the signature of the nest's variants.
func (n *Nest) Signature() Signature {
	s := Signature{Names: n.Names}
	for _, in := range n.Body.Inputs {
		s.Params = append(s.Params, in.Kind())
	}
	for _, result := range n.Body.Body.Last().Args {
		s.Results = append(s.Results, result.Kind())
	}
	return s
}

// ResultName returns the name of a result.
func (s Signature) ResultName(i int) string {
	if i == 0 {
		return "done"
	}
	return fmt.Sprint("carried", i)
}

// Declaration returns the parameters and results in Go.
func (s Signature) Declaration() string {
	var params, results []string
	for i, k := range s.Params {
		params = append(params, s.Names[i]+" "+k.GoType())
	}
	for i, k := range s.Results {
		results = append(results, s.ResultName(i)+" "+k.GoType())
	}
	return fmt.Sprintf("(%s) (%s)", strings.Join(params, ", "), strings.Join(results, ", "))
}
