package vector

import (
	"github.com/kerngen/kerngen/internal/combine"
	"github.com/kerngen/kerngen/internal/ir"
)

// reduction runs the source's own update in every lane, from the identity.
type reduction struct{ loopContext }

func (reduction) shared() bool { return false }

// startsAtZero reports whether a sum starts from +0, as every lane then can.
func (r reduction) startsAtZero() bool { return r.Op == ir.OpAdd && r.inits[r.Param].Is(0) }

func (r reduction) fresh() accumulator {
	if r.startsAtZero() {
		return accumulator{r.Splat(r.inits[r.Param], r.lanes)}
	}
	return accumulator{r.monoid().Neutral(r.vectorOf(r.Param.Kind()))}
}

func (r reduction) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	return providers{r.Param: func() []*ir.Value { return column(accs, 0) }}, func() (nexts []accumulator) {
		for chain, next := range r.own(s, r.Param.Next()) {
			nexts = append(nexts, accumulator{r.committed(s, next, accs[chain][0])})
		}
		return nexts
	}
}

func (r reduction) merge(accs []accumulator) accumulator {
	return byHalves(accs, r.combine)
}

func (r reduction) combine(x, y accumulator) accumulator {
	return r.monoid().Combine(combine.State{Values: x}, combine.State{Values: y}).Values
}

func (r reduction) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	b, op := r.Builder, r.Op
	var all *ir.Value
	switch {
	case r.Param.Kind() != ir.Bool:
		all = r.Reduce(op, acc[0])
	case op == ir.OpOr:
		all = r.anyOf(acc)
	case op == ir.OpAnd:
		all = b.Op(ir.OpNot, r.anyOf([]*ir.Value{b.Op(ir.OpNot, acc[0])}))
	default:
		all = b.OpImm(ir.OpEq, b.OpImm(ir.OpAnd, b.Op(ir.OpPopCount, r.maskBits(acc[0])), 1), 1)
	}
	finals[r.Param] = all
	if !r.startsAtZero() {
		finals[r.Param] = r.combine(accumulator{r.inits[r.Param]}, accumulator{all})[0]
	}
}
