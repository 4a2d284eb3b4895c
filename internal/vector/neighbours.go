package vector

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// A load as wide as a cache line takes twice as long unless it is aligned, and of a stencil's neighbours
// at most one can be. So all chains but the last cut their vectors from those of the lowest neighbour.

// lowestNeighbour returns the load from which another can be cut, or nil.
func (w *widener) lowestNeighbour(l *layout, v *ir.Value) (lowest *ir.Value) {
	r, size := l.routes[v], int64(v.AccessKind().Size())
	isPlain := func(u *ir.Value) bool {
		return u.Op == ir.OpLoad && u.Kind() == v.Kind() && u.Args[2].Is(1) && !w.maySkip(u)
	}
	fillsLines := w.shape.VectorBytes == cacheLine && int64(l.width)*size >= cacheLine
	if r.kind != contiguous || r.stride < 4 || !fillsLines || !isPlain(v) || w.diverges(l, v) {
		return nil
	}
	least := r.start
	for _, u := range r.peers {
		// No load may be made ahead of a Stop.
		start, isSafe := l.routes[u].start, u.ID < v.ID || !analysis.Stops(l.loop)
		if isPlain(u) && isSafe && start < least && r.start-start < cacheLine && (r.start-start)%size == 0 {
			lowest, least = u, start
		}
	}
	return lowest
}

func (w *widener) loadBeside(s *scope, v *ir.Value, i int) *ir.Value {
	r := s.strip.routes[v]
	lowest := w.get(s, r.beside)
	return w.slide(lowest[i], lowest[i+1], int((r.start-s.strip.routes[r.beside].start)/r.stride))
}
