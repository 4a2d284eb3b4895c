package guard

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/ir"
)

// dimension is how an offset moves with one loop.
type dimension struct {
	loop   *ir.Value
	stride *ir.Value
	sign   int // of the stride wherever the guard passes, or zero if it may have either
}

// dimensions takes from p the terms of a loop and those inside it, and bounds their strides and counts.
func (g *Guard) dimensions(p analysis.Poly, outermost *ir.Value) (dims []dimension, rest analysis.Poly) {
	for _, f := range slices.Backward(p.Factors()) {
		if !f.IsCounter() || !f.In(outermost) {
			continue
		}
		var stride analysis.Poly
		stride, p = p.Divide(f)
		d := dimension{f.Block.Owner, g.Value(stride), g.signOf(stride)}
		if !isSmall(d.stride) {
			g.RequireBetween(d.stride, -maxStride, maxStride)
			g.Shorten(d.loop, g.Int(MaxCount))
		}
		dims = append(dims, d)
	}
	return dims, p
}

// RequireRuns requires that a rectangular loop runs between 1 and most times. A variable that
// gives its length is often a stride too, whose sign is then known.
func (g *Guard) RequireRuns(loop *ir.Value, most int64) {
	g.RequireBetween(g.Of(loop.Limit()), 1, most)
	c, rest := g.Polys.Of(loop.Limit()).Split()
	if len(rest) == 1 && rest[0].Coef == 1 && len(rest[0].Factors) == 1 && -analysis.MaxLag <= c && c <= 0 {
		g.lengths[rest[0].Factors[0]] = true
	}
}

// signOf knows the sign of a small multiple of a loop's length.
func (g *Guard) signOf(stride analysis.Poly) int {
	if len(stride) != 1 || len(stride[0].Factors) != 1 || !g.lengths[stride[0].Factors[0]] ||
		ir.Magnitude(stride[0].Coef) > analysis.MaxFixedStride {
		return 0
	}
	return cmp.Compare(stride[0].Coef, 0)
}

// towards returns a stride if it goes down (OpMin) or up (OpMax), and otherwise zero.
func (g *Guard) towards(op ir.Op, d dimension) *ir.Value {
	switch {
	case d.sign == 0:
		return g.OpImm(op, d.stride, 0)
	case d.sign > 0 == (op == ir.OpMax):
		return d.stride
	}
	return g.Int(0)
}

func isSmall(stride *ir.Value) bool {
	return stride.Op == ir.OpConst && -analysis.MaxFixedStride <= stride.Imm && stride.Imm <= analysis.MaxFixedStride
}

// without returns the dimensions of the other loops.
func without(dims []dimension, loop *ir.Value) []dimension {
	return slices.DeleteFunc(slices.Clone(dims), func(d dimension) bool { return d.loop == loop })
}

func movesWith(dims []dimension, loop *ir.Value) bool { return len(without(dims, loop)) < len(dims) }

// byStride returns dimensions with the constant strides first, from the smallest.
func byStride(dims []dimension) []dimension {
	size := func(d dimension) uint64 {
		if c, ok := d.stride.Const(); ok {
			return uint64(ir.Magnitude(c))
		}
		return 1 << 63
	}
	smaller := func(a, b dimension) int { return cmp.Compare(size(a), size(b)) }
	return slices.SortedStableFunc(slices.Values(dims), smaller)
}

func (g *Guard) abs(stride *ir.Value) *ir.Value {
	return g.Op(ir.OpMax, stride, g.Op(ir.OpNeg, stride))
}

// reach returns how far below and above its start an offset goes.
func (g *Guard) reach(dims []dimension) (below, above *ir.Value) {
	below, above = g.Int(0), g.Int(0)
	for _, d := range dims {
		steps := g.OpImm(ir.OpSub, g.Trips(d.loop), 1)
		below = g.Op(ir.OpAdd, below, g.Op(ir.OpMul, steps, g.towards(ir.OpMin, d)))
		above = g.Op(ir.OpAdd, above, g.Op(ir.OpMul, steps, g.towards(ir.OpMax, d)))
	}
	return below, above
}

