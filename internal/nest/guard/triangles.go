package guard

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// isTriangular reports whether a loop's limit moves with the counters around it.
func isTriangular(loop *ir.Value) bool {
	full, _ := analysis.FullLimit(loop)
	return loop.Body.Triangular && full.Block.Depth > 0
}

// slopes returns how the limit of a triangular loop moves with the loops around it, and its value at their start.
func (g *Guard) slopes(loop *ir.Value) ([]dimension, *ir.Value) {
	full, _ := analysis.FullLimit(loop)
	if !analysis.Affine(g.Polys.Of(full)) {
		diag.Refuse(loop.Pos, "the length of this loop is not known in advance")
	}
	dims, start := g.dimensions(g.Polys.Of(full), g.Root())
	return dims, g.Value(start)
}

// longestRun returns the most iterations of a triangular loop, or 1 if that is more.
// It bounds the limit on both sides, and the outermost count, so that extreme cannot overflow.
func (g *Guard) longestRun(loop *ir.Value) *ir.Value {
	if g.longest[loop] == nil {
		if g.Ranges.Of(g.Count).Hi > ir.MaxTrips {
			g.Shorten(g.Root(), g.Int(ir.MaxTrips))
		}
		dims, start := g.slopes(loop)
		g.RequireBetween(start, -ir.MaxTrips, ir.MaxTrips)
		_, above := g.wholeReach(dims)
		most := g.Op(ir.OpAdd, start, above)
		g.Require(g.Op(ir.OpLe, most, g.Int(ir.MaxTrips)))
		g.longest[loop] = g.OpImm(ir.OpMax, g.OpImm(ir.OpMin, most, ir.MaxTrips), 1)
	}
	return g.longest[loop]
}

// wholeReach is reach over the whole nest. It follows the edge of a triangle, and not the rectangle around it.
func (g *Guard) wholeReach(dims []dimension) (below, above *ir.Value) {
	below, _ = g.extreme(dims, ir.OpMin, 1)
	above, _ = g.extreme(dims, ir.OpMax, 1)
	return below, above
}

// extreme returns the least (OpMin) or greatest (OpMax) that an offset moves while the loops from some depth on run,
// and how that moves with the loops around those. This is Fourier-Motzkin elimination: from the innermost
// outward, each counter is put at its first value or its last. A loop that does not run makes no access to bound.
func (g *Guard) extreme(dims []dimension, op ir.Op, depth int) (moved *ir.Value, around []dimension) {
	shallower := func(a, b dimension) int { return cmp.Compare(a.loop.Body.Depth, b.loop.Body.Depth) }
	for moved = g.Int(0); len(dims) > 0; {
		d := slices.MaxFunc(dims, shallower)
		if d.loop.Body.Depth < depth {
			break
		}
		step, trips := g.towards(op, d), g.Trips(d.loop)
		if dims = without(dims, d.loop); isTriangular(d.loop) {
			var slopes []dimension
			slopes, trips = g.slopes(d.loop)
			dims = g.addScaled(dims, slopes, step)
		}
		moved = g.Op(ir.OpAdd, moved, g.Op(ir.OpMul, g.OpImm(ir.OpSub, trips, 1), step))
	}
	return moved, dims
}

// addScaled returns the dimensions of one offset plus a multiple of another.
func (g *Guard) addScaled(dims, others []dimension, by *ir.Value) []dimension {
	for _, d := range others {
		if more := g.Op(ir.OpMul, d.stride, by); !more.Is(0) {
			sum := dimension{loop: d.loop, stride: g.Op(ir.OpAdd, g.along(dims, d.loop).stride, more)}
			dims = append(without(dims, d.loop), sum)
		}
	}
	return dims
}

// along returns the dimension of a loop, whose stride may be zero.
func (g *Guard) along(dims []dimension, loop *ir.Value) dimension {
	if i := slices.IndexFunc(dims, func(d dimension) bool { return d.loop == loop }); i >= 0 {
		return dims[i]
	}
	return dimension{loop: loop, stride: g.Int(0)}
}
