package nest

import (
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/plan"
)

// Footprint returns a function of a site's inputs and a number of iterations. Its
// results, form.AreaResults for each stream, cover all that those iterations access.
func Footprint(site *form.Site, options plan.Options) *ir.Func {
	c := &compiler{site: site, options: options}
	f := c.prepareSplit()
	g := c.newGuard(version{Func: f}, nil)
	g.count = g.Op(ir.OpMin, g.value(g.Polys.Of(f.Root().Limit())), g.Input(ir.Scalar(ir.I64)))
	var areas []*ir.Value
	for _, s := range g.findStreams() {
		array, rowElement := arrayOf(s.ptr), int64(0)
		low, high := g.Int(0), g.Of(g.extent(array))
		if s.ptr == array {
			first, last := g.span(s)
			low, high = g.Op(ir.OpMax, first, low), g.Op(ir.OpMin, last, high)
		} else {
			rowElement = int64(s.ptr.RowElement)
		}
		stored := g.False()
		if s.stored {
			stored = g.True()
		}
		areas = append(areas, g.Of(array), low, high, g.Int(rowElement), stored)
	}
	return g.Return(areas...)
}
