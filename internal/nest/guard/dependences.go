package guard

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// RequireLegal makes sure that the schedule changes nothing: each of some edges either joins accesses
// that never meet, or is one whose order it keeps. It refuses a nest for which that can never hold.
// Lanes, threads and the GPU differ only in the roles that they give to the loops.
func (g *Guard) RequireLegal(edges []depend.Edge) {
	for _, swap := range depend.Swaps(g.Func, g.Offsets) {
		g.requireDistinct(swap)
	}
	for _, e := range edges {
		if e.Store != e.Other {
			g.requirePair(e)
			continue
		}
		var windows []*ir.Value
		for _, store := range e.Store.Stores() {
			switch window := g.Roles.Window(store, nil); {
			case window == nil || slices.Contains(windows, window):
			case g.Roles[window] == ir.Skewed:
				g.requireWavefront(store.Args[0], window)
			default:
				windows = append(windows, window)
				g.requireOwn(e.Store.In(window), window)
			}
		}
	}
}

// requireDistinct makes sure that two streams of one array meet in no iteration.
func (g *Guard) requireDistinct(swap depend.Swap) {
	a, b := swap.Store, swap.Other
	g.describe("overlap of %s and %[1]s", g.Name(a.Ptr))
	switch {
	case !a.Lagging && !b.Lagging && analysis.Affine(a.Base.Sub(b.Base)):
		g.endBeforeMeeting(swap.Edge, nil)
		g.requireWithinArray(g.Op(ir.OpOr, g.clears(g.gap(a, b, nil)), g.clears(g.gap(b, a, nil))))
	case analysis.Affine(a.Base) && analysis.Affine(b.Base):
		g.requireWithinArray(g.disjoint(swap.Edge, nil))
	default:
		diag.Refuse(swap.Pos, mayMeet)
	}
}

const mayMeet = "an iteration may use an element that another stores here"

const sameElement = "every iteration stores to this same element; accumulate in a variable and store it after the loop"

// requireOwn makes sure that iterations which run together use different cells of a stored stream.
func (g *Guard) requireOwn(s *depend.Stream, window *ir.Value) {
	store, lockstep := s.Stores()[0], g.Roles.Lockstep(window)
	// On a thread nothing bounds a loop of unknown length.
	if !s.Regular(window) || s.Lagging || g.Roles[window] == ir.Parallel && !analysis.Affine(s.Base) {
		// Lanes scatter in order, which is enough for one store that nothing reads. A filter stores to no cell twice.
		_, outputs := analysis.Filter(store, g.Polys, analysis.Classify(window))
		alone := len(s.Accesses) <= max(len(outputs), 1)
		if !alone || store.Block != window.Body || g.Roles[window] != ir.Vectorised || !lockstep {
			diag.Refuse(store.Pos, "two iterations may use the same element here, since its index is "+
				"not a fixed multiple of each loop's")
		} else if !analysis.Varying(window)[store] {
			diag.Refuse(store.Pos, sameElement)
		}
		return
	}
	dims, _ := g.dimensions(s.Base, window)
	together := g.Roles.Together
	for _, store := range s.Stores() {
		for b := store.Block; b != window.Block; b = b.Parent {
			// A tile updates a cell that its rows share row by row.
			inTurn := g.Roles[b.Owner] == ir.Jammed && b == store.Block.Parent &&
				analysis.SharedUpdate(store, g.Polys) != nil
			switch {
			case !together(b.Owner) || movesWith(dims, b.Owner) || inTurn:
			case b == store.Block:
				diag.Refuse(store.Pos, sameElement)
			default:
				diag.Refuse(store.Pos, "every iteration of the loop around this one stores to these same elements")
			}
		}
	}
	if stride, flat := g.flatStride(dims, window); flat && lockstep && !window.Body.Has(ir.OpLoop) {
		g.requireDistances(s, stride, window)
		return
	}
	// Lanes gain little where an inner loop comes back to its cells, and the rows beside them usually overlap.
	differs := func(loop *ir.Value) bool { return together(loop) || g.Roles[window] != ir.Parallel }
	if own := g.nested(s, dims, differs); own.Is(0) {
		diag.Refuse(store.Pos, "an iteration uses an element that another stores here")
	} else if !own.Is(1) {
		g.requireWithinArray(own)
		g.describe("rows of %s apart", g.Name(s.Ptr))
	}
}

