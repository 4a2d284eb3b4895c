package threads

import (
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/guard"
	"github.com/kerngen/kerngen/internal/plan"
)

// Footprint returns the footprint of a nest: form.AreaResults for each stream, given a number of iterations.
func Footprint(f *ir.Func, site *form.Site, options plan.Options) *ir.Func {
	g := guard.New(f, site, options, nil)
	g.Count = g.Op(ir.OpMin, g.Limit(), g.Input(ir.Scalar(ir.I64)))
	var results []*ir.Value
	for _, s := range depend.Streams(f, g.Offsets) {
		array, rowElement, stride := s.Ptr.Array(), int64(0), int64(0)
		low, high := g.Int(0), g.Of(g.Extent(array))
		if s.Ptr == array {
			first, last := g.Span(s)
			low, high = g.Op(ir.OpMax, first, low), g.Op(ir.OpMin, last, high)
		} else if s.Ptr.Args[0] == array && int64(s.Ptr.Element) == site.Inputs[array.Imm].Array.Element {
			low, rowElement, stride = g.Int(s.Ptr.Header()), int64(s.Ptr.RowElement), int64(s.Ptr.Element)
		}
		stored := g.False()
		if s.Stored {
			stored = g.True()
		}
		results = append(results, g.Of(array), low, high, g.Int(rowElement), g.Int(stride), stored)
	}
	return g.Return(results...)
}
