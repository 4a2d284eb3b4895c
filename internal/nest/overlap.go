package nest

import (
	"slices"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// arrayOf returns the input that a pointer is, or was loaded from.
func arrayOf(ptr *ir.Value) *ir.Value {
	for ptr.Op != ir.OpInput {
		ptr = ptr.Args[0]
	}
	return ptr
}

func (g *guard) name(ptr *ir.Value) string { return g.site.Inputs[arrayOf(ptr).Imm].Name }

// checkPair guards a stored stream against another.
func (g *guard) checkPair(a, b *stream) {
	g.note("overlap of %s and %s", g.name(a.ptr), g.name(b.ptr))
	if b.ptr.Op == ir.OpLoad {
		g.requireNonNegative(g.shortestRow(b.ptr, a))
		return
	}
	shift, window := a.base.Sub(b.base), a.window
	together := window != nil && window == b.window && !b.lagging && !slices.Contains(g.lookedUp, b.ptr.Imm) &&
		shift.All(func(f *ir.Value) bool { return f.Block.Depth == 0 })
	var dims []dimension
	if together {
		dims, together = g.inWindow(a.base, window)
	}
	if !together {
		if a.ptr == b.ptr && (!isAffine(a.base) || !isAffine(b.base)) {
			diag.Refuse(a.accesses[len(a.accesses)-1].Pos, "an iteration may use an element that another stores here; write to a separate slice")
		}
		safe := g.disjoint(a, b)
		if g.keepOrderInRows(a, b) {
			safe = g.Op(ir.OpOr, safe, g.withinStride(a, b))
		} else if a.ptr == b.ptr && !g.whole && len(g.rootStride(a).Sub(g.rootStride(b))) > 0 {
			// A row and a column may meet only at their ends, on the diagonal.
			g.shorten(g.Root(), g.Op(ir.OpSelect, safe, g.count, g.OpImm(ir.OpSub, g.count, 1)))
			safe = g.disjoint(a, b)
		}
		g.require(safe)
		return
	}

	// The streams keep a fixed distance, so only the iterations of one window can meet.
	distance := g.Op(ir.OpAdd, g.distance(a, b), g.value(shift))
	loadsFirst := !b.stored && !g.reordered && g.order[[2]int64{a.ptr.Imm, b.ptr.Imm}] <= g.depthOfLanes(a)
	stride, flat := g.flatStride(dims, window)
	if flat && loadsFirst && window == g.Root() {
		g.checkTrailing(a, b, distance, stride)
		return
	}
	below, above := g.reach(dims)
	spread := g.Op(ir.OpSub, above, below)
	safe := g.apart(g.OpImm(ir.OpAdd, distance, a.lo-b.lo), g.OpImm(ir.OpAdd, spread, a.hi-a.lo), g.OpImm(ir.OpAdd, spread, b.hi-b.lo))
	if loadsFirst && !a.lagging && a.lo <= b.lo && b.hi <= a.hi {
		safe = g.Op(ir.OpOr, safe, g.OpImm(ir.OpEq, distance, 0))
	}
	if window != g.Root() {
		// This check covers one run of the window. The next may load what this one stored.
		g.overwritten = append(g.overwritten, b.accesses...)
	}
	if slices.ContainsFunc(dims, func(d dimension) bool { return d.loop.Limit().Block.Depth > 0 }) {
		safe = g.Op(ir.OpOr, safe, g.disjoint(a, b))
	}
	g.require(safe)
}

// keepOrderInRows reports whether the jammed outermost loop moves two streams of one
// array alike, and each of its rows makes their accesses in the order of the source.
func (g *guard) keepOrderInRows(a, b *stream) bool {
	root := g.Root()
	inRow := func(s *stream, directly bool) bool {
		return !slices.ContainsFunc(s.accesses, func(v *ir.Value) bool { return !v.In(root) || (v.Block == root.Body) != directly })
	}
	return a.ptr == b.ptr && g.roles[root] == ir.Jammed && len(root.Body.Params) == 1 && !g.reordered && len(g.rootStride(a).Sub(g.rootStride(b))) == 0 &&
		(inRow(a, true) && inRow(b, false) || inRow(a, false) && inRow(b, true))
}

// depthOfLanes returns the depth of the vectorised loop that holds a stream, or else of its window.
func (g *guard) depthOfLanes(s *stream) int {
	if loop := g.roles.enclosing(s.accesses[0], ir.Vectorised); loop != nil {
		return loop.Body.Depth
	}
	return s.window.Body.Depth
}

// checkTrailing lets a store trail a load by any distance, which includes use
// in place. A store that leads ends the run before the load would reach it.
func (g *guard) checkTrailing(a, b *stream, distance *ir.Value, stride int64) {
	lead, gap := a.hi-b.lo, a.lo-b.hi
	if stride < 0 {
		distance, stride, lead, gap = g.Op(ir.OpNeg, distance), -stride, b.hi-a.lo, b.lo-a.hi
	}
	room := g.OpImm(ir.OpAdd, distance, gap+stride)
	if stride&(stride-1) == 0 {
		room = g.Convert(ir.I64, g.OpImm(ir.OpDiv, g.Convert(ir.U64, g.OpImm(ir.OpMax, room, 0)), stride))
	} else {
		room = g.OpImm(ir.OpDiv, room, stride)
	}
	g.shorten(g.Root(), g.Op(ir.OpSelect, g.Op(ir.OpLt, g.Int(stride-lead), distance), room, g.count))
}

func (g *guard) distance(a, b *stream) *ir.Value {
	return g.Make(ir.Value{Op: ir.OpDistance, Type: ir.Scalar(ir.I64), Args: []*ir.Value{g.Of(a.ptr), g.Of(b.ptr)}})
}

// apart reports whether sizeA bytes at distance miss sizeB bytes at zero.
func (g *guard) apart(distance, sizeA, sizeB *ir.Value) *ir.Value {
	end := g.OpImm(ir.OpSub, g.Op(ir.OpAdd, distance, sizeA), 1)
	return g.Op(ir.OpNot, g.Op(ir.OpInRange, end, g.OpImm(ir.OpSub, g.Op(ir.OpAdd, sizeA, sizeB), 1)))
}

// disjoint reports whether two streams share no byte in the whole nest.
func (g *guard) disjoint(a, b *stream) *ir.Value {
	aLow, aHigh := g.span(a)
	bLow, bHigh := g.span(b)
	return g.apart(g.Op(ir.OpAdd, g.distance(a, b), g.Op(ir.OpSub, aLow, bLow)), g.Op(ir.OpSub, aHigh, aLow), g.Op(ir.OpSub, bHigh, bLow))
}

// span returns the offsets between which a stream stays.
func (g *guard) span(s *stream) (low, high *ir.Value) {
	if !isAffine(s.base) || slices.ContainsFunc(s.accesses, func(v *ir.Value) bool { return v.Op == ir.OpLoad && !v.Args[2].Is(1) }) {
		return g.Int(0), g.Of(g.extent(s.ptr))
	}
	dims, start := g.dimensions(s.base, anyLoop)
	below, above := g.reach(dims)
	first := g.value(start)
	return g.OpImm(ir.OpAdd, g.Op(ir.OpAdd, first, below), s.lo), g.OpImm(ir.OpAdd, g.Op(ir.OpAdd, first, above), s.hi)
}

// withinStride reports whether two streams of one array, which the outermost loop
// moves alike, together stay within its stride. They then meet only within an iteration.
func (g *guard) withinStride(a, b *stream) *ir.Value {
	aLow, aHigh := g.firstSpan(a)
	bLow, bHigh := g.firstSpan(b)
	width, stride := g.Op(ir.OpSub, g.Op(ir.OpMax, aHigh, bHigh), g.Op(ir.OpMin, aLow, bLow)), g.value(g.rootStride(a))
	return g.Op(ir.OpLe, width, g.Op(ir.OpMax, stride, g.Op(ir.OpNeg, stride)))
}

// firstSpan returns the offsets between which a stream stays in the first iteration.
func (g *guard) firstSpan(s *stream) (low, high *ir.Value) {
	count := g.count
	defer func() { g.count = count }()
	g.count = g.Int(1)
	return g.span(s)
}
