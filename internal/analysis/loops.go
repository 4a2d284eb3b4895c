package analysis

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Rectangular reports whether a loop's length is known before its nest starts.
func Rectangular(loop *ir.Value) bool {
	return loop.Limit().Block.Depth == 0 && !loop.Body.Has(ir.OpBreak)
}

// Stops reports whether v is a Stop or holds one.
func Stops(v *ir.Value) bool {
	return v.Op == ir.OpStop || v.Body != nil && slices.ContainsFunc(v.Body.Values, Stops)
}

// Stateless reports whether a loop is rectangular and carries nothing.
func Stateless(loop *ir.Value) bool { return len(loop.Body.Params) == 1 && Rectangular(loop) }

// IsMap reports whether a loop is flat and carries nothing.
func IsMap(loop *ir.Value) bool { return len(loop.Body.Params) == 1 && !loop.Body.Has(ir.OpLoop) }

// CommonBlock returns the innermost block that holds two others.
func CommonBlock(a, b *ir.Block) *ir.Block {
	for a != b {
		if a.Depth < b.Depth {
			a, b = b, a
		}
		a = a.Parent
	}
	return a
}

// LastStop returns the last value in a loop's body that stops, or nil.
func LastStop(loop *ir.Value) *ir.Value {
	for _, v := range slices.Backward(loop.Body.Values) {
		if Stops(v) {
			return v
		}
	}
	return nil
}
