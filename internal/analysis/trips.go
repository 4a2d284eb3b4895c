package analysis

import "github.com/kerngen/kerngen/internal/ir"

// The lengths that the cost model assumes.
const (
	FlatTrips  = 2000.0
	OuterTrips = 200.0
	InnerTrips = 48.0
	OpenTrips  = 24.0 // of a loop whose length is not known in advance
)

// ExpectedTrips returns the length that the cost model assumes for a loop.
func ExpectedTrips(loop *ir.Value) float64 {
	switch {
	case loop.Limit().Op == ir.OpConst && !loop.Body.Has(ir.OpBreak):
		return float64(loop.Limit().Imm)
	case loop.Body.Constant > 0:
		return min(float64(loop.Body.Constant), FlatTrips)
	case !Counted(loop):
		return OpenTrips
	case loop.Block.Depth > 0:
		return InnerTrips
	case loop.Body.Has(ir.OpLoop):
		return OuterTrips
	}
	return FlatTrips
}
