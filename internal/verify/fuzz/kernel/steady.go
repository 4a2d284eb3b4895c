package kernel

import (
	"fmt"
)

// The shapes in this file behave differently in a loop's first or last
// iterations, or repeat with its index.

// indexCondition compares an index with something near either end of its loop, or tests its low bits.
func (g *generator) indexCondition() *node {
	near := pick(g, 0, 0, 1, 1, 2, 5, 8, 9, 20)
	operator := pick(g, g.comparison(), "==", "!=")
	text := pick(g, fmt.Sprint("I ", operator, near), fmt.Sprint("I ", operator, " N-", near),
		fmt.Sprint("I+", near, operator, "N"),
		fmt.Sprint("(I-", near, ")", pick(g, "%2", "%4", "&1", "&5", "&63", "/4"), operator, g.r.IntN(2)))
	return expression(boolType, "("+pick(g, g.loops...).spell(text)+")")
}

// edgeSubscript is a neighbour's index, held within the loop's range.
func (g *generator) edgeSubscript(l *loop) subscript {
	reach := pick(g, 1, 1, 2, 8, 9)
	text := fmt.Sprintf("max(I-%d, 0)", reach)
	if l.size != "" && g.chance(60) {
		text = fmt.Sprintf(pick(g, "min(I+%d, N-1)", "max(min(I+%d, N-1), 0)", "max(N-%d-I, 0)"), reach)
	}
	return subscript{index: syntax(l.spell(text)), length: l.length}
}

// quotientSubscript divides the index, which may start off a multiple of the divisor.
func (g *generator) quotientSubscript(l *loop) subscript {
	offset := pick(g, 0, 0, 1, 3, 8)
	dividend := fmt.Sprintf(pick(g, "(I+%d)", "(I+%d)", "uint(I+%d)", "(2*I+%d)"), offset)
	division := pick(g, "/2", "/2", ">>1", "/4", ">>3", "/64", "/128", "/3", "%2", "&7", "%3")
	return subscript{syntax(l.spell(dividend + division)), l.length + "+" + l.length, offset}
}

// positional stores or sums something that depends on where the loop is.
func (g *generator) positional() *node {
	t, l := g.realType(), g.innermost()
	at := func(t *scalar, s subscript) *node {
		return expression(t, "$0", g.indexed(access{typ: t}, "[]"+t.name, s, ""))
	}
	return g.choose(
		choice{3, func() *node {
			return g.storeOrSum(expression(t, "($0 - $1)", at(t, g.edgeSubscript(l)), g.leaf(t)))
		}},
		choice{3, func() *node {
			return g.storeOrSum(expression(t, "($0 + $1)", at(t, g.quotientSubscript(l)), g.leaf(t)))
		}},
		choice{3, func() *node {
			form := pick(g, "if $0 {\n$1\n}", "if $0 {\n$1\n} else {\n$2\n}")
			return syntax(form, g.indexCondition(), g.storeOrSum(g.value(t)), g.storeOrSum(g.leaf(t)))
		}},
		choice{2, func() *node { // a bitmap
			word := unsignedOfWidth[pick(g, 8, 8, 32, 64)]
			bits := at(word, subscript{index: syntax(fmt.Sprint(l.index, "/", word.width)), length: l.length})
			form := pick(g, "$0>>(I%%%d)&1 != 0", "$0&(1<<(I&(%d-1))) == 0", "$0>>(%d-1-I&7)&1 != 0")
			bit := fmt.Sprintf(form, word.width)
			return syntax("if "+l.spell(bit)+" {\n$1\n}", bits, g.storeOrSum(g.leaf(t)))
		}},
		choice{3, func() *node { // an index that follows the loop's, or moves against it
			first := pick(g, "0", "N-1")
			other := g.carry(intType, syntax(l.spell(first)))
			step := map[string]string{"0": "S = I", "N-1": pick(g, "S = I", "S--", "if I >= S {\nbreak\n}\nS--")}[first]
			element := at(t, subscript{syntax(other), l.length, 1})
			return over(other, "$0\n"+l.spell(step), g.storeOrSum(expression(t, "($0 - $1)", g.leaf(t), element)))
		}},
	)
}
