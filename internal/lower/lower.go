// Package lower legalises vector IR for a target, in two steps.
//
// Type legalisation (split) replaces each vector with as many registers as it fills; one too short to fill
// a register has its first lanes. A vector of Bool becomes a mask, as wide as the lanes that it was compared
// in, and is resized where others use it. Conversions, reductions, scans and accesses to memory become
// operations on single registers, chosen by what the target has and by the ranges of the values.
//
// Operation legalisation (legalise) then expands whatever the target lacks into simpler operations, and
// repeats that until nothing is left to expand.
//
// Afterwards every vector fills exactly one register, and Capabilities.Supports holds for every value.
// Lowering reads only a target's Capabilities: it knows no registers, instructions or costs.
package lower

import (
	"fmt"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/opt"
)

const segment = ir.Segment

// Lower returns f with only the operations that the target has.
func Lower(f *ir.Func, t *machine.Capabilities) *ir.Func {
	return legalise(split(f, t), t)
}

// Rearrangement computes the same vector code with its lanes laid out in another
// way, or returns nil if it finds no place to. Whether that gains is for the cost model to say.
type Rearrangement struct {
	Name  string
	Apply func(f *ir.Func, vectorBytes int) *ir.Func
}

// Rearrangements lists those to try before Lower, in order.
var Rearrangements = []Rearrangement{{"formSuperwords", formSuperwords}, {"splitEvenOdd", splitEvenOdd}}

// legalise expands operations until the target has them all. An expansion may
// use others that need expanding, or simplify to some.
func legalise(f *ir.Func, t *machine.Capabilities) *ir.Func {
	lacks := func(v *ir.Value) bool { return !t.Supports(v) }
	for range 12 {
		if f.Body.Find(lacks) == nil {
			return f
		}
		f = opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
			if !lacks(v) {
				return nil
			}
			like := *v
			like.Args = r.OfAll(v.Args)
			return builder{r.Builder, t}.expand(&like)
		})
	}
	v := f.Body.Find(lacks)
	panic(fmt.Sprintf("cannot expand %s %s", v.Type, v.Op))
}
