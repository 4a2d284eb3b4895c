package kernel

import "fmt"

// helperCall declares a function or method with loops and early returns, and calls it.
func (g *generator) helperCall(t *scalar, depth int) *node {
	a, b := variable{"a", t}, variable{"b", g.realType()}
	leave := g.enter()
	g.scope = scope{values: []variable{a, b}, inHelper: true}
	body := block()
	for range pick(g, 0, 1, 1, 2) {
		body.kids = append(body.kids, g.choose(
			choice{3, func() *node {
				return syntax("if $0 {\n"+pick(g, "return", "return", "a =")+" $1\n}", g.condition(0), g.operand(t, 1))
			}},
			choice{2, func() *node { return g.helperLoop(t) }},
		))
	}
	result := g.expr(t, 1)
	leave()
	name := g.fresh(ownName + "_helper")
	head, call := "func %s(a %s, b %s) %[2]s {", name+"($0, $1)"
	if g.chance(35) {
		head = "type %s struct{ b %[3]s }\n\nfunc (h %[1]s) apply(a %[2]s) %[2]s {"
		call = "(" + name + "{$1}).apply($0)"
		body.kids = append([]*node{syntax("b := h.b\n_ = b")}, body.kids...)
	}
	g.declareOnce(name, fmt.Sprintf(head, name, t.name, b.typ.name)+"\n$0\nreturn $1\n}", body, result)
	return expression(t, call, g.expr(t, depth), g.operand(b.typ, depth))
}

// helperLoop steps the helper's parameter a, for a constant or a varying count.
func (g *generator) helperLoop(t *scalar) *node {
	step := "a = $0"
	if t.rounds() {
		step = "a = " + t.name + "(a*0.5) + $0" // never a sum, which could be regrouped
	}
	count := g.choose(
		choice{3, func() *node { return syntax(fmt.Sprint(pick(g, 2, 3, 4, 8, 17))) }},
		choice{2, func() *node { return syntax("int($0&7)", g.leaf(g.integerType())) }},
	)
	defer g.enter()()
	g.values = append(g.values, variable{"k", intType})
	leave := pick(g, "return $1", "return $1", "break", "continue")
	exit := syntax("if $0 {\n"+leave+"\n}", g.condition(0), g.operand(t, 0))
	body := []*node{exit, syntax(step, g.expr(t, 1))}
	return syntax("for k, limit := 0, $0; k < limit; k++ {\n$1\n}", count, block(body[when(g.chance(30), 1):]...))
}
