package analysis

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// LeastDecay is the smallest magnitude of the factor of a linear recurrence in floats that may be regrouped, in
// up to LinearLanes lanes: its powers then stay normal. From 1 on, the recurrence would amplify each rounding.
const (
	LeastDecay  = 0x1p-7
	LinearLanes = 16
)

// classifyHeld fills in c if its param is replaced, under a condition, by a value. Neither may depend on it.
func classifyHeld(c *Carried, depends map[*ir.Value]bool) bool {
	next := c.Param.Next()
	kept := slices.Index(next.Args, c.Param)
	if next.Op != ir.OpSelect || kept < 1 || next.Kind() == ir.Bool {
		return false
	} else if depends[next.Args[0]] || depends[next.Args[3-kept]] {
		return false
	}
	*c = Carried{Param: c.Param, Op: ir.OpSelect, Step: next.Args[3-kept], Cond: next.Args[0], Negated: kept == 1}
	return true
}

// classifyLinear fills in c if its next value is its param times a fixed factor, plus a step.
func classifyLinear(c *Carried, depends map[*ir.Value]bool) bool {
	next := c.Param.Next()
	var product []*ir.Value
	var step *ir.Value
	switch next.Op {
	case ir.OpMulAdd:
		product, step = next.Args[:2], next.Args[2]
	case ir.OpAdd:
		if i := slices.IndexFunc(next.Args, func(v *ir.Value) bool { return depends[v] }); next.Args[i].Op == ir.OpMul {
			product, step = next.Args[i].Args, next.Args[1-i]
		}
	}
	i := slices.Index(product, c.Param)
	if i < 0 || depends[step] || product[1-i].In(c.Param.Block.Owner) {
		return false
	}
	factor := product[1-i]
	if factor.Op == ir.OpConst && factor.Kind().IsFloat() {
		if size := math.Abs(factor.Kind().Decode(factor.Imm)); !(LeastDecay <= size && size < 1) {
			return false
		}
	}
	*c = Carried{Param: c.Param, Op: ir.OpMulAdd, Step: step, Factor: factor}
	return true
}
