package kernel

import (
	"fmt"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

// idiom returns a statement of a kind that kerngen has special code for, or one
// that just misses it. Random expressions would hardly ever have these shapes.
func (g *generator) idiom() *node {
	l, nested := g.innermost(), len(g.loops) > 1
	return g.choose(
		choice{30 - when(nested, 25) + when(l.step > 1, 100), g.fieldwise},
		choice{10 + when(l.sparse, 100), g.gather},
		choice{10, func() *node { return g.storeOrSum(g.lookup()) }},
		choice{14, func() *node { return g.storeOrSum(g.fixedPoint(g.narrowType())) }},
		choice{8, func() *node {
			fields := g.interleaved(access{typ: pick(g, byteType, byteType, g.narrowType())}, g.fieldCount())
			result := pick(g, byteType, byteType, int16Type, int32Type)
			return g.storeOrSum(g.rescaled(result, fields[:len(fields)-g.r.IntN(2)]))
		}},
		choice{20, func() *node {
			return g.storeOrSum(g.narrowRange(pick(g, int32Type, int32Type, intType), 1+g.r.IntN(2)))
		}},
		choice{6, g.popcountSum},
		choice{8, func() *node { return g.storeOrSum(g.floatClamp(g.floatType(), g.r.IntN(2))) }},
		choice{8, func() *node {
			return g.storeOrSum(g.hashStep(pick(g, uint64Type, uint64Type, int64Type), g.r.IntN(3)))
		}},
		choice{25, g.positional},
		choice{15, func() *node { return pick(g, g.argExtremum, g.argExtremum, g.orderedCarry)() }},
		choice{6, func() *node { return g.storeOrSum(g.convertingClamp()) }},
		choice{when(nested, 70), func() *node {
			return pick(g, g.reduction, g.reduction, g.extremum, g.argExtremum)()
		}},
	)
}

func (g *generator) storeOrSum(x *node) *node {
	if x.typ.isInteger() && g.chance(15+when(len(g.loops) > 1, 50)) {
		t := pick(g, x.typ, intType, int32Type)
		return over(g.sumVariable(t), "S += $0", convert(t, x))
	}
	return syntax("$0 = $1", g.target(x.typ, trial.Any), x)
}

func (g *generator) gather() *node {
	t := g.realType()
	gathered := func(fill trial.Fill) *node {
		return g.indexed(access{typ: t, fill: fill}, "[]"+t.name, g.loadedSubscript(g.innermost()), "")
	}
	if len(g.loops) == 1 && g.chance(60) {
		return g.storeOrSum(expression(t, pick(g, "$0", "$0", "($0 + $1)"), gathered(trial.Any), g.leaf(t)))
	}
	weight := g.indexed(access{typ: t, fill: trial.Small}, "[]"+t.name, g.innermost().subscript(), "")
	forms := []string{"S += $1 * $0", "S += $1 * $0", "S += $0", "S = max(S, $0)"}
	return over(g.sumVariable(t), pick(g, forms...), gathered(trial.Small), weight)
}

func (g *generator) popcountSum() *node {
	word := unsignedOfWidth[pick(g, 8, 16, 32, 64, 64)]
	operand := expression(word, pick(g, "$0", "$0", "($0 ^ $1)", "($0 & $1)"), g.leaf(word), g.leaf(word))
	if g.chance(15) {
		word = uint64Type
	}
	t := pick(g, intType, intType, g.integerType())
	count := expression(intType, fmt.Sprintf("bits.OnesCount%d($0)", word.width), convert(word, operand))
	forms := []string{"S += $0", "S += $0", "S += $0", "S -= $0", "S += 3 * $0", "if $1 {\nS += $0\n}"}
	return over(g.sumVariable(t), pick(g, forms...), convert(t, count), g.condition(0))
}
