package vector

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// linear is a first-order linear recurrence, p = p*factor + step, that the loop reads on the way.
// It is a scan in which each term is weighed by a power of the factor.
type linear struct{ scan }

func newLinear(b loopContext) recurrence {
	depends, next := analysis.Dependents(b.loop, b.Param), b.Param.Next()
	own := map[*ir.Value]bool{b.Param: true, next: true, next.Args[0]: true, next.Args[1]: true}
	if b.Param.Kind().IsInt() && analysis.Private([]*ir.Value{b.Param}, depends, own) {
		return horner{linear{scan{loopContext: b}}}
	}
	return linear{scan{loopContext: b}}
}

func (c linear) mulAdd(x, y, z *ir.Value) *ir.Value {
	if x.Kind().IsFloat() {
		return c.Builder.Op(ir.OpMulAdd, x, y, z)
	}
	return c.Builder.Op(ir.OpAdd, c.Builder.Op(ir.OpMul, x, y), z)
}

// power returns the factor to a positive power, in every lane.
func (c linear) power(n int) *ir.Value {
	var raise func(n int) *ir.Value
	raise = func(n int) *ir.Value {
		if n == 1 {
			return c.get(c.outer, c.Factor)[c.row]
		}
		return c.Builder.Op(ir.OpMul, raise(n/2), raise(n-n/2))
	}
	return c.Splat(raise(n), c.lanes)
}

// powers returns the factor to a power of at most the number of lanes, which differs by lane.
func (c linear) powers(exponent func(lane int64) int64) *ir.Value {
	t := c.vectorOf(c.Param.Kind())
	one := c.Const(t, ir.Identity(ir.OpMul, t.Kind))
	all := one
	for bit := 1; bit <= c.lanes; bit *= 2 {
		has := c.lanesWhere(func(lane int64) bool { return exponent(lane)&int64(bit) != 0 })
		all = c.Builder.Op(ir.OpMul, all, c.Builder.Op(ir.OpSelect, has, c.power(bit), one))
	}
	return all
}

func (b loopContext) lanesWhere(holds func(lane int64) bool) *ir.Value {
	return b.Vector(b.vectorOf(ir.Bool), func(lane int64) int64 { return ir.Truth(holds(lane)) })
}

func (c linear) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	return c.bindBy(s, accs[0][0], func(chain int, running *ir.Value) (next, last *ir.Value) {
		sums := c.own(s, c.Step)[chain]
		for by := 1; by < c.lanes; by *= 2 {
			reached := c.lanesWhere(func(lane int64) bool { return lane >= int64(by) })
			longer := c.mulAdd(c.slide(sums, sums, c.lanes-by), c.power(by), sums)
			sums = c.Builder.Op(ir.OpSelect, reached, longer, sums)
		}
		weights := c.powers(func(lane int64) int64 { return lane + 1 })
		return c.mulAdd(running, weights, sums), c.mulAdd(running, c.power(c.lanes), c.lastLane(sums))
	})
}

// horner is such a recurrence in integers, of which only the last value is used.
// Each lane evaluates the polynomial of its own iterations, and the lanes are weighed at the end.
type horner struct{ linear }

func (c horner) fresh() accumulator {
	isLast := c.lanesWhere(func(lane int64) bool { return lane == int64(c.lanes-1) })
	return accumulator{c.Builder.Op(ir.OpSelect, isLast, c.linear.fresh()[0], c.Const(c.vectorOf(c.Param.Kind()), 0))}
}

func (c horner) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	return c.unused(s), func() []accumulator {
		steps := c.own(s, c.Step)
		strip := steps[0]
		for _, step := range steps[1:] {
			strip = c.mulAdd(strip, c.power(c.lanes), step)
		}
		return []accumulator{{c.mulAdd(accs[0][0], c.power(c.lanes*len(steps)), strip)}}
	}
}

func (c horner) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	weights := c.powers(func(lane int64) int64 { return int64(c.lanes-1) - lane })
	finals[c.Param] = c.Reduce(ir.OpAdd, c.Builder.Op(ir.OpMul, acc[0], weights))
}
