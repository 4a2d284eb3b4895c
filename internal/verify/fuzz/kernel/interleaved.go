package kernel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

var fieldNames = strings.Split("XYZWABCD", "")

func (g *generator) fieldCount() int {
	if step := g.innermost().step; step > 1 {
		return step
	}
	return pick(g, 2, 2, 2, 3, 3, 4, 4, 4, 5, 6, 8)
}

// interleaved returns the count adjacent numbers that belong to an iteration,
// in a flat slice or in a slice of structs or arrays.
func (g *generator) interleaved(a access, count int) (fields []*node) {
	l, t := g.innermost(), a.typ
	typ, length, slack := t.name, l.length, 0
	var place func(field int) string
	switch roll := g.r.IntN(100); {
	case l.advancing:
		return g.window(l, a, count)
	case l.step == count:
		slack, place = count-1, func(f int) string { return fmt.Sprintf("[%s+%d]", l.index, f) }
	case roll < 25:
		typ = fmt.Sprint(ownName, "_record", count, "_", t.name)
		g.declareOnce(typ, fmt.Sprintf("type %s struct{ %s %s }", typ, strings.Join(fieldNames[:count], ", "), t.name))
		place = func(f int) string { return "[" + l.index + "]." + fieldNames[f] }
	case roll < 35:
		typ = fmt.Sprintf("[%d]%s", count, t.name)
		place = func(f int) string { return fmt.Sprintf("[%s][%d]", l.index, f) }
	default:
		length = product(fmt.Sprint(count), length)
		place = func(f int) string { return fmt.Sprintf("[%d*%s+%d]", count, l.index, f) }
	}
	name := g.parameter(a.param("[]"+typ, length, slack)).Name
	for f := range count {
		fields = append(fields, expression(t, name+place(f)))
	}
	return fields
}

// fieldwise does the same, or nearly the same, to every field of an element.
func (g *generator) fieldwise() *node {
	t, count := pick(g, g.realType(), g.realType(), byteType, byteType, int16Type, float32Type), g.fieldCount()
	// In a nest, a float that is updated in place could be a sum.
	inPlace := g.chance(40) && (len(g.loops) == 1 || !t.rounds())
	if g.innermost().step <= 1 && g.chance(20) {
		return g.partwise(inPlace && len(g.loops) == 1)
	}
	out := g.interleaved(access{typ: t, write: true}, count)
	in := out
	if !inPlace {
		in = g.interleaved(access{typ: t}, count)
	}
	values := g.perField(in, g.interleaved(access{typ: t}, count))
	order := g.r.Perm(count)
	if g.chance(80) {
		slices.Sort(order)
	}
	stores := block()
	var targets, operands []string
	for _, f := range order[:count-when(g.chance(20), 1)] {
		stores.kids = append(stores.kids, syntax(out[f].text+" = $0", values[f]))
		targets, operands = append(targets, out[f].text), append(operands, fmt.Sprint("$", f))
	}
	if g.chance(35) {
		return syntax(strings.Join(targets, ", ")+" = "+strings.Join(operands, ", "), values...)
	}
	return stores
}

// partwise is fieldwise for complex numbers.
func (g *generator) partwise(inPlace bool) *node {
	t := complexOfWidth[pick(g, 64, 128)]
	element := func(a access) string { return g.indexed(a, "[]"+t.name, g.innermost().subscript(), "").String() }
	if g.chance(30) {
		if inPlace {
			return syntax(element(access{fill: trial.Total, write: true})+" *= $0", g.smallWhole(t))
		}
		return syntax("$0 = $1", g.target(t, trial.Any), g.complexExpr(t, 1))
	}
	parts := func(z string) []*node {
		part := floatOfWidth[t.width/2]
		return []*node{expression(part, "real("+z+")"), expression(part, "imag("+z+")")}
	}
	out := element(access{typ: t, write: true})
	in := out
	if !inPlace {
		in = element(access{typ: t})
	}
	form := out + " = complex(" + pick(g, "$0, $1", "$0, $1", "$1, $0", "-$1, $0", "$0, -$1") + ")"
	return syntax(form, g.perField(parts(in), parts(element(access{typ: t})))...)
}

// perField applies one random formula to each of the fields.
func (g *generator) perField(fields, others []*node) (values []*node) {
	t, count := fields[0].typ, len(fields)
	shared := pick(g, g.uniform(t, trial.Any), g.leaf(t), fields[count-1])
	formula, odd, oddField := g.formula(t), g.formula(t), g.r.IntN(5*count)
	turn, mirror, ownConstants := pick(g, 0, 0, 0, 0, 1), g.chance(15), g.chance(25)
	second := pick(g, others, others, fields, nil)
	for f := range count {
		from := (f + turn) % count
		if mirror {
			from = count - 1 - f
		}
		operands := map[string]*node{"FIELD": fields[from], "SHARED": shared, "SECOND": g.uniform(t, trial.Any)}
		if second != nil {
			operands["SECOND"] = second[f]
		}
		own := formula
		if f == oddField {
			own = pick(g, odd, fields[f], g.constant(t))
		}
		values = append(values, own.mapLeaves(func(leaf *node) *node {
			if operand := operands[leaf.text]; operand != nil {
				return operand
			}
			if ownConstants && leaf.isConstant {
				return g.constant(leaf.typ)
			}
			return leaf
		}))
	}
	return values
}

// formula returns an expression of the placeholders FIELD, SECOND and SHARED.
func (g *generator) formula(t *scalar) *node {
	defer g.enter()()
	field := variable{"FIELD", t}
	g.scope = scope{values: []variable{field, field, field, {"SECOND", t}, {"SHARED", t}}, inHelper: true}
	return g.choose(
		choice{3, func() *node { return g.expr(t, pick(g, 1, 1, 2)) }},
		choice{2, func() *node {
			form := pick(g, "($0 + $1)", "$T($0 * $1)", "max($0, $1)")
			return expression(t, form, expression(t, field.name), g.operand(t, 0))
		}},
		choice{when(t.isInteger() && t.width <= 16, 3), func() *node { return g.fixedPoint(t) }},
	)
}
