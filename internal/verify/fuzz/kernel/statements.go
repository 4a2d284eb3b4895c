package kernel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

// statements returns count statements with branches at most depth deep. The
// variables that they declare stay in scope.
func (g *generator) statements(count, depth int) (list []*node) {
	for range count {
		if g.chance(20) {
			list = append(list, g.local(depth)...)
		}
		if depth > 0 && g.chance(10) {
			list = append(list, g.jump())
		}
		list = append(list, g.statement(depth))
	}
	if count > 0 && g.chance(2) {
		list = append(list, g.jump())
	}
	return list
}

func (g *generator) branch(depth int) *node {
	defer g.enter()()
	return block(g.statements(pick(g, 1, 1, 1, 2), depth-1)...)
}

func (g *generator) statement(depth int) *node {
	return g.choose(
		choice{36, g.store},
		choice{12, g.idiom},
		choice{10 + when(len(g.loops) > 1, 20), g.update},
		choice{22, g.reduction},
		choice{8, g.extremum},
		choice{4, g.argExtremum},
		choice{8, g.orderedCarry},
		choice{when(g.realType().class == floating, 5), g.transcendental},
		choice{when(depth > 0, 14), func() *node { return g.ifStatement(depth) }},
		choice{when(depth > 0, 3), func() *node { return g.switchStatement(depth) }},
		choice{when(depth > 0, 3), func() *node { return g.forwardGoto(depth) }},
		choice{3, g.rareArm},
	)
}

// local declares a variable, and sometimes assigns to it under a condition.
func (g *generator) local(depth int) []*node {
	v := variable{g.fresh("t"), g.realType()}
	assignment := " := $0"
	if g.chance(20) {
		v.name, assignment = g.outerVariable(v.typ), " = $0"
	}
	list := []*node{declaration(v.name, v.name+assignment, g.value(v.typ))}
	g.values = append(g.values, v)
	if depth > 0 && g.chance(40) {
		list = append(list, declaration(v.name, "if $0 {\n"+v.name+" = $1\n}", g.condition(0), g.operand(v.typ, 1)))
	}
	return list
}

func (g *generator) store() *node {
	t := g.anyType()
	return g.choose(
		choice{90, func() *node { return syntax("$0 = $1", g.target(t, trial.Any), g.value(t)) }},
		choice{3, func() *node { return syntax("$0 = $1", g.target(t, trial.Any), g.invariant(t)) }},
		choice{2, func() *node { return syntax("$0, $1 = $1, $0", g.target(t, trial.Any), g.target(t, trial.Any)) }},
		choice{3, func() *node {
			record := g.recordType(t)
			element := g.indexed(access{write: true}, "[]"+record, g.innermost().subscript(), "")
			return syntax("$0 = "+record+"{X: $1, Y: $2}", element, g.value(t), g.operand(t, 1))
		}},
		choice{4, func() *node { return g.interleavedStores(t) }},
		choice{when(t.isInteger() && t.width > 8, 4), func() *node {
			order, bytes := g.encoded(t, true)
			form := fmt.Sprintf("%s.PutUint%d($0, $1)", order, t.width)
			return syntax(form, bytes, convert(unsignedOfWidth[t.width], g.value(t)))
		}},
	)
}

func (g *generator) interleavedStores(t *scalar) *node {
	fields, stores := g.interleaved(access{typ: t, write: true}, pick(g, 2, 3, 4)), block()
	for _, f := range g.r.Perm(len(fields)) {
		stores.kids = append(stores.kids, syntax(fields[f].text+" = $0", g.operand(t, 1)))
	}
	return stores
}

// update accumulates in memory. An element that several iterations update is a
// sum that may be regrouped.
func (g *generator) update() *node {
	t := g.realType()
	switch {
	case g.chance(15):
		return syntax("$0 = "+pick(g, "min", "max")+"($0, $1)", g.target(t, trial.Any), g.value(t))
	case t.isInteger():
		operator := pick(g, "+=", "+=", "+=", "-=", "*=", "^=", "|=")
		return syntax("$0 "+operator+" $1", g.target(t, trial.Any), g.addend(t))
	case !g.mayRound():
		return syntax(pick(g, "$0 += $1", "$0 += $1", "$0 -= $1"), g.target(t, trial.Total), g.wholeTerm(t))
	}
	return syntax(pick(g, "$0 += $1", "$0 = "+t.name+"($0*$2) + $1"), g.target(t, trial.Any), g.value(t), g.leaf(t))
}