// flatStride returns the constant stride of a stream that moves with a window alone, in lanes or in scalar code.
func (g *Guard) flatStride(dims []dimension, window *ir.Value) (stride int64, flat bool) {
	if len(dims) != 1 || dims[0].loop != window || g.Roles[window] != ir.Vectorised && len(g.Roles) > 0 {
		return 0, false
	}
	return dims[0].stride.Imm, isSmall(dims[0].stride)
}

// requireDistances keeps a run of lanes shorter than any flow dependence within a stream.
func (g *Guard) requireDistances(s *depend.Stream, stride int64, loop *ir.Value) {
	for _, store := range s.Stores() {
		for _, other := range s.Accesses {
			switch distance, meets := s.Distance(store, other, stride); {
			case !meets:
			case other.Writes() && overwritesInOrder(store, other, stride):
			case distance > analysis.MaxLag:
				g.keepApart(loop, g.Int(distance))
				g.describe("at most %d iterations at a time", distance)
			case other.Writes():
				diag.Refuse(store.Pos, "this element is stored to again %d iteration(s) later", distance)
			default:
				diag.Refuse(other.Pos, "this reads what was stored %d iteration(s) before", distance)
			}
		}
	}
}

// overwritesInOrder reports whether lanes make two stores whole and in the order of their iterations.
func overwritesInOrder(first, later *ir.Value, stride int64) bool {
	isWhole := func(v *ir.Value) bool { return v.Args[2].Is(1) && int64(v.AccessKind().Size()) == ir.Magnitude(stride) }
	return isWhole(first) && isWhole(later) && first.ID < later.ID
}

// requirePair guards a stored stream against another.
func (g *Guard) requirePair(e depend.Edge) {
	a, b := e.Store, e.Other
	if !g.Roles.Reorders(e, nil) {
		return
	}
	g.describe("overlap of %s and %s", g.Name(a.Ptr), g.Name(b.Ptr))
	if b.Ptr.Op == ir.OpLoad {
		g.requireNonNegative(g.shortestRow(b.Ptr, a))
		return
	}
	window := g.Roles.Shared(e, nil)
	if a.Ptr == b.Ptr && g.Roles[window] == ir.Skewed {
		return // requireWavefront has seen to the whole array
	}
	if root := g.Root(); len(g.Roles) == 0 && a.Ptr != b.Ptr && !depend.Moved(root) {
		// Scalar code moves no load further than lanes would, so what they may do in place it may too.
		window = depend.Schedule{root: ir.Vectorised}.Shared(e, nil)
	}
	if distance := e.Rows(window); distance != 0 && window.Body.Has(ir.OpLoop) {
		diag.Refuse(b.Accesses[0].Pos, "this uses what the iteration %d away stores", ir.Magnitude(distance))
	}
	if a.Ptr == b.Ptr && !inStep(e, window) {
		if !analysis.Affine(a.Base) || !analysis.Affine(b.Base) {
			diag.Refuse(a.Stores()[0].Pos, mayMeet)
		}
		if window == g.Root() && isExact(a) && isExact(b) && len(a.Stride(window).Sub(b.Stride(window))) > 0 {
			g.endBeforeMeeting(e, window)
		}
	}
	if harmless := g.harmless(e, window); a.Ptr == b.Ptr {
		g.requireWithinArray(harmless)
	} else {
		g.Require(harmless)
	}
}

// inStep reports whether two streams keep a fixed distance, and move regularly in a window that holds both.
func inStep(e depend.Edge, window *ir.Value) bool {
	fixed := e.Store.Base.Sub(e.Other.Base).All(func(f *ir.Value) bool { return f.Block.Depth == 0 })
	return window != nil && fixed && !e.Other.Lagging && !e.Unchanged && e.Store.Regular(window)
}

