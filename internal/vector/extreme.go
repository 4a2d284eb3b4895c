package vector

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// floatExtreme finds "if v > top { top = v }" without positions. They matter
// only when zeros of both signs tie for the extreme, so it notes whether they
// met, and then reads the data again in order. The loop must not store.
type floatExtreme struct{ berth }

// canRescan reports whether a pick is a float extreme that can be found again on its own.
func canRescan(b berth) bool {
	if b.lanes == 1 || b.outer.n > 1 || b.loop.Body.Has(ir.OpLoop) || b.loop.Body.Find((*ir.Value).Writes) != nil {
		return false
	}
	for _, other := range b.carried {
		if other.Class == analysis.Scan || other.Class == analysis.Previous {
			return false
		}
	}
	return true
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
	differing := b.Op(ir.OpSelect, b.Op(ir.OpEq, x[0], y[0]), b.Op(ir.OpXor, b.Bitcast(k, x[0]), b.Bitcast(k, y[0])), b.Const(x[1].Type, 0))
	op := map[ir.Op]ir.Op{ir.OpMin: ir.OpLesser, ir.OpMax: ir.OpGreater}[e.Op]
	return accumulator{b.Op(op, x[0], y[0]), b.Op(ir.OpOr, b.Op(ir.OpOr, x[1], y[1]), differing)}
}

func (e floatExtreme) merge(accs []accumulator) accumulator { return byHalves(accs, e.better) }

func (e floatExtreme) close(acc accumulator, done *ir.Value, finals map[*ir.Value]*ir.Value) {
	b := e.Builder
	for half := e.lanes / 2; half > 0; half /= 2 {
		acc = e.better(acc, accumulator{e.slide(acc[0], acc[0], half), e.slide(acc[1], acc[1], half)})
	}
	found := b.Extract(acc[0], 0)
	unsure := b.Op(ir.OpAnd, b.OpImm(ir.OpEq, found, 0), b.OpImm(ir.OpLt, b.Extract(acc[1], 0), 0))
	finals[e.Param] = e.region(ir.OpIf, unsure, stage{note: "zeros of both signs tie"}, progress{done, []*ir.Value{found}}, func(progress) progress {
		again := progress{at: b.Int(0)}
		for _, param := range e.loop.Body.Params[1:] {
			again.state = append(again.state, e.inits[param])
		}
		again = e.repeat(done, 1, stage{}, again, func(p progress) []*ir.Value {
			inner := e.enter(e.outer, e.loop, p)
			inner.exit = func([]*ir.Value) {}
			e.block(inner)
			return e.nexts(inner)
		})
		return progress{done, again.state[e.Param.Imm-1:][:1]}
	}).state[0]
}