// Span returns the offsets between which a stream stays in the whole nest.
func (g *Guard) Span(s *depend.Stream) (low, high *ir.Value) {
	if !analysis.Affine(s.Base) || slices.ContainsFunc(s.Accesses, isChecked) {
		return g.Int(0), g.Of(g.Extent(s.Ptr))
	}
	dims, start := g.dimensions(s.Base, g.Root())
	below, above := g.wholeReach(dims)
	return g.ends(s, start, below, above)
}

// isChecked reports whether v is a load whose index the guard has not proved.
func isChecked(v *ir.Value) bool { return v.Op == ir.OpLoad && !v.Args[2].Is(1) }

func (g *Guard) bounds(s *depend.Stream, dims []dimension, start analysis.Poly) (low, high *ir.Value) {
	below, above := g.reach(dims)
	return g.ends(s, start, below, above)
}

func (g *Guard) ends(s *depend.Stream, start analysis.Poly, below, above *ir.Value) (low, high *ir.Value) {
	first := g.Value(start)
	return g.OpImm(ir.OpAdd, g.Op(ir.OpAdd, first, below), s.Lo), g.OpImm(ir.OpAdd, g.Op(ir.OpAdd, first, above), s.Hi)
}

// Distance returns the bytes from the array of b to that of a.
func (g *Guard) Distance(a, b *depend.Stream) *ir.Value {
	return g.Make(ir.Value{Op: ir.OpDistance, Type: ir.Scalar(ir.I64), Args: []*ir.Value{g.Of(a.Ptr), g.Of(b.Ptr)}})
}

// apart reports whether sizeA bytes at distance miss sizeB bytes at zero.
func (g *Guard) apart(distance, sizeA, sizeB *ir.Value) *ir.Value {
	end := g.OpImm(ir.OpSub, g.Op(ir.OpAdd, distance, sizeA), 1)
	return g.Op(ir.OpNot, g.Op(ir.OpInRange, end, g.OpImm(ir.OpSub, g.Op(ir.OpAdd, sizeA, sizeB), 1)))
}

// disjoint reports whether two streams share no byte in one run of a window, or in the whole nest if that is nil.
func (g *Guard) disjoint(e depend.Edge, window *ir.Value) *ir.Value {
	a, b := e.Store, e.Other
	// Comparing rows of different arrays would pin their loads, for an overlap that is rare.
	if window != nil && a.Ptr == b.Ptr && isExact(a) && isExact(b) {
		return g.Op(ir.OpOr, g.clears(g.gap(a, b, window)), g.clears(g.gap(b, a, window)))
	}
	aLow, aHigh := g.Span(a)
	bLow, bHigh := g.Span(b)
	distance := g.Op(ir.OpAdd, g.Distance(a, b), g.Op(ir.OpSub, aLow, bLow))
	return g.apart(distance, g.Op(ir.OpSub, aHigh, aLow), g.Op(ir.OpSub, bHigh, bLow))
}

// gap is the bytes by which one stream lies above another of its array, as the outermost loop moves them.
type gap struct{ first, rate *ir.Value }

// gap returns the least that a lies above b in one run of a window, or in one iteration if that is nil.
// It is Banerjee's test, with the loops around the window at the same iteration for both.
func (g *Guard) gap(a, b *depend.Stream, window *ir.Value) gap {
	aRow, bRow, least := a.Base, b.Base, g.Int(a.Lo-b.Hi)
	var aAround, bAround []dimension
	if window != nil {
		var aDims, bDims []dimension
		aDims, aRow = g.dimensions(a.Base, window)
		bDims, bRow = g.dimensions(b.Base, window)
		var low, high *ir.Value
		low, aAround = g.extreme(aDims, ir.OpMin, max(window.Body.Depth, 2))
		high, bAround = g.extreme(bDims, ir.OpMax, max(window.Body.Depth, 2))
		least = g.Op(ir.OpAdd, least, g.Op(ir.OpSub, low, high))
	}
	dims, start := g.dimensions(aRow.Sub(bRow), g.Root())
	least = g.Op(ir.OpAdd, least, g.Value(start))
	if root := g.Root(); window == root {
		falls, rises := g.towards(ir.OpMin, g.along(aAround, root)), g.towards(ir.OpMax, g.along(bAround, root))
		return gap{least, g.Op(ir.OpSub, falls, rises)}
	}
	below, dims := g.extreme(g.addScaled(g.addScaled(dims, aAround, g.Int(1)), bAround, g.Int(-1)), ir.OpMin, 2)
	return gap{g.Op(ir.OpAdd, least, below), g.towards(ir.OpMin, g.along(dims, g.Root()))}
}

