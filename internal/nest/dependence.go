package nest

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// minDistance is the shortest fixed dependence that leaves a vector anything to do.
const minDistance = 8

// stream is the accesses to one array whose offsets differ only by constants.
type stream struct {
	ptr      *ir.Value
	base     analysis.Poly
	lo, hi   int64 // the bytes covered, from base
	accesses []*ir.Value
	stored   bool
	lagging  bool      // base is only a bound: a conditional counter places it
	window   *ir.Value // that holds all the accesses, or nil
}

func (g *guard) findStreams() []*stream {
	type key struct {
		ptr     *ir.Value
		base    string
		lagging bool
	}
	var streams []*stream
	found := map[key]*stream{}
	for v := range g.Body.All() {
		if !isAccess(v) {
			continue
		}
		offset, lagging := g.bounding(v.Args[1])
		disp, base := offset.Split()
		_, actual := g.Polys.Of(v.Args[1]).Split()
		k := key{v.Args[0], actual.Key(), lagging}
		s := found[k]
		if s == nil {
			s = &stream{ptr: k.ptr, base: base, lo: disp, hi: disp, lagging: lagging, window: g.roles.window(v)}
			found[k], streams = s, append(streams, s)
		}
		if max(disp, -disp) > 1<<40 {
			ir.Refuse(v.Pos, "this constant index is too large")
		}
		s.lo, s.hi = min(s.lo, disp), max(s.hi, disp+int64(accessKind(v).Size()))
		s.accesses, s.stored = append(s.accesses, v), s.stored || v.Writes()
		if s.window != g.roles.window(v) {
			s.window = nil
		}
	}
	return streams
}

// checkDependences makes sure that running iterations together changes nothing.
func (g *guard) checkDependences() {
	streams := g.findStreams()
	for i, a := range streams {
		if !a.stored {
			continue
		}
		g.checkOwn(a)
		for j, b := range streams {
			if i != j && (i < j || !b.stored) && (a.ptr != b.ptr || g.mingle(a, b)) {
				g.checkPair(a, b)
			}
		}
	}
}

// mingle reports whether accesses of two streams of one array may change places.
func (g *guard) mingle(a, b *stream) bool {
	return slices.ContainsFunc(a.accesses, func(u *ir.Value) bool {
		return slices.ContainsFunc(b.accesses, func(v *ir.Value) bool {
			return u.Block == v.Block || g.roles.window(u) != nil && g.roles.window(u) == g.roles.window(v)
		})
	})
}

// inWindow splits an offset into how it moves within a window and the rest. It
// reports false if it moves in any way but by fixed strides.
func (g *guard) inWindow(p analysis.Poly, window *ir.Value) ([]dimension, bool) {
	for _, t := range p {
		moving := slices.DeleteFunc(slices.Clone(t.Factors), func(f *ir.Value) bool { return f.Block.Depth == 0 })
		if slices.ContainsFunc(moving, func(f *ir.Value) bool { return f.In(window) && (len(moving) > 1 || !f.IsCounter()) }) {
			return nil, false
		}
	}
	dims, _ := g.dimensions(p, func(loop *ir.Value) bool { return loop == window || loop.In(window) })
	return dims, true
}

// flatStride returns the stride of a stream that moves with a vectorised window alone.
func (g *guard) flatStride(dims []dimension, window *ir.Value) (int64, bool) {
	if len(dims) != 1 || dims[0].loop != window || g.roles[window] != ir.Vectorised {
		return 0, false
	}
	stride, ok := dims[0].stride.Const()
	return stride, ok && max(stride, -stride) <= maxFixedStride
}

