package kernel

import (
	"fmt"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

func (g *generator) integerExpr(t *scalar, depth int) *node {
	return g.choose(
		choice{40, func() *node {
			return g.binary(t, depth, "($0 + $1)", "($0 + $1)", "($0 - $1)", "($0 * $1)", "($0 * $1)",
				"($0 & $1)", "($0 | $1)", "($0 ^ $1)", "($0 &^ $1)")
		}},
		choice{8, func() *node { return g.binary(t, depth, "min($0, $1)", "max($0, $1)") }},
		choice{3, func() *node { return g.binary(t, min(depth, 1), "(max($0, $1) - min($0, $1))") }},
		choice{4, func() *node { return expression(t, pick(g, "(-$0)", "(^$0)", "max($0, -$0)"), g.expr(t, depth)) }},
		choice{12, func() *node {
			return expression(t, pick(g, "($0 << $1)", "($0 >> $1)", "($0 >> $1)"), g.expr(t, depth), g.shiftCount(t))
		}},
		choice{8, func() *node {
			return expression(t, pick(g, "($0 / $1)", "($0 % $1)"), g.expr(t, depth), g.divisor(t))
		}},
		choice{16, func() *node { return g.conversion(t, depth) }},
		choice{5, func() *node { return convert(t, g.bitsCall(t, depth)) }},
		choice{when(t.width <= 32, 8), func() *node { return g.widened(t) }},
		choice{when(t.width <= 16, 6), func() *node { return g.fixedPoint(t) }},
		choice{when(t.width == 64, 5), func() *node { return g.hashStep(t, min(depth, 1)) }},
		choice{1 + when(t.width == 8, 3), func() *node { return convert(t, g.lookup()) }},
		choice{when(t.width >= 32, 2), func() *node {
			call := fmt.Sprintf("math.Float%dbits($0)", t.width)
			return convert(t, expression(unsignedOfWidth[t.width], call, g.number(floatOfWidth[t.width], depth)))
		}},
		choice{when(t.width > 8 && !g.inHelper, 3), func() *node {
			order, bytes := g.encoded(t, false)
			return convert(t, expression(unsignedOfWidth[t.width], fmt.Sprintf("%s.Uint%d($0)", order, t.width), bytes))
		}},
	)
}

func (g *generator) shiftCount(t *scalar) *node {
	return g.choose(
		choice{10, func() *node { return syntax(fmt.Sprint(g.r.IntN(t.width + 2))) }},
		choice{4, func() *node {
			return syntax(fmt.Sprintf("($0 & %d)", pick(g, 7, t.width-1, 127)), g.leaf(g.integerType()))
		}},
		choice{1, func() *node { return g.leaf(unsignedOfWidth[t.width]) }},
		choice{when(!g.inHelper, 3), func() *node { return g.uniform(pick(g, intType, t, byteType), trial.Count) }},
		choice{when(!g.inHelper, 2), func() *node { return g.load(t, trial.Count) }},
	)
}

func (g *generator) divisor(t *scalar) *node {
	return g.choose(
		choice{8, func() *node { return syntax(pick(g, "1", "2", "3", "7", "8", "10", "64", "127")) }},
		choice{2, func() *node { return syntax(fmt.Sprint(1 + g.r.Uint64N(1<<t.valueBits()-1))) }},
		choice{when(t.class == signed, 2), func() *node { return syntax(pick(g, "(-1)", "(-4)", "(-7)", "(-128)")) }},
		choice{2, func() *node { return syntax("($0 | 1)", g.leaf(t)) }},
		choice{when(!g.inHelper, 5), func() *node { return g.uniform(t, trial.NonZero) }},
		choice{when(!g.inHelper, 2), func() *node { return g.load(t, trial.NonZero) }},
	)
}

func (g *generator) bitsCall(t *scalar, depth int) *node {
	word := unsignedOfWidth[t.width]
	x := convert(word, g.expr(t, depth))
	call := func(result *scalar, name, arguments string, kids ...*node) *node {
		return expression(result, fmt.Sprint("bits.", name, t.width, arguments), kids...)
	}
	return g.choose(
		choice{6, func() *node {
			return call(intType, pick(g, "OnesCount", "OnesCount", "LeadingZeros", "TrailingZeros", "Len"), "($0)", x)
		}},
		choice{1, func() *node { return call(word, "Reverse", "($0)", x) }},
		choice{when(t.width > 8, 1), func() *node { return call(word, "ReverseBytes", "($0)", x) }},
		choice{2, func() *node { return call(word, "RotateLeft", fmt.Sprintf("($0, %d)", g.r.IntN(80)-10), x) }},
		choice{1, func() *node { return call(word, "RotateLeft", "($0, int($1))", x, g.leaf(t)) }},
	)
}

// hashStep multiplies and rotates 64-bit integers, as hash functions do.
func (g *generator) hashStep(t *scalar, depth int) *node {
	x := g.leaf(t)
	if depth > 0 {
		x = g.hashStep(t, depth-1)
	}
	count := 1 + g.r.IntN(63)
	factor := fmt.Sprintf("%#x", g.r.Uint64()>>pick(g, 1, 1, 31, 32, 33, 56))
	high := ownName + "_high"
	g.declareOnce(high, "func "+high+"(a, b uint64) uint64 {\nhi, lo := bits.Mul64(a, b)\nreturn hi ^ lo\n}")
	return expression(t, pick(g,
		"($0 * "+factor+")", "($0 * "+factor+")", "($0 * $1)", "$T("+high+"(uint64($0), uint64($2)))",
		pick(g, "($T(uint32($0)) * $T(uint32($2)))", "($T(int32($0)) * $T(int32($2)))",
			"($T(int32($0)) * $T(uint32($2)))", "(($0 >> 32) * $2)"),
		fmt.Sprintf("$T(bits.RotateLeft64(uint64($0), %d))", pick(g, count, -count, 8, 16, 32)),
		"$T(bits.RotateLeft64(uint64($0), int($2)))",
		fmt.Sprintf("($0<<%d %s $0>>%d)", count, pick(g, "|", "|", "^", "+"), pick(g, 64, 64, 64, 63, 65)-count),
	), x, g.operand(t, 0), g.leaf(t))
}
