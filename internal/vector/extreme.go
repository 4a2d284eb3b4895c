package vector

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// floatExtreme finds "if v > top { top = v }" without positions. They matter
// only when zeros of both signs tie for the extreme, so it notes whether they
// met, and then reads the data again in order. The loop must not store.
type floatExtreme struct{ loopContext }

// canRescan reports whether any iterations of a loop can be done again on their own.
func (l *layout) canRescan(rows int) bool {
	return l.width > 1 && rows == 1 && l.isReadOnly() &&
		!analysis.HasClass(l.carried, analysis.Scan, analysis.Previous, analysis.Serial)
}

func (floatExtreme) shared() bool { return false }

// fresh returns the extreme so far, and the differing bits of equal values.
func (e floatExtreme) fresh() accumulator {
	return accumulator{e.Splat(e.inits[e.Param], e.lanes), e.Const(e.vectorOf(ir.Signed(e.Param.Kind().Size())), 0)}
}

func (e floatExtreme) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	return providers{e.Param: func() []*ir.Value { return column(accs, 0) }}, func() (nexts []accumulator) {
		for chain, next := range e.own(s, e.Param.Next()) {
			nexts = append(nexts, accumulator{e.committed(s, next, accs[chain][0]), accs[chain][1]})
		}
		return nexts
	}
}

func (e floatExtreme) better(x, y accumulator) accumulator {
	b, k := e.Builder, x[1].Kind()
	tie := b.Op(ir.OpEq, x[0], y[0])
	differing := b.Op(ir.OpSelect, tie, b.Op(ir.OpXor, b.Bitcast(k, x[0]), b.Bitcast(k, y[0])), b.Const(x[1].Type, 0))
	return accumulator{b.Op(e.monoid().Extreme(), x[0], y[0]), b.Op(ir.OpOr, b.Op(ir.OpOr, x[1], y[1]), differing)}
}

func (e floatExtreme) merge(accs []accumulator) accumulator {
	extreme := e.tree(e.monoid().Extreme(), column(accs, 0))
	ties := e.ifZero(extreme, e.fresh()[1], func() *ir.Value { return byHalves(accs, e.better)[1] })
	return accumulator{extreme, ties}
}

func (e floatExtreme) close(acc accumulator, done *ir.Value, finals map[*ir.Value]*ir.Value) {
	b, found := e.Builder, e.Reduce(e.monoid().Extreme(), acc[0])
	finals[e.Param] = e.ifZero(found, found, func() *ir.Value {
		for half := e.lanes / 2; half > 0; half /= 2 {
			acc = e.better(acc, accumulator{e.slide(acc[0], acc[0], half), e.slide(acc[1], acc[1], half)})
		}
		unsure := b.OpImm(ir.OpLt, b.Extract(acc[1], 0), 0)
		rescan := func() []*ir.Value { return []*ir.Value{e.rescan(done)} }
		return e.outOfLine(unsure, "zeros of both signs tie", progress{done, []*ir.Value{found}}, rescan)[0]
	})
}

// rescan finds the extreme of some iterations one at a time.
func (e floatExtreme) rescan(done *ir.Value) *ir.Value {
	params := e.loop.Body.Params[1:]
	inits := each(len(params), func(i int) *ir.Value { return e.inits[params[i]] })
	return e.again(e.outer, e.loop, done, inits, nil)[e.Param.Imm-1]
}
