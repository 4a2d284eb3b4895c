package analysis

import "github.com/kerngen/kerngen/internal/ir"

// MaskSizes finds and remembers the lane width at which Bools are cheapest.
type MaskSizes map[*ir.Value]int

// Of returns the size of the values that v compares, or 0 if any will do.
func (ms MaskSizes) Of(v *ir.Value) int {
	size, known := ms[v]
	switch {
	case known:
	case v.Op.Compares():
		size = v.Args[0].Kind().Size()
	case v.Op.Lanewise() || v.Op == ir.OpReverse || v.Op == ir.OpSlide:
		// What varies fastest decides; the rest is converted outside the loop.
		depth := -1
		for _, arg := range v.Args {
			if own := ms.Of(arg); own > 0 && (arg.Block.Depth > depth || arg.Block.Depth == depth && own < size) {
				size, depth = own, arg.Block.Depth
			}
		}
	case v.Op == ir.OpParam && v.Block.Closed():
		ms[v] = 0
		size = ms.Of(v.Next())
	case v.Op == ir.OpResult && v.Args[0].Op == ir.OpLoop:
		size = ms.Of(v.Args[0].Body.Params[v.Imm])
	case v.Op == ir.OpResult && v.Args[0].Op == ir.OpIf:
		size = ms.Of(v.Args[0].Body.Last().Args[v.Imm])
	}
	ms[v] = size
	return size
}
