package kernel

import (
	"fmt"
	"strings"

	"github.com/kerngen/kerngen/internal/fuzz/trial"
)

func (g *generator) integerExpr(t *scalar, depth int) *node {
	return g.choose(
		choice{40, func() *node {
			return g.binary(t, depth, "($0 + $1)", "($0 + $1)", "($0 - $1)", "($0 * $1)", "($0 * $1)", "($0 & $1)", "($0 | $1)", "($0 ^ $1)", "($0 &^ $1)")
		}},
		choice{8, func() *node { return g.binary(t, depth, "min($0, $1)", "max($0, $1)") }},
		choice{4, func() *node { return expression(t, pick(g, "(-$0)", "(^$0)", "max($0, -$0)"), g.expr(t, depth)) }},
		choice{12, func() *node {
			return expression(t, pick(g, "($0 << $1)", "($0 >> $1)", "($0 >> $1)"), g.expr(t, depth), g.shiftCount(t))
		}},
		choice{8, func() *node { return expression(t, pick(g, "($0 / $1)", "($0 % $1)"), g.expr(t, depth), g.divisor(t)) }},
		choice{16, func() *node { return g.conversion(t, depth) }},
		choice{5, func() *node { return convert(t, g.bitsCall(t, depth)) }},
		choice{when(t.width <= 32, 8), func() *node { return g.widened(t) }},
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

// widened computes in a wider type and narrows again: averages, saturation,
// absolute differences and high products, which have instructions of their own.
func (g *generator) widened(t *scalar) *node {
	low, high := "0", fmt.Sprintf("1<<%d-1", t.valueBits())
	if t.class == signed {
		low = fmt.Sprint("-1<<", t.valueBits())
	}
	wide := pick(g, "int", "int64")
	if t.width < 32 {
		wide = pick(g, "int", "int32")
	}
	form := pick(g, "(A + B + 1) >> 1", "(A + B) / 2", "min(max(A+B, LO), HI)", "min(max(A-B, LO), HI)", "min(A+B, HI)",
		"max(A-B, B-A)", fmt.Sprint("A * B >> ", t.width), "(A*77 + B*150 + 128) >> 8", "A * B / 255")
	form = strings.NewReplacer("A", wide+"($0)", "B", wide+"($1)", "LO", low, "HI", high).Replace(form)
	return expression(t, "$T("+form+")", g.leaf(t), g.leaf(t))
}
