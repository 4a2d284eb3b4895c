package analysis

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Rectangular reports whether a loop's length is known before its nest starts.
func Rectangular(loop *ir.Value) bool {
	return loop.Limit().Block.Depth == 0 && !loop.Body.Has(ir.OpBreak)
}

// Varying returns the values in a vectorised loop that may differ between its
// iterations, and so between lanes. The counter of a loop in it stays uniform:
// lanes that finish early wait for the rest.
func Varying(loop *ir.Value) map[*ir.Value]bool {
	varies := map[*ir.Value]bool{}
	for _, p := range loop.Body.Params {
		varies[p] = true
	}
	for changed := true; changed; {
		changed = false
		mark := func(v *ir.Value, does bool) {
			if does && !varies[v] {
				varies[v], changed = true, true
			}
		}
		for v := range loop.Body.All() {
			switch v.Op {
			case ir.OpLoop:
				mark(v, varies[v.Limit()] || v.Body.Has(ir.OpBreak))
				for _, p := range v.Body.Params[1:] {
					mark(p, varies[v] || varies[p.Init()] || varies[p.Next()])
				}
			case ir.OpResult:
				mark(v, varies[v.Args[0]] || varies[v.Args[0].Body.Params[v.Imm]])
			default:
				for _, arg := range v.Args {
					mark(v, varies[arg])
				}
			}
		}
	}
	return varies
}

// Filter returns the conditional counter whose value places a store, if the
// store happens exactly when the counter advances: out[k] = v; k++.
func Filter(store *ir.Value, offset Poly, carried []*Carried) *Carried {
	for _, c := range carried {
		stride, rest := offset.Divide(c.Param)
		size, _ := stride.Const()
		if c.Counts() != nil && Equivalent(c.Counts(), store.Args[2]) && c.Param.Kind() == ir.I64 && size == int64(store.Args[3].Kind().Size()) &&
			len(stride) == 1 && rest.Outside(c.Param.Block.Owner) {
			return c
		}
	}
	return nil
}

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
	case !Rectangular(loop):
		return OpenTrips
	case loop.Block.Depth > 0:
		return InnerTrips
	case loop.Body.Has(ir.OpLoop):
		return OuterTrips
	}
	return FlatTrips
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
