package kernel

import (
	"fmt"
	"strings"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

// expr returns an expression that is not constant, since the compiler rejects
// constant arithmetic that overflows.
func (g *generator) expr(t *scalar, depth int) *node {
	if depth <= 0 || g.chance(15) {
		return g.leaf(t)
	}
	if t.class != boolean && t.class != complexNumber && !g.inHelper && g.chance(5) {
		return g.helperCall(t, depth-1)
	}
	switch t.class {
	case boolean:
		return g.condition(depth - 1)
	case floating:
		return g.floatExpr(t, depth-1)
	case complexNumber:
		return g.complexExpr(t, depth-1)
	}
	return g.integerExpr(t, depth-1)
}

func (g *generator) value(t *scalar) *node { return g.expr(t, pick(g, 0, 1, 1, 1, 2, 2, 3)) }

// operand returns an expression that may be constant or uniform.
func (g *generator) operand(t *scalar, depth int) *node {
	if g.chance(30) {
		return g.invariant(t)
	}
	return g.expr(t, depth)
}

func (g *generator) invariant(t *scalar) *node {
	if g.inHelper || g.chance(65) {
		return g.constant(t)
	}
	return g.uniform(t, trial.Any)
}

func (g *generator) leaf(t *scalar) *node {
	var matching []variable
	for _, v := range g.values {
		if v.typ == t {
			matching = append(matching, v)
		}
	}
	switch {
	case len(matching) > 0 && (g.inHelper || g.chance(50)):
		return expression(t, pick(g, matching...).name)
	case g.inHelper:
		return g.converted(t, expression(g.values[0].typ, g.values[0].name))
	case t.class < complexNumber && g.chance(4):
		return convert(t, expression(intType, pick(g, g.loops...).index))
	}
	return g.load(t, trial.Any)
}

func (g *generator) constant(t *scalar) *node {
	text := pick(g, "0", "1", "2", "3", "7", "10", "100", "127")
	switch {
	case t.class == boolean:
		return expression(t, pick(g, "true", "false"))
	case t.rounds():
		text = pick(g, "0", "1", "-1", "2", "0.5", "-2.5", "0.1", "3", "100", "1e10")
	case g.chance(15):
		text = fmt.Sprintf("%#x", g.r.Uint64()>>(64-t.valueBits()))
	case g.chance(15):
		text = fmt.Sprintf("1<<%d - 1", pick(g, t.valueBits(), 1+g.r.IntN(t.valueBits())))
	case t.class == signed && g.chance(25):
		text = pick(g, "-1", "-3", "-128", fmt.Sprint("-1 << ", t.width-1))
	}
	constant := expression(t, "$T("+text+")")
	constant.isConstant = true
	return constant
}

// converted returns the real number x as a value of any real type or bool.
func (g *generator) converted(t *scalar, x *node) *node {
	switch {
	case t.class == boolean:
		return expression(t, "($0 > 0)", x)
	case !t.isInteger() || x.typ.isInteger():
		return convert(t, x)
	}
	// Go leaves the conversion of a float that does not fit to the implementation.
	low := "x >= 0"
	if t.class == signed {
		low = fmt.Sprint("x > -(1 << ", t.valueBits(), ")")
	}
	name := fmt.Sprint(ownName, "_", x.typ.name, "_to_", t.name)
	g.declareOnce(name, fmt.Sprintf("func %s(x %s) %s {\nif %s && x < 1<<%d {\nreturn %[3]s(x)\n}\nreturn 0\n}",
		name, x.typ.name, t.name, low, t.valueBits()))
	return expression(t, name+"($0)", x)
}

func (g *generator) conversion(t *scalar, depth int) *node {
	from := pick(g, g.realType(), g.realType(), g.integerType(), pick(g, integerTypes...), g.floatType())
	return g.converted(t, g.expr(from, depth))
}

func (g *generator) binary(t *scalar, depth int, forms ...string) *node {
	return expression(t, pick(g, forms...), g.expr(t, depth), g.operand(t, depth))
}

// clamp limits x on one side or both, in one of the usual spellings.
func (g *generator) clamp(x *node, low, high string) *node {
	t := x.typ
	form := pick(g, "min(max($0, LO), HI)", "max(LO, min(HI, $0))", "max($0, LO)", "min($0, HI)")
	switch {
	case g.chance(35):
		name := g.fresh(ownName + "_clamp")
		const clamp = "func %s(x %s) %[2]s {\nif %s {\n%s %s\n}\nif %s {\nreturn %s\n}\nreturn x\n}"
		g.declareOnce(name, fmt.Sprintf(clamp, name, t.name,
			fmt.Sprintf(pick(g, "x < %s", "x <= %s", "!(x > %s)"), low), pick(g, "return", "x ="), low,
			fmt.Sprintf(pick(g, "x > %s", "x >= %s", "!(x < %s)"), high), high))
		form = name + "($0)"
	case t.class == floating && g.chance(20):
		form = pick(g, "$T(math.Min(math.Max(float64($0), float64(LO)), float64(HI)))",
			"$T(math.Max(float64(LO), float64($0)))")
	}
	return expression(t, strings.NewReplacer("LO", low, "HI", high).Replace(form), x)
}

func (g *generator) condition(depth int) *node {
	return g.choose(
		choice{60, func() *node {
			t := g.realType()
			operator := pick(g, "<", "<", "<=", ">", ">", ">=", "==", "!=")
			return expression(boolType, "($0 "+operator+" $1)", g.expr(t, depth), g.operand(t, depth))
		}},
		choice{when(depth > 0, 30), func() *node {
			form := pick(g, "($0 && $1)", "($0 && $1)", "($0 || $1)", "($0 || $1)", "($0 != $1)", "(!$0 && $1)")
			return expression(boolType, form, g.condition(depth-1), g.condition(depth-1))
		}},
		choice{6, func() *node {
			form := pick(g, "($0&1 == 0)", "($0&4 != 0)", "($0%3 == 0)")
			return expression(boolType, form, g.expr(g.integerType(), depth))
		}},
		choice{when(g.realType().class == floating, 8), func() *node {
			t := g.floatType()
			if g.chance(25) {
				return expression(boolType, "math.Signbit(float64($0))", g.number(t, depth))
			}
			form := pick(g, "math.IsNaN(float64($0))", "math.IsInf(float64($0), 0)", "math.IsInf(float64($0), -1)",
				"($0 != $0)")
			return expression(boolType, form, g.expr(t, depth))
		}},
		choice{when(!g.inHelper, 5), func() *node { return g.leaf(boolType) }},
		choice{when(!g.inHelper, 2), func() *node { return g.uniform(boolType, trial.Any) }},
		choice{when(!g.inHelper, 8), g.indexCondition},
	)
}
