package kernel

import (
	"fmt"
	"strings"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

// over returns a statement in which S stands for a carried variable.
func over(name, text string, kids ...*node) *node {
	return syntax(strings.ReplaceAll(text, "S", name), kids...)
}

// sumVariable declares an accumulator whose first value keeps sums exact.
func (g *generator) sumVariable(t *scalar) string {
	switch {
	case g.chance(70):
		return g.carry(t, expression(t, "$T(0)").graded(small))
	case t.rounds():
		return g.carry(t, g.uniform(t, trial.Small).graded(small))
	}
	return g.carry(t, g.invariant(t))
}

// accumulator is carry, or now and then a cell in memory, which starts as it is found.
func (g *generator) accumulator(t *scalar, initial *node) string {
	if g.chance(80) {
		return g.carry(t, initial)
	}
	cell := access{typ: t, write: true}
	if g.chance(50) {
		return g.parameter(cell.param("*[1]"+t.name, "", 0)).Name + "[0]"
	}
	return g.parameter(cell.param("[]"+t.name, "o+1", 0)).Name + "[" + g.dimension(trial.Stride, "o") + "]"
}

func (g *generator) reduction() *node {
	t := g.anyType()
	if t.class == boolean {
		forms := []string{"S = S && $0", "S = S || $0", "S = S != $0", "if $0 {\nS = true\n}"}
		return over(g.carry(t, g.constant(t)), pick(g, forms...), g.condition(0))
	}
	return g.choose(
		choice{12, func() *node {
			forms := []string{"S += $0", "S += $0", "S += $0", "S -= $0", "S = S + $0", "S = $0 + S"}
			return over(g.sumVariable(t), pick(g, forms...), g.addend(t))
		}},
		choice{1, func() *node {
			const form = "if $0 {\nS += $1\n} else {\nS -= $2\n}"
			return over(g.sumVariable(t), form, g.condition(0), g.addend(t), g.addend(t))
		}},
		choice{3, func() *node {
			t := g.integerType()
			return over(g.accumulator(t, g.invariant(t)), "if $0 {\nS++\n}", g.condition(pick(g, 0, 1)))
		}},
		choice{when(t.isInteger(), 4), func() *node {
			return over(g.carry(t, g.invariant(t)), "S "+pick(g, "|=", "&=", "^=", "^=", "&^=")+" $0", g.value(t))
		}},
		choice{when(t.isInteger(), 1), func() *node {
			return over(g.carry(t, g.invariant(t)), "S *= $0 | 1", g.value(t))
		}},
		// In a nest the few large factors could be met often enough to overflow.
		choice{when(t.class == floating && len(g.loops) == 1, 2), func() *node {
			element := g.indexed(access{fill: trial.Factor}, "[]"+t.name, g.innermost().subscript(), "")
			return over(g.carry(t, syntax(t.name+"(1)")), "S *= $0", element)
		}},
	)
}

func (g *generator) comparison() string { return pick(g, "<", "<", ">", ">", "<=", ">=") }

func (g *generator) extremum() *node {
	t := g.realType()
	form := pick(g, "S = min(S, $0)", "S = max(S, $0)", "S = max($0, S)",
		"if $0 "+g.comparison()+" S {\nS = $0\n}",
		"if e := $0; e "+g.comparison()+" S {\nS = e\n}",
		"if e := $0; S "+g.comparison()+" e {\nS = e\n}",
		"if e := $0; !(e "+g.comparison()+" S) {\nS = e\n}")
	if t == float64Type && g.chance(20) {
		form = "S = math." + pick(g, "Min", "Max") + "(S, $0)"
	}
	return over(g.accumulator(t, g.invariant(t)), form, g.value(t))
}

func (g *generator) argExtremum() *node {
	t, l := g.realType(), g.innermost()
	if g.chance(55) {
		return pick(g, g.bestLookup, g.firstTime)()
	}
	best, at := g.carry(t, g.invariant(t)), g.carry(intType, syntax("-1"))
	assignment := pick(g, "S, "+at+" = e, "+l.index, at+" = "+l.index+"\nS = e")
	return over(best, "if e := $0; e "+g.comparison()+" S {\n"+assignment+"\n}", g.value(t))
}

// orderedCarry returns a statement whose effect depends on the order of iterations.
func (g *generator) orderedCarry() *node {
	t, l := g.realType(), g.innermost()
	return g.choose(
		choice{2, func() *node { // the last match
			return over(g.carry(intType, syntax("-1")), "if $0 {\nS = "+l.index+"\n}", g.condition(0))
		}},
		choice{2, func() *node { // the last value
			return over(g.carry(t, g.invariant(t)), pick(g, "if $1 {\nS = $0\n}", "S = $0"), g.value(t), g.condition(0))
		}},
		choice{4, func() *node { // a filter
			out := g.parameter(access{write: true}.param("[]"+t.name, g.iterations(), 0)).Name
			return over(g.result(intType, syntax("0")), "if $0 {\n"+out+"[S] = $1\nS++\n}", g.condition(0), g.value(t))
		}},
		choice{3, func() *node { // its inverse, which expands
			from := g.parameter(access{}.param("[]"+t.name, g.iterations(), 1)).Name + "[S]"
			form := pick(g, "if $0 {\n$1 = @\nS++\n}", "if $0 {\nS++\n$1 = @\n}", "$1 = @\nif $0 {\nS++\n}")
			form = strings.ReplaceAll(form, "@", from)
			return over(g.result(intType, syntax("0")), form, g.condition(0), g.target(t, trial.Any))
		}},
		choice{3, func() *node { // a held value
			form := pick(g, "if $0 {\nS = $1\n}\n$2 = S", "$2 = S\nif $0 {\nS = $1\n}")
			return over(g.carry(t, g.invariant(t)), form, g.condition(0), g.operand(t, 1), g.target(t, trial.Any))
		}},
		choice{2, func() *node { // the index of two iterations before
			x := g.parameter(access{}.param("[]"+t.name, l.length, 2)).Name
			older, previous := g.result(intType, syntax(pick(g, "0", "1"))), g.result(intType, syntax("0"))
			form := fmt.Sprintf("$0 = %[1]s[%s] - %[1]s[%[3]s]\n%[2]s, %[3]s = %[3]s, %s", x, older, previous, l.index)
			return syntax(form, g.target(t, trial.Any))
		}},
		choice{3, func() *node { // a prefix sum
			forms := []string{"S += $0\n$1 = S", "$1 = S\nS += $0"}
			return over(g.sumVariable(t), pick(g, forms...), g.addend(t), g.target(t, trial.Any))
		}},
		choice{3, func() *node { // a running extreme
			step := pick(g, "S = min(S, $0)", "S = max(S, $0)",
				"if e := $0; e "+g.comparison()+" S {\nS = e\n}", "if e := $0; S "+g.comparison()+" e {\nS = e\n}")
			forms := []string{step + "\n$1 = S", "$1 = S\n" + step}
			return over(g.carry(t, g.invariant(t)), pick(g, forms...), g.value(t), g.target(t, trial.Any))
		}},
		choice{3, func() *node { // the previous element
			previous := g.carry(t, g.invariant(t))
			form := "{\ne := $0\n$1 = " + pick(g, "e - S", "max(e, S)", "S") + "\nS = e\n}"
			return over(previous, form, g.expr(t, 1), g.target(t, trial.Any))
		}},
		choice{when(t.isInteger(), 1), func() *node { // a second induction variable
			return over(g.carry(t, g.invariant(t)), "$0 = S\nS += $1", g.target(t, trial.Any), g.invariant(t))
		}},
	)
}

// recurrence passes a value through memory in a way that lanes cannot follow. A light loop then
// gains by scalar code, which is how that gets to see random expressions.
func (g *generator) recurrence() *node {
	t, l := g.integerType(), g.innermost()
	cells := g.separate(access{write: true}.param("[]"+t.name, l.length, 1))
	form := pick(g, "S[I+1] = $0 - S[I]", "S[0] = $0 &^ S[0]", "S[0] = $0 - S[0]")
	return over(cells, l.spell(form), g.expr(t, pick(g, 0, 1, 1)))
}

// iterations returns a formula for how often the current statement can run.
func (g *generator) iterations() string {
	count := "1"
	for _, l := range g.loops {
		count = product(count, l.length)
	}
	return count
}

// firstTime keeps an extreme that the first candidate sets, as told by a flag or a negative index.
func (g *generator) firstTime() *node {
	t := g.realType()
	best, unset, set := g.carry(t, g.invariant(t)), "", ""
	if g.chance(50) {
		flag := g.accumulator(boolType, g.constant(boolType))
		unset, set = pick(g, "", "!")+flag, flag+" = "+pick(g, "true", "false", "true", "false", "!"+flag)
	} else {
		at := g.accumulator(intType, syntax(pick(g, "-1", "-1", "-2", "0")))
		unset = at + pick(g, " < 0", " < 0", " == -1", " <= 0")
		set = at + " = " + g.innermost().index + pick(g, "", "", "", "-3")
	}
	wins := pick(g, "", "", "$1 && ") + "(" + unset + " || e " + g.comparison() + " S)"
	return over(best, "if e := $0; "+wins+" {\nS = e\n"+set+"\n}", g.value(t), g.condition(0))
}

// bestLookup compares a function of each element with that of the best so far.
func (g *generator) bestLookup() *node {
	t, l := g.realType(), g.innermost()
	x := g.parameter(access{}.param("[]"+t.name, l.length, 0)).Name
	key := pick(g, "X", "X", "max(X, -X)", t.name+"(X*X)", "(X - $0)", "($0 / X)")
	of := func(index string) string { return strings.ReplaceAll(key, "X", x+"["+index+"]") }
	first, unset := "0", ""
	if g.chance(30) {
		first, unset = "-1", "S < 0 || "
	}
	best := g.carry(intType, syntax(first))
	wins := unset + of(l.index) + " " + g.comparison() + " " + of("S")
	return over(best, "if "+wins+" {\nS = "+l.index+"\n}", g.invariant(t))
}