// harmless returns a condition under which reordering a window leaves an edge intact. The window may be nil.
func (g *Guard) harmless(e depend.Edge, window *ir.Value) *ir.Value {
	if !inStep(e, window) {
		return g.Op(ir.OpOr, g.disjoint(e, window), g.withinIteration(e, window))
	}
	// Only the iterations of one run of the window can meet.
	a, b := e.Store, e.Other
	dims, _ := g.dimensions(a.Base, window)
	distance := g.Op(ir.OpAdd, g.Distance(a, b), g.Value(a.Base.Sub(b.Base)))
	loadsFirst := loadsFirst(e, dims, window)
	if stride, flat := g.flatStride(dims, window); flat && loadsFirst && window == g.Root() {
		g.endBeforeFlow(e, distance, stride)
		return g.True()
	}
	below, above := g.reach(dims)
	spread := g.Op(ir.OpSub, above, below)
	sizeA, sizeB := g.OpImm(ir.OpAdd, spread, a.Hi-a.Lo), g.OpImm(ir.OpAdd, spread, b.Hi-b.Lo)
	safe := g.apart(g.OpImm(ir.OpAdd, distance, a.Lo-b.Lo), sizeA, sizeB)
	if loadsFirst && !a.Lagging && a.Lo <= b.Lo && b.Hi <= a.Hi {
		// In place, each cell is loaded before its one store.
		once := g.nested(a, dims, func(*ir.Value) bool { return true })
		safe = g.Op(ir.OpOr, safe, g.Op(ir.OpAnd, g.OpImm(ir.OpEq, distance, 0), once))
	}
	for _, load := range b.Accesses {
		g.Pinned[load] = g.Pinned[load] || window != g.Root()
	}
	if slices.ContainsFunc(dims, func(d dimension) bool { return d.loop.Limit().Block.Depth > 0 }) {
		safe = g.Op(ir.OpOr, safe, g.disjoint(e, nil))
	}
	return g.Op(ir.OpOr, safe, g.withinIteration(e, window))
}

// loadsFirst reports whether, in a window, an edge's loads precede the stores to the same offsets.
// Every loop that could bring a store first must move the streams on.
func loadsFirst(e depend.Edge, dims []dimension, window *ir.Value) bool {
	return !depend.Moved(window) && !slices.ContainsFunc(e.Store.Stores(), func(store *ir.Value) bool {
		for b := store.Block; b != window.Block; b = b.Parent {
			if b.Depth <= e.Flow && !movesWith(dims, b.Owner) {
				return true
			}
		}
		return store.Block.Depth < e.Flow
	})
}

// endBeforeFlow lets a store trail a load by any distance, which includes use
// in place. A store that leads ends the run before the load would reach it.
func (g *Guard) endBeforeFlow(e depend.Edge, distance *ir.Value, stride int64) {
	a, b := e.Store, e.Other
	lead, gap := a.Hi-b.Lo, a.Lo-b.Hi
	if stride < 0 {
		distance, stride, lead, gap = g.Op(ir.OpNeg, distance), -stride, b.Hi-a.Lo, b.Lo-a.Hi
	}
	room := func() *ir.Value {
		bytes := g.Convert(ir.U64, g.OpImm(ir.OpMax, g.OpImm(ir.OpAdd, distance, gap+stride), 0))
		return g.Convert(ir.I64, g.OpImm(ir.OpDiv, bytes, stride))
	}
	trails := stride - lead // the greatest distance at which it does
	if a.Ptr == b.Ptr {
		g.keepApart(g.Root(), g.Op(ir.OpSelect, g.Op(ir.OpLt, g.Int(trails), distance), room(), g.Int(MaxWholeCount)))
		return
	}
	// One comparison tells that it leads, and by less than the run.
	beyond := g.OpImm(ir.OpSub, g.OpImm(ir.OpMul, g.Count, stride), gap+stride)
	isNear := g.Op(ir.OpInRange, g.OpImm(ir.OpSub, distance, trails+1), g.OpImm(ir.OpSub, beyond, trails+1))
	g.Shorten(g.Root(), g.IfValue(isNear, g.Count, room))
	g.Stutters = true
}

// keepApart lets at most some iterations of a loop run together, for a dependence within one array.
// The accesses to one array stay in order from one strip to the next, so a routine can see to that by itself.
func (g *Guard) keepApart(loop, iterations *ir.Value) {
	isFiltered := func(s *depend.Stream) bool { return s.Lagging }
	holdsStores := slices.ContainsFunc(depend.Streams(g.Func, g.Offsets), isFiltered) // in a buffer
	if loop != g.Root() || loop.Body.Has(ir.OpLoop) || holdsStores || g.Options.Reproducible {
		g.Shorten(loop, iterations)
		return
	}
	g.Apart = g.Op(ir.OpMin, cmp.Or(g.Apart, iterations), iterations)
}
