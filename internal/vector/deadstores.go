package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// overwrittenIn returns after how many iterations another store of a flat loop surely
// overwrites one, in an array that the loop does not load. It returns zero if none soon does.
func (w *widener) overwrittenIn(l *layout, v *ir.Value) int64 {
	r := l.routes[v]
	isWhole := func(u *ir.Value) bool { return u.Writes() && u.Args[2].Is(1) && u.AccessKind() == v.AccessKind() }
	isOther := func(u *ir.Value) bool { return u.IsAccess() && u.Args[0] == v.Args[0] && !slices.Contains(r.peers, u) }
	// Holding iterations back for the tail would change how a float sum is grouped.
	if r.kind != contiguous || l.width == 1 || l.regroups || l.loop.Body.Has(ir.OpLoop) || analysis.Stops(l.loop) ||
		slices.ContainsFunc(r.peers, func(u *ir.Value) bool { return !isWhole(u) }) || l.loop.Body.Any(isOther) {
		return 0
	}
	for _, u := range r.peers {
		ahead := r.start - l.routes[u].start
		if iterations := ahead / r.stride; ahead%r.stride == 0 && 0 < iterations && iterations <= analysis.MaxLag {
			return iterations
		}
	}
	return 0
}