// clears reports whether a gap stays open to the end of the run.
func (g *Guard) clears(between gap) *ir.Value {
	last := g.Op(ir.OpAdd, between.first, g.Op(ir.OpMul, g.OpImm(ir.OpSub, g.Count, 1), between.rate))
	return g.Op(ir.OpLe, g.Int(0), last)
}

// endBeforeMeeting ends the run of the outermost loop before two streams of one array meet. This splits its
// range at the index where a dependence turns. It only chooses the count, and proves nothing.
func (g *Guard) endBeforeMeeting(e depend.Edge, window *ir.Value) {
	above, below := g.gap(e.Store, e.Other, window), g.gap(e.Other, e.Store, window)
	if g.Root().Body.Independent || above.rate.Is(0) && below.rate.Is(0) {
		return
	}
	meet := g.Op(ir.OpNot, g.Op(ir.OpOr, g.clears(above), g.clears(below)))
	g.Shorten(g.Root(), g.IfValue(meet, g.Count, func() *ir.Value {
		// If they meet from the start, another test may still pass.
		most := g.Count
		for _, between := range []gap{above, below} {
			open := g.Op(ir.OpDiv, between.first, g.OpImm(ir.OpMax, g.Op(ir.OpNeg, between.rate), 1))
			most = g.Op(ir.OpSelect, g.OpImm(ir.OpLt, between.first, 0), most, g.OpImm(ir.OpAdd, open, 1))
		}
		return most
	}))
}

// isExact reports whether the guard can tell where a stream is in each iteration.
func isExact(s *depend.Stream) bool { return analysis.Affine(s.Base) && !s.Lagging }

// nested reports whether each stride, from the first of a loop that must differ, steps over all that the
// smaller ones cover. The iterations of such loops then share none of the bytes of a stream.
func (g *Guard) nested(s *depend.Stream, dims []dimension, differs func(loop *ir.Value) bool) *ir.Value {
	ok, covered, needed := g.True(), g.Int(s.Hi-s.Lo), false
	for i, d := range byStride(dims) {
		step := g.abs(d.stride)
		needed = needed || differs(d.loop)
		if needed {
			ok = g.Op(ir.OpAnd, ok, g.Op(ir.OpLe, covered, step))
		}
		if i < len(dims)-1 && !analysis.Bounded(d.loop.Counter()) {
			return g.False()
		}
		covered = g.Op(ir.OpAdd, covered, g.Op(ir.OpMul, step, g.OpImm(ir.OpSub, g.Trips(d.loop), 1)))
	}
	return ok
}

// Fills reports whether a stream stores every byte of its span.
func (g *Guard) Fills(s *depend.Stream) *ir.Value {
	stored := map[int64]bool{}
	for _, v := range s.Stores() {
		always := v.Args[2].Is(1)
		for b := v.Block; b.Depth > 1; b = b.Parent {
			always = always && analysis.Rectangular(b.Owner)
		}
		disp, _ := g.Polys.Of(v.Args[1]).Split()
		for i := 0; always && i < v.AccessKind().Size(); i++ {
			stored[disp+int64(i)] = true
		}
	}
	if int64(len(stored)) != s.Hi-s.Lo || slices.ContainsFunc(s.Accesses, isChecked) {
		return g.False()
	}
	dims, _ := g.dimensions(s.Base, g.Root())
	full, covered := g.True(), g.Int(s.Hi-s.Lo)
	for _, d := range byStride(dims) {
		full = g.Op(ir.OpAnd, full, g.Op(ir.OpEq, covered, g.abs(d.stride)))
		covered = g.Op(ir.OpMul, covered, g.Trips(d.loop))
	}
	return full
}
