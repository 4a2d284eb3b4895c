package kernel

import (
	"fmt"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

// floatExpr converts every product and quotient explicitly, which forbids fusing it.
func (g *generator) floatExpr(t *scalar, depth int) *node {
	return g.choose(
		choice{48, func() *node { return g.binary(t, depth, "($0 + $1)", "($0 - $1)", "$T($0 * $1)") }},
		choice{7, func() *node { return expression(t, "$T($0 / $1)", g.operand(t, depth), g.expr(t, depth)) }},
		choice{2, func() *node { return expression(t, "$T($0 / "+pick(g, "2", "3", "0.1")+")", g.expr(t, depth)) }},
		choice{8, func() *node { return g.binary(t, depth, "min($0, $1)", "max($0, $1)") }},
		choice{3, func() *node {
			return g.binary(t, depth,
				"$T(math.Min(float64($0), float64($1)))", "$T(math.Max(float64($0), float64($1)))")
		}},
		choice{5, func() *node { return g.floatClamp(t, depth) }},
		choice{3, func() *node { return expression(t, "(-$0)", g.expr(t, depth)) }},
		choice{14, func() *node {
			name := pick(g, "Abs", "Abs", "Sqrt", "Sqrt", "Floor", "Ceil", "Trunc", "Round", "RoundToEven")
			return mathCall(t, name, g.expr(t, depth))
		}},
		choice{2, func() *node {
			return expression(t, "$T(math.Copysign(float64($0), float64($1)))", g.operand(t, depth), g.number(t, depth))
		}},
		choice{when(t == float64Type, 3), func() *node {
			return expression(t, "math.FMA($0, $1, $2)", g.expr(t, depth), g.operand(t, depth), g.operand(t, depth))
		}},
		choice{12, func() *node { return g.conversion(t, depth) }},
		choice{1, func() *node {
			form := fmt.Sprintf("$T(math.Float%dfrombits($0))", t.width)
			return expression(t, form, g.expr(unsignedOfWidth[t.width], depth))
		}},
		choice{when(!g.inHelper, 4), func() *node {
			return expression(t, "($0*$1 + $2)", g.smallWhole(t), g.smallWhole(t), g.operand(t, depth))
		}},
		choice{when(!g.inHelper, 2), func() *node {
			return expression(t, "$T("+pick(g, "real", "imag")+"($0))", g.expr(complexOfWidth[2*t.width], depth))
		}},
	)
}

// floatClamp favours the limits at which a vector minimum or maximum departs from Go's.
func (g *generator) floatClamp(t *scalar, depth int) *node {
	const minusZero = "math.Copysign(0, -1)"
	low := pick(g, "0", "0", "0", minusZero, minusZero, "-1", "0.5", "math.Inf(-1)")
	high := pick(g, "0", "0", minusZero, "1", "1", "6", "-0.5", pick(g, "math.Inf(1)", "math.NaN()"))
	return g.clamp(g.expr(t, depth), t.name+"("+low+")", t.name+"("+high+")")
}

func mathCall(t *scalar, name string, x *node) *node {
	if t == float64Type {
		return expression(t, "math."+name+"($0)", x)
	}
	return expression(t, "$T(math."+name+"(float64($0)))", x)
}

// number returns a float that is not NaN, for uses that would expose a NaN's
// sign or payload.
func (g *generator) number(t *scalar, depth int) *node {
	if !g.inHelper && g.chance(30) {
		return syntax("$0", g.smallWhole(t))
	}
	name := ownName + "_number_" + t.name
	g.declareOnce(name, fmt.Sprintf("func %s(x %s) %[2]s {\nif x != x {\nreturn 1\n}\nreturn x\n}", name, t.name))
	return syntax(name+"($0)", g.expr(t, depth))
}

// complexExpr multiplies only small whole numbers, since a product may be fused,
// and computed in float32. An exact complex64 product is the exception: its
// float64 terms do not round, so fusing them changes nothing.
func (g *generator) complexExpr(t *scalar, depth int) *node {
	part := floatOfWidth[t.width/2]
	return g.choose(
		choice{4, func() *node { return g.binary(t, depth, "($0 + $1)", "($0 - $1)") }},
		choice{3, func() *node { return g.wholeTerm(t) }},
		choice{when(g.exact && t.width == 64, 8), func() *node {
			g.needsExact = true
			return g.binary(t, depth, "($0 * $1)")
		}},
		choice{2, func() *node {
			return expression(t, "complex($0, $1)", g.expr(part, depth), g.operand(part, depth))
		}},
		choice{1, func() *node { return expression(t, pick(g, "(-$0)", "complex(real($0), -imag($0))"), g.leaf(t)) }},
	)
}

func (g *generator) smallWhole(t *scalar) *node {
	return g.choose(
		choice{12, func() *node { return g.load(t, trial.Small) }},
		choice{1, func() *node { return g.uniform(t, trial.Small) }},
		choice{when(t.class == floating, 2), func() *node {
			return expression(t, pick(g, "$T($0 & 3)", "$T($0 % 5)"), g.expr(g.integerType(), 1))
		}},
	).graded(small)
}

// wholeTerm returns a value that can be summed in any order, fused or not.
func (g *generator) wholeTerm(t *scalar) *node {
	if g.chance(35) {
		return g.smallWhole(t)
	}
	form := "($0 * $1)"
	if t.class == floating {
		form = pick(g, form, form, form,
			"($0 - $1)", "(($0 - $1) * ($0 - $1))", "max($0, $1)", "$T(math.Abs(float64($0 - $1)))")
	}
	return expression(t, form, g.smallWhole(t), g.smallWhole(t)).graded(term)
}

// addend returns a value whose sums do not depend on grouping.
func (g *generator) addend(t *scalar) *node {
	switch {
	case t.rounds() && !g.mayRound():
		return g.wholeTerm(t)
	case t.isInteger() && t.width > 8 && g.chance(25):
		narrow := func() *node { return convert(t, g.leaf(pick(g, byteType, int8Type, int16Type))) }
		return expression(t, pick(g, "($0 * $1)", "max($0-$1, $1-$0)", "($0 + $1)"), narrow(), narrow())
	}
	return g.value(t)
}

// transcendental stores a function of package math where nothing else reads it.
func (g *generator) transcendental() *node {
	t, fill := g.floatType(), trial.Approx
	name := pick(g, "Exp", "Exp", "Exp2", "Expm1", "Log", "Log", "Log10", "Log1p",
		"Sin", "Cos", "Tan", "Atan", "Tanh", "Erf", "Cbrt")
	argument := g.expr(t, 1)
	switch periodic := t.width == 64 && (name == "Sin" || name == "Cos" || name == "Tan"); {
	case g.mayRound():
		fill = trial.Any
	case periodic && (name == "Tan" || g.chance(50)): // package math's Tan is also off just below 1e-7
		fill = trial.Periodic
	case periodic: // package math is good to a few ULP only for moderate angles
		argument = syntax("min(max($0, -1e6), 1e6)", argument)
	}
	call := mathCall(t, name, argument)
	call.typ = nil // shrinking must not move the call to where it is compared exactly
	return syntax("$0 = $1", g.target(t, fill), call)
}
