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
}

// dimensions takes from p the terms of a loop and those inside it, and bounds their strides and counts.
func (g *Guard) dimensions(p analysis.Poly, outermost *ir.Value) (dims []dimension, rest analysis.Poly) {
	for _, f := range slices.Backward(p.Factors()) {
		if !f.IsCounter() || !f.In(outermost) {
			continue
		}
		var stride analysis.Poly
		stride, p = p.Divide(f)
		d := dimension{f.Block.Owner, g.Value(stride)}
		if !isSmall(d.stride) {
			g.RequireBetween(d.stride, -maxStride, maxStride)
			g.Shorten(d.loop, g.Int(MaxCount))
		}
		dims = append(dims, d)
	}
	return dims, p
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
		below = g.Op(ir.OpAdd, below, g.Op(ir.OpMul, steps, g.OpImm(ir.OpMin, d.stride, 0)))
		above = g.Op(ir.OpAdd, above, g.Op(ir.OpMul, steps, g.OpImm(ir.OpMax, d.stride, 0)))
	}
	return below, above
}

// Span returns the offsets between which a stream stays in the whole nest.
func (g *Guard) Span(s *depend.Stream) (low, high *ir.Value) {
	if !analysis.Affine(s.Base) || slices.ContainsFunc(s.Accesses, isChecked) {
		return g.Int(0), g.Of(g.Extent(s.Ptr))
	}
	dims, start := g.dimensions(s.Base, g.Root())
	return g.bounds(s, dims, start)
}

// isChecked reports whether v is a load whose index the guard has not proved.
func isChecked(v *ir.Value) bool { return v.Op == ir.OpLoad && !v.Args[2].Is(1) }

func (g *Guard) bounds(s *depend.Stream, dims []dimension, start analysis.Poly) (low, high *ir.Value) {
	below, above := g.reach(dims)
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
// It is Banerjee's test, with the loops around the window at the same iteration for both.
func (g *Guard) disjoint(e depend.Edge, window *ir.Value) *ir.Value {
	a, b := e.Store, e.Other
	var aLow, aHigh, bLow, bHigh *ir.Value
	// Comparing rows of different arrays would pin their loads, for an overlap that is rare.
	if window != nil && a.Ptr == b.Ptr && isExact(a) && isExact(b) {
		aDims, aRow := g.dimensions(a.Base, window)
		bDims, bRow := g.dimensions(b.Base, window)
		outer, start := g.dimensions(aRow.Sub(bRow), g.Root())
		aLow, aHigh = g.bounds(a, append(aDims, outer...), start)
		bLow, bHigh = g.bounds(b, bDims, nil)
	} else {
		aLow, aHigh = g.Span(a)
		bLow, bHigh = g.Span(b)
	}
	distance := g.Op(ir.OpAdd, g.Distance(a, b), g.Op(ir.OpSub, aLow, bLow))
	return g.apart(distance, g.Op(ir.OpSub, aHigh, aLow), g.Op(ir.OpSub, bHigh, bLow))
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
