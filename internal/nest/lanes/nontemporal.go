package lanes

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/ir"
)

// uncachedFrom is the size in bytes of an output that, with its inputs, outgrows a last-level cache.
const uncachedFrom = 16 << 20

// outgrowsCache returns whether a flat loop is well on its way through an output
// that the cache cannot keep, and that it does not read. It is nil for other loops.
// Stores that bypass the cache then save reading each line first.
func (g driver) outgrowsCache(left *ir.Value) *ir.Value {
	root := g.Root()
	stores := root.Body.Each(ir.OpStore)
	if len(stores) != 1 || !stores[0].Args[2].Is(1) || !analysis.IsMap(root) || analysis.Stops(root) {
		return nil
	}
	streams := depend.Streams(g.Func, g.Offsets)
	holdsStore := func(s *depend.Stream) bool { return slices.Contains(s.Accesses, stores[0]) }
	out := streams[slices.IndexFunc(streams, holdsStore)]
	step, _ := out.Stride(root).Const()
	if len(out.Accesses) > 1 || len(out.Stride(root)) != 1 || step != out.Hi-out.Lo {
		return nil
	}
	long := g.Op(ir.OpLt, g.Int(ir.MaxTrips), left)
	large := g.Op(ir.OpAnd, long, g.Op(ir.OpLe, g.Int(uncachedFrom), g.Of(g.Extent(out.Ptr))))
	for _, in := range streams {
		if in != out && in.Ptr.Op == ir.OpInput {
			large = g.Op(ir.OpAnd, large, g.Op(ir.OpNot, g.OpImm(ir.OpEq, g.Distance(out, in), 0)))
		}
	}
	if large.Op == ir.OpConst {
		return nil
	}
	return large
}