func (g *generator) ifStatement(depth int) *node {
	condition := g.condition(pick(g, 0, 0, 1))
	if g.chance(60) {
		return syntax("if $0 {\n$1\n}", condition, g.branch(depth))
	}
	return syntax("if $0 {\n$1\n} else {\n$2\n}", condition, g.branch(depth), g.branch(depth))
}

func (g *generator) switchStatement(depth int) *node {
	last := pick(g, "", "default:\n$2\n")
	kids := []*node{g.branch(depth), g.branch(depth), block()}
	if last != "" {
		kids[2] = g.branch(depth)
	}
	if g.chance(50) {
		kids = append(kids, g.condition(0), g.condition(0))
		return syntax("switch {\ncase $3:\n$0\ncase $4:\n$1\n"+last+"}", kids...)
	}
	return syntax("switch $3 & 3 {\ncase 0:\n$0\n"+pick(g, "", "", "", "fallthrough\n")+"case 1, 3:\n$1\n"+last+"}",
		append(kids, g.expr(g.integerType(), 1))...)
}

// forwardGoto is a branch written with jumps.
func (g *generator) forwardGoto(depth int) *node {
	labels := strings.NewReplacer("ELSE", g.fresh("skip"), "END", g.fresh("end"))
	if g.chance(60) {
		return syntax(labels.Replace("{\nif $0 {\ngoto END\n}\n{\n$1\n}\nEND:\n}"), g.condition(0), g.branch(depth))
	}
	const form = "{\nif $0 {\ngoto ELSE\n}\n{\n$1\n}\ngoto END\nELSE:\n{\n$2\n}\nEND:\n}"
	return syntax(labels.Replace(form), g.condition(0), g.branch(depth), g.branch(depth))
}

// rareArm does something costly in few iterations, so that whole vectors can skip it.
func (g *generator) rareArm() *node {
	t := g.integerType()
	test := expression(boolType, "($0 >= "+pick(g, "100", "99", "95")+")", g.load(g.realType(), trial.Rare))
	return syntax("if $0 {\n$1\n}", test, g.choose(
		choice{2, g.transcendental},
		choice{2, func() *node {
			return g.storeOrSum(expression(t, pick(g, "($0 / $1)", "($0 % $1)"), g.leaf(t), g.load(t, trial.NonZero)))
		}},
		choice{1, func() *node {
			const form = "e := $0\nfor range int($1 & 7) {\ne = e*e + 3\n}\n$2 = e"
			return syntax(form, g.leaf(t), g.leaf(t), g.target(t, trial.Any))
		}},
	))
}

// continueOf starts the next iteration of l. Inside a loop that steps in its
// body it needs the label, or shrinking could make it skip that loop's step.
func (g *generator) continueOf(l *loop) *node {
	text := "continue"
	stepsInBody := func(outer *loop) bool { return outer != l && outer.advance != nil }
	if l != g.innermost() || g.chance(25) || slices.ContainsFunc(g.loops, stepsInBody) {
		text += " " + l.label
	}
	if l.advance != nil {
		return syntax("$0\n"+text, l.advance)
	}
	return syntax(text)
}

// jump leaves the iteration or the loop. Exits are mostly rare, so that the
// vector code runs before they are taken.
func (g *generator) jump() *node {
	if g.chance(30) {
		return syntax("if $0 {\n$1\n}", g.condition(0), g.continueOf(g.innermost()))
	}
	test := fmt.Sprint("($0 ", pick(g, "== ", ">= "), trial.Sentinel, ")")
	condition := expression(boolType, test, g.load(g.realType(), trial.Rare))
	if g.chance(30) {
		condition = expression(boolType, pick(g, "($0 && $1)", "($1 && $0)", "$1"), condition, g.condition(0))
	}
	index := g.innermost().index
	return syntax("if $0 {\n$1\n}", condition, g.choose(
		choice{3, func() *node { return syntax("break") }},
		choice{1 + when(len(g.loops) > 1, 3), func() *node { return syntax("break " + pick(g, g.loops...).label) }},
		choice{when(len(g.loops) > 1, 8), func() *node { return g.continueOf(g.loops[g.r.IntN(len(g.loops)-1)]) }},
		choice{2, func() *node { return syntax(g.result(intType, syntax("-1")) + " = " + index + "\nbreak") }},
		choice{1, func() *node { return syntax("return RESULTS") }},
		choice{3, func() *node {
			return syntax("return RESULTS[" + g.result(intType, syntax("-1")) + "=" + index + "]")
		}},
		choice{2, func() *node { return syntax(pick(g, `panic("bad element")`, "panic("+index+")")) }},
	))
}
