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

// classifySegmented fills in c if its param is replaced under a condition, by a value, neither of which
// depends on it. Otherwise it must be kept, or be combined with a step in a way that does not round.
func classifySegmented(c *Carried, depends map[*ir.Value]bool) bool {
	p, next := c.Param, c.Param.Next()
	if next.Op != ir.OpSelect || next.Kind() == ir.Bool || depends[next.Args[0]] {
		return false
	}
	fresh, kept := next.Args[1], next.Args[2]
	negated := depends[fresh]
	if negated {
		fresh, kept = kept, fresh
	}
	op, step := ir.OpSelect, fresh
	if own := slices.Index(kept.Args, p); IsExactMonoid(kept) && (own == 1 || own == 0 && kept.Op.Commutes()) {
		op, step, kept = kept.Op, kept.Args[1-own], p
	}
	if kept != p || depends[fresh] || depends[step] {
		return false
	}
	*c = Carried{Param: p, Op: op, Step: step, Values: []*ir.Value{fresh}, Cond: next.Args[0], Negated: negated}
	return true
}

// IsExactMonoid reports whether the operation of v has an identity, and gives the same bits however it is grouped.
func IsExactMonoid(v *ir.Value) bool {
	return v.Op.OneOf(ir.OpMin, ir.OpMax, ir.OpLesser, ir.OpGreater) ||
		v.Kind().IsInt() && v.Op.OneOf(ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor)
}

// DelayLine returns the params through which a value is handed on until it reaches p, the newest first.
// It returns nil if they only pass their values round.
func DelayLine(p *ir.Value) []*ir.Value {
	line := []*ir.Value{p}
	for from := p.Next(); from.Op == ir.OpParam && from.Block == p.Block; from = from.Next() {
		if slices.Contains(line, from) {
			return nil
		}
		line = slices.Insert(line, 0, from)
	}
	return line
}

// classifyLagged returns the scan of which p is the oldest value, or nil. All its values must fit in a segment.
func classifyLagged(p *ir.Value) *Carried {
	line := DelayLine(p)
	if len(line) < 2 || len(line)*p.Kind().Size() > ir.Segment || !p.Kind().IsInt() {
		return nil
	}
	update := line[0].Next()
	own := slices.Index(update.Args, p)
	if own < 0 || !IsExactMonoid(update) || Dependents(p.Block.Owner, line...)[update.Args[1-own]] {
		return nil
	}
	return &Carried{Class: Scan, Param: p, Op: update.Op, Step: update.Args[1-own], Group: line}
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
