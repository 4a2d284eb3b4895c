package guard

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/ir"
)

// withinIteration returns a condition under which two streams of one array meet only within
// an iteration of a window, which has a row or a column to itself, and in the order of the source there.
func (g *Guard) withinIteration(e depend.Edge, window *ir.Value) *ir.Value {
	a, b := e.Store, e.Other
	if a.Ptr != b.Ptr || window == nil || !isExact(a) || !isExact(b) || !g.keepsOrder(e, window) {
		return g.False()
	}
	ordered := g.True()
	if g.Roles.Reorders(e, window) {
		if g.Roles[window] != ir.Parallel {
			return g.False()
		}
		ordered = g.harmless(e, g.Roles.Shared(e, window))
	}
	if own := g.inOneColumn(a, b, window); own != nil {
		return g.Op(ir.OpAnd, ordered, own)
	} else if len(a.Stride(window).Sub(b.Stride(window))) > 0 {
		return g.False()
	}
	return g.Op(ir.OpAnd, ordered, g.inOneRow(a, b, window))
}

// keepsOrder reports whether each iteration of a window makes the accesses of an edge one by one, as the source does.
func (g *Guard) keepsOrder(e depend.Edge, window *ir.Value) bool {
	switch role := g.Roles[window]; {
	case window.Body.Independent || role == ir.Vectorised && depend.Moved(window):
		return false
	case role == ir.Jammed:
		return len(window.Body.Params) == 1 // a tile does last whatever depends on the values that its rows carry
	case role != ir.Vectorised:
		return role == ir.Parallel
	}
	// The lanes of a flat loop may overlap those before, and interleaved fields are loaded and stored together.
	interleaves := func(s *depend.Stream) bool {
		step, fixed := s.Stride(window).Const()
		isField := func(v *ir.Value) bool { return ir.Magnitude(step) != int64(v.AccessKind().Size()) }
		return fixed && slices.ContainsFunc(s.Accesses, isField)
	}
	return window.Body.Has(ir.OpLoop) && !interleaves(e.Store) && !interleaves(e.Other)
}

// inOneRow returns the condition that two streams together stay within the stride of a window.
func (g *Guard) inOneRow(a, b *depend.Stream, window *ir.Value) *ir.Value {
	inOneIteration := func(f *ir.Value) bool { return f.Block.Depth == 0 || f.In(window) && f != window.Counter() }
	if !a.Base.Sub(b.Base).All(inOneIteration) {
		return g.False()
	}
	aDims, aStart := g.dimensions(a.Base, window)
	bDims, bStart := g.dimensions(b.Base, window)
	aLow, aHigh := g.bounds(a, without(aDims, window), aStart.Sub(bStart))
	bLow, bHigh := g.bounds(b, without(bDims, window), nil)
	width := g.Op(ir.OpSub, g.Op(ir.OpMax, aHigh, bHigh), g.Op(ir.OpMin, aLow, bLow))
	return g.Op(ir.OpLe, width, g.abs(g.Value(a.Stride(window))))
}

// inOneColumn is the GCD test for a pitch that is known only at run time. If all but the window moves two streams
// by whole rows, it returns the condition that one run of the window stays within a row. Otherwise it returns nil.
func (g *Guard) inOneColumn(a, b *depend.Stream, window *ir.Value) *ir.Value {
	// A stream may go down by whole rows too, as a diagonal does.
	step, down := a.Stride(window).Split()
	if max(a.Hi, b.Hi)-min(a.Lo, b.Lo) > ir.Magnitude(step) || ir.Magnitude(step) > analysis.MaxFixedStride {
		return nil
	}
	var inner []analysis.Poly
	rest := a.Base.Sub(b.Base)
	for _, s := range []*depend.Stream{a, b} {
		for _, f := range s.Base.Factors() {
			if f.IsCounter() && f.In(window) && f != window.Counter() {
				inner = append(inner, s.Stride(f.Block.Owner))
			}
		}
	}
	if len(inner) == 0 || len(inner[0]) != 1 || len(inner[0][0].Factors) == 0 {
		return nil
	}
	// Whole rows are a multiple of the pitch only if that product does not wrap, so both its factors are bounded.
	pitch, within := inner[0][0], g.True()
	for _, f := range rest.Factors() {
		if f.IsCounter() {
			var stride analysis.Poly
			stride, rest = rest.Divide(f)
			inner = append(inner, stride)
		}
	}
	isModest := func(v *ir.Value) *ir.Value {
		return g.Op(ir.OpInRange, g.OpImm(ir.OpAdd, v, maxStride), g.Int(2*maxStride+1))
	}
	for _, apart := range append(inner, rest, down) {
		rows, whole := apart.Quotient(pitch)
		if !whole {
			return nil
		}
		within = g.Op(ir.OpAnd, within, isModest(g.Value(rows)))
	}
	g.dimensions(a.Base, g.Root()) // for its bounds on strides and counts
	g.dimensions(b.Base, g.Root())
	row := g.Value(analysis.Poly{pitch})
	fits := g.Op(ir.OpLe, g.OpImm(ir.OpMul, g.Trips(window), ir.Magnitude(step)), g.abs(row))
	return g.Op(ir.OpAnd, within, g.Op(ir.OpAnd, isModest(row), fits))
}
