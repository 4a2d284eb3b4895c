package vector

import (
	"math"

	"github.com/kerngen/kerngen/internal/ir"
)

// strictExtreme finds Go's min or max of floats, for which a NaN wins and -0 is
// under +0, where that takes several instructions. It ignores both rules, and
// notes on the side what it needs to apply them once, at the end.
type strictExtreme struct{ reduction }

// isStrictExtreme leaves out interleaved fields, whose masks cannot be rearranged.
func isStrictExtreme(b loopContext) bool {
	k := b.Param.Kind()
	return k.IsFloat() && !b.Regroups() && b.Step != nil && b.shape.lacks(ir.OpMin, k) && !b.groups
}

func (strictExtreme) shared() bool { return true }

// signs returns the operation that gives the sign of the extreme from the bits of its operands.
func (e strictExtreme) signs() ir.Op {
	return map[ir.Op]ir.Op{ir.OpLesser: ir.OpOr, ir.OpGreater: ir.OpAnd}[e.monoid().Extreme()]
}

func (e strictExtreme) bits(x *ir.Value) *ir.Value { return e.Bitcast(ir.Signed(x.Kind().Size()), x) }

// fresh returns the extreme, its sign, and whether all were numbers.
func (e strictExtreme) fresh() accumulator {
	none := e.reduction.fresh()[0]
	return accumulator{none, e.bits(none), e.and(e.lanes)}
}

func (e strictExtreme) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	return e.unused(s), func() []accumulator {
		b, none, steps := e.Builder, e.fresh()[0], e.own(s, e.Step)
		steps = each(len(steps), func(i int) *ir.Value { return e.committed(s, steps[i], none) })
		all := func(op ir.Op, of func(x *ir.Value) *ir.Value) *ir.Value {
			return e.tree(op, each(len(steps), func(i int) *ir.Value { return of(steps[i]) }))
		}
		extreme := e.tree(e.monoid().Extreme(), steps)
		if e.infinityWins() && len(steps) > 1 {
			extreme = none // which no NaN can then hide
			for _, x := range steps {
				extreme = b.Op(e.monoid().Extreme(), x, extreme)
			}
		}
		return []accumulator{{
			b.Op(e.monoid().Extreme(), extreme, accs[0][0]),
			b.Op(e.signs(), accs[0][1], all(e.signs(), e.bits)),
			b.Op(ir.OpAnd, accs[0][2], all(ir.OpAnd, func(x *ir.Value) *ir.Value { return b.Op(ir.OpEq, x, x) })),
		}}
	}
}

func (e strictExtreme) infinityWins() bool {
	return e.Op == ir.OpMathMin || e.Op == ir.OpMathMax
}

func (e strictExtreme) close(acc accumulator, done *ir.Value, finals map[*ir.Value]*ir.Value) {
	b, extreme, stands := e.Builder, acc[0], acc[2]
	if e.infinityWins() {
		stands = b.Op(ir.OpOr, stands, b.Op(ir.OpEq, extreme, b.Op(ir.OpNeg, e.fresh()[0])))
	}
	if sign := acc[1].Kind().Least(); e.Step.Op != ir.OpAbs {
		magnitude := b.OpImm(ir.OpAnd, e.bits(extreme), ^sign)
		extreme = b.Bitcast(extreme.Kind(), b.Op(ir.OpOr, magnitude, b.OpImm(ir.OpAnd, acc[1], sign)))
	}
	e.reduction.close(accumulator{b.Op(ir.OpSelect, stands, extreme, b.Float(extreme.Type, math.NaN()))}, done, finals)
}
