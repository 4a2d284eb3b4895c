package analysis

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Rectangular reports whether a loop's length is known before its nest starts.
func Rectangular(loop *ir.Value) bool {
	return loop.Limit().Block.Depth == 0 && !loop.Body.Has(ir.OpBreak)
}

// Counted reports whether the guard can tell how long every run of a loop is.
func Counted(loop *ir.Value) bool {
	full, _ := FullLimit(loop)
	return Rectangular(loop) || loop.Body.Triangular && full == loop.Limit() && !loop.Body.Has(ir.OpBreak)
}

// IsTriangular reports whether a polynomial is a fixed value plus or minus one or more counters.
func IsTriangular(p Poly) bool {
	moves := func(t Term) bool { return slices.ContainsFunc(t.Factors, (*ir.Value).IsCounter) }
	isSteep := func(t Term) bool { return moves(t) && (len(t.Factors) > 1 || ir.Magnitude(t.Coef) != 1) }
	return p.All(Bounded) && slices.ContainsFunc(p, moves) && !slices.ContainsFunc(p, isSteep)
}

// EndsOnData reports whether what a loop loads can end it, other than as an index out of range.
func EndsOnData(loop *ir.Value) bool {
	moves := Dependents(loop, loop.Body.Params...)
	loads := slices.DeleteFunc(loop.Body.Each(ir.OpLoad), func(load *ir.Value) bool { return !moves[load.Args[1]] })
	loaded := Dependents(loop, loads...)
	tests := map[*ir.Value]bool{}
	for _, v := range loop.Body.Values {
		switch {
		case v.Op.OneOf(ir.OpStop, ir.OpBreak) && tests[v.Args[0]]:
			return true
		case v.Kind() != ir.Bool || v.Op == ir.OpInRange:
		case v.Op.Compares() || v.Op == ir.OpLoad:
			tests[v] = loaded[v]
		case v.Op == ir.OpAnd && slices.ContainsFunc(v.Args, isFailedCheck): // a check under a branch
		default:
			tests[v] = slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return tests[arg] })
		}
	}
	return false
}

func isFailedCheck(v *ir.Value) bool { return v.Op == ir.OpNot && v.Args[0].Op == ir.OpInRange }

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
