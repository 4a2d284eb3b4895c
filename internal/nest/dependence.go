package nest

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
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
			diag.Refuse(v.Pos, "this constant index is too large")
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

const sameElement = "every iteration stores to this same element; accumulate in a variable and store it after the loop"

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
				diag.Refuse(store.Pos, "two iterations may use the same element here, since the index comes from the data; give each iteration its own element")
			} else if !analysis.Varying(window)[store] {
				diag.Refuse(store.Pos, sameElement)
			}
			continue
		}
		for b := store.Block; b != window.Block; b = b.Parent {
			if g.roles[b.Owner] != ir.Sequential && !slices.ContainsFunc(dims, func(d dimension) bool { return d.loop == b.Owner }) {
				diag.Refuse(store.Pos, sameElement)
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
			diag.Refuse(store.Pos, "a later iteration stores to this element again; store each element once")
		case distance < minDistance || g.reordered:
			diag.Refuse(other.Pos, "this reads what was stored %d iteration(s) before; carry the value in a variable, or read from a separate slice", distance)
		default:
			g.shorten(loop, g.Int(distance))
			g.note("at most %d iterations at a time", distance)
		}
		if g.reordered && other != store && (from != lo || to != hi) && max(hi, to)-min(lo, from) > pace {
			diag.Refuse(other.Pos, "this uses an element that another iteration stores")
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
			diag.Refuse(store.Pos, "iterations that would run together use the same elements here")
		}
		if !apart.Is(1) {
			g.require(apart)
			g.note("rows of %s apart", g.name(store.Args[0]))
		}
		covered = g.Op(ir.OpAdd, covered, g.Op(ir.OpMul, pace, g.OpImm(ir.OpSub, g.trips(d.loop), 1)))
	}
}
