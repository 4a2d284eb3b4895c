package nest

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// uncachedFrom is the size in bytes of an output that, with its inputs, outgrows a last-level cache.
const uncachedFrom = 16 << 20

// outgrowsCache returns whether a flat loop is well on its way through an output
// that the cache cannot keep, and that it does not read. It is nil for other loops.
// Stores that bypass the cache then save reading each line first.
func (g *guard) outgrowsCache(left *ir.Value) *ir.Value {
	root := g.Root()
	stores := root.Body.Each(ir.OpStore)
	if len(stores) != 1 || !stores[0].Args[2].Is(1) || !isMap(root) || stops(root) {
		return nil
	}
	streams := g.findStreams()
	out := streams[slices.IndexFunc(streams, func(s *stream) bool { return slices.Contains(s.accesses, stores[0]) })]
	if step, _ := g.rootStride(out).Const(); len(out.accesses) > 1 || len(g.rootStride(out)) != 1 || step != out.hi-out.lo {
		return nil
	}
	large := g.Op(ir.OpAnd, g.Op(ir.OpLt, g.Int(ir.MaxTrips), left), g.Op(ir.OpLe, g.Int(uncachedFrom), g.Of(g.extent(out.ptr))))
	for _, in := range streams {
		if in != out && in.ptr.Op == ir.OpInput {
			large = g.Op(ir.OpAnd, large, g.Op(ir.OpNot, g.OpImm(ir.OpEq, g.distance(out, in), 0)))
		}
	}
	if large.Op == ir.OpConst {
		return nil
	}
	return large
}
