package kernel

import (
	"fmt"
	"strings"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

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

// fixedPoint is rescaled for a few 8- or 16-bit values.
func (g *generator) fixedPoint(t *scalar) *node {
	from := pick(g, t, t, t, g.narrowType())
	operands := make([]*node, pick(g, 1, 1, 2, 2, 3))
	for i := range operands {
		operands[i] = g.leaf(from)
	}
	return g.rescaled(t, operands)
}

// rescaled widens the operands, sums their products, and rounds, shifts and
// saturates the sum to type t. Any step may be missing or off by one.
func (g *generator) rescaled(t *scalar, operands []*node) *node {
	wide := pick(g, intType, intType, int32Type, int32Type, unsignedOfWidth[32], unsignedOfWidth[16], int16Type)
	if wide.width <= t.width {
		wide = intType
	}
	from := operands[0].typ
	scale := min(pick(g, from.width, from.width-1, 1+g.r.IntN(16)), wide.valueBits()-1)
	constantWeights := g.chance(25 * len(operands))
	var sum *node
	for _, operand := range operands {
		weight := syntax(fmt.Sprint(g.r.IntN(1<<scale + 1)))
		if !constantWeights {
			weight = convert(wide, g.leaf(from))
			if !g.inHelper && g.chance(40) {
				weight = convert(wide, g.uniform(from, trial.Any))
			}
		}
		form := pick(g, "$0*$1", "$0*$1", "$0*$1", "$0*$1", "$0*$1", "$0")
		term := expression(wide, form, convert(wide, operand), weight)
		if sum != nil {
			term = expression(wide, pick(g, "($0 + $1)", "($0 + $1)", "($0 + $1)", "($0 - $1)"), sum, term)
		}
		sum = term
	}
	half := 1 << (scale - 1)
	rounding := pick(g, "($0)", fmt.Sprintf("(($0) >> %d)", scale),
		fmt.Sprintf("(($0 + %d) / %d)", half, 2*half-g.r.IntN(2)),
		fmt.Sprintf("(($0 + %d) >> %d)", half, scale),
		fmt.Sprintf("(($0 + %d) >> %d)", half+g.r.IntN(3)-1, scale))
	sum = expression(wide, rounding, sum)
	if g.chance(55) {
		low, high := 0, 1<<t.valueBits()-1+pick(g, 0, 0, 0, 0, 0, 1, -1)
		if wide.class == signed {
			low = pick(g, 0, 0, 0, 0, 0, 1, -1) - when(t.class == signed, 1<<t.valueBits())
		}
		sum = g.clamp(sum, fmt.Sprint(low), fmt.Sprint(high))
	}
	return convert(t, sum)
}

// convertingClamp narrows a value in one arm of a branch, and gives constants in the others.
func (g *generator) convertingClamp() *node {
	t, wide := g.narrowType(), pick(g, int32Type, int32Type, intType, float32Type, float64Type)
	low, high := -when(t.class == signed, 1<<t.valueBits()), 1<<t.valueBits()-1
	operand, slip := g.leaf(wide), pick(g, 0, 0, 0, 1)
	if wide.class == floating {
		operand = g.number(wide, 0)
	}
	name := g.fresh(ownName + "_saturate")
	const saturate = "func %s(x %s) %s {\nif x %s %d {\nreturn %[5]d\n}\nif x %s %d {\nreturn %d\n}\nreturn %[3]s(x)\n}"
	g.declareOnce(name, fmt.Sprintf(saturate,
		name, wide.name, t.name, pick(g, "<", "<", "<="), low, pick(g, ">", ">", ">="), high-slip, high))
	return expression(t, name+"($0)", operand)
}

// narrowRange returns an expression of a wide type whose terms have small ranges, often far from
// zero. Whether it fits narrower lanes is then a close thing.
func (g *generator) narrowRange(t *scalar, depth int) *node {
	if depth > 0 {
		x, y := g.narrowRange(t, depth-1), g.narrowRange(t, g.r.IntN(depth))
		return expression(t, pick(g, "($0 - $1)", "($0 - $1)", "($0 + $1)", "($0 + $1)", "($0 ^ $1)", "($0 * $1)",
			"($0 >> ($1 & 31))", "($0 << ($1 & 15))", "min($0, $1)"), x, y)
	}
	narrow := pick(g, byteType, byteType, unsignedOfWidth[16], int8Type, int16Type)
	start := pick(g, 0, 0, 100, 1000, 1000, 1000, 30000)
	text := fmt.Sprintf("($T($0&%d) + %d)", 1<<(1+g.r.IntN(7))-1, start)
	if narrow.width == 16 && g.chance(60) {
		text = fmt.Sprintf("$T(min(max($0, %d), %d))", start, start+pick(g, 15, 50, 127, 255))
	}
	return expression(t, text, g.load(narrow, trial.Any))
}
