package nest

import (
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/plan"
)

// areas returns the footprint of a nest: form.AreaResults for each stream, given a number of iterations.
func areas(f *ir.Func, site *form.Site, options plan.Options) *ir.Func {
	g := newGuard(f, site, options, nil)
	g.count = g.Op(ir.OpMin, g.limit(), g.Input(ir.Scalar(ir.I64)))
	var results []*ir.Value
	for _, s := range depend.Streams(f, g.Offsets) {
		array, rowElement := s.Ptr.Array(), int64(0)
		low, high := g.Int(0), g.Of(g.extent(array))
		if s.Ptr == array {
			first, last := g.span(s)
			low, high = g.Op(ir.OpMax, first, low), g.Op(ir.OpMin, last, high)
		} else {
			rowElement = int64(s.Ptr.RowElement)
		}
		stored := g.False()
		if s.Stored {
			stored = g.True()
		}
		results = append(results, g.Of(array), low, high, g.Int(rowElement), stored)
	}
	return g.Return(results...)
}
