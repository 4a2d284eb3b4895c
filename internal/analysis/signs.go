package analysis

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Signs finds and remembers which floats cannot be negative. They may still be NaN.
type Signs map[*ir.Value]bool

// NonNegative reports whether v is never under zero.
func (signs Signs) NonNegative(v *ir.Value) bool {
	if _, known := signs[v]; !known {
		signs[v] = signs.derive(v)
	}
	return signs[v]
}

func (signs Signs) all(values ...*ir.Value) bool {
	return !slices.ContainsFunc(values, func(v *ir.Value) bool { return !signs.NonNegative(v) })
}

func (signs Signs) product(x, y *ir.Value) bool { return x == y || signs.all(x, y) }

func (signs Signs) derive(v *ir.Value) bool {
	if !v.Kind().IsFloat() {
		return v.Kind().IsInt() && !v.Kind().IsSigned()
	}
	switch v.Op {
	case ir.OpConst:
		return v.Kind().Decode(v.Imm) >= 0
	case ir.OpAbs, ir.OpSqrt:
		return true
	case ir.OpMath:
		return slices.Contains([]string{"Exp", "Exp2", "Erfc", "Hypot"}, ir.MathNames[v.Imm])
	case ir.OpAdd, ir.OpConvert, ir.OpMin, ir.OpMathMin, ir.OpLesser:
		return signs.all(v.Args...)
	case ir.OpMul:
		return signs.product(v.Args[0], v.Args[1])
	case ir.OpMulAdd:
		return signs.product(v.Args[0], v.Args[1]) && signs.NonNegative(v.Args[2])
	case ir.OpSelect:
		return signs.all(v.Args[1:]...)
	case ir.OpMax, ir.OpMathMax:
		return signs.NonNegative(v.Args[0]) || signs.NonNegative(v.Args[1])
	case ir.OpGreater:
		return signs.NonNegative(v.Args[1])
	}
	return false
}

// Rises reports whether a reduction is a sum to which nothing negative is added.
func Rises(param *ir.Value) bool {
	links, signs := Links(param), Signs{}
	for link := range links {
		signs[link] = true
	}
	for link := range links {
		if link.Op == ir.OpMul || link.Op.Lanewise() && !signs.derive(link) {
			return false
		}
	}
	return true
}