// checkOwn makes sure that iterations which run together use different cells of a stored stream.
func (g *guard) checkOwn(s *stream) {
	for _, store := range s.accesses {
		window := g.roles.window(store)
		if !store.Writes() || window == nil {
			continue
		}
		inside := slices.DeleteFunc(slices.Clone(s.accesses), func(v *ir.Value) bool { return !v.In(window) })
		dims, regular := g.inWindow(s.base, window)
		if !regular || s.lagging {
			// Lanes scatter in order, which is enough for one store that nothing reads.
			if len(inside) > 1 || store.Block != window.Body || g.roles[window] != ir.Vectorised || g.reordered {
				ir.Refuse(store.Pos, "two iterations may use the same element here, since the index comes from the data; give each iteration its own element")
			}
			continue
		}
		for b := store.Block; b != window.Block; b = b.Parent {
			if g.roles[b.Owner] != ir.Sequential && !slices.ContainsFunc(dims, func(d dimension) bool { return d.loop == b.Owner }) {
				ir.Refuse(store.Pos, "every iteration stores to this same element; accumulate in a variable and store it after the loop")
			}
		}
		if stride, flat := g.flatStride(dims, window); flat && !window.Body.Has(ir.OpLoop) {
			g.checkDistances(store, inside, stride, window)
		} else {
			g.checkNested(store, s.hi-s.lo, dims)
		}
	}
}

// checkDistances handles the fixed distances between a store and the other accesses of its stream.
func (g *guard) checkDistances(store *ir.Value, others []*ir.Value, stride int64, loop *ir.Value) {
	span := func(v *ir.Value) (lo, hi int64) {
		lo, _ = g.Polys.Of(v.Args[1]).Split()
		if hi = lo + int64(accessKind(v).Size()); stride < 0 {
			return -hi, -lo
		}
		return lo, hi
	}
	pace := max(stride, -stride)
	lo, hi := span(store)
	for _, other := range others {
		// The first later iteration in which other reaches past the start of the store.
		from, to := span(other)
		distance := max((lo-to+pace)/pace, 1)
		switch {
		case from+distance*pace >= hi:
		case other.Writes():
			ir.Refuse(store.Pos, "a later iteration stores to this element again; store each element once")
		case distance < minDistance || g.reordered:
			ir.Refuse(other.Pos, "this reads what was stored %d iteration(s) before; carry the value in a variable, or read from a separate slice", distance)
		default:
			g.shorten(loop, g.Int(distance))
			g.note("at most %d iterations at a time", distance)
		}
		if g.reordered && other != store && (from != lo || to != hi) && max(hi, to)-min(lo, from) > pace {
			ir.Refuse(other.Pos, "this uses an element that another iteration stores")
		}
	}
}

// sortByStride puts the fixed strides first, from the smallest.
func sortByStride(dims []dimension) {
	size := func(d dimension) uint64 {
		if c, ok := d.stride.Const(); ok {
			return uint64(max(c, -c))
		}
		return 1 << 63
	}
	slices.SortStableFunc(dims, func(a, b dimension) int { return cmp.Compare(size(a), size(b)) })
}

// checkNested requires each stride to step over all that the smaller ones cover.
func (g *guard) checkNested(store *ir.Value, width int64, dims []dimension) {
	sortByStride(dims)
	covered := g.Int(width)
	for i, d := range dims {
		pace := g.Op(ir.OpMax, d.stride, g.Op(ir.OpNeg, d.stride))
		apart := g.Op(ir.OpLe, covered, pace)
		if apart.Is(0) || i < len(dims)-1 && d.loop.Limit().Block.Depth > 0 {
			ir.Refuse(store.Pos, "iterations that would run together use the same elements here")
		}
		if !apart.Is(1) {
			g.require(apart)
			g.note("rows of %s apart", g.name(store.Args[0]))
		}
		covered = g.Op(ir.OpAdd, covered, g.Op(ir.OpMul, pace, g.OpImm(ir.OpSub, g.trips(d.loop), 1)))
	}
}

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
		low, high := g.span(a)
		start := g.Convert(ir.I64, g.Of(a.ptr))
		g.requireNonNegative(g.shortestRow(b.ptr, g.Op(ir.OpAdd, start, low), g.Op(ir.OpAdd, start, high)))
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
			ir.Refuse(a.accesses[len(a.accesses)-1].Pos, "an iteration may use an element that another stores here; write to a separate slice")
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
