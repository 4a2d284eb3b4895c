package cinline

import "fmt"

// floatRanges gives each integer type open bounds, within which a float converts to it.
var floatRanges = []string{
	"char, CHAR_MIN - 1, CHAR_MAX + 1", "int8_t, -129, 128", "uint8_t, -1, 256", "short, -32769, 32768",
	"uint16_t, -1, 65536", "int, -0x1p31, 0x1p31", "unsigned, -1, 0x1p32", "long, -0x1p63, 0x1p63",
	"uint64_t, -1, 0x1p64",
}

func (g randomC) floatType() string { return g.pick("float", "double") }

// floatExpr writes an expression of a float type. C rounds each of its products
// before any sum sees it, so the Go must give the same bits wherever it fuses.
func (g randomC) floatExpr(depth int) string {
	if depth == 0 {
		return g.pick("x", "y", "q[1]", "x", g.floatConstant(), g.floatConstant())
	}
	sub := func() string { return g.floatExpr(g.IntN(depth)) }
	switch t := g.floatType(); g.IntN(10) {
	case 0:
		return fmt.Sprintf("(%s(%s))", g.pick("-", "+", "("+t+")"), sub())
	case 1:
		return fmt.Sprintf("((%s)%s)", t, g.number(depth-1))
	case 2, 3:
		return fmt.Sprintf("(%s(%s))", g.pick("("+t+")", "same_"+t), g.product(depth-1))
	case 4:
		return fmt.Sprintf("(%s ? %s : %s)", g.number(depth-1), sub(), g.number(depth-1))
	case 5:
		name := g.pick("fabs", "sqrt", "floor", "round", "rint", "trunc")
		return fmt.Sprintf("%s%s(%s)", name, g.pick("", "f"), sub())
	case 6:
		return fmt.Sprintf("%s(%s, %s)", g.pick("product", "fdim", "fdimf", "fmodf"), sub(), g.number(depth-1))
	case 7:
		return fmt.Sprintf("%s(%s, %s, %s)", g.pick("fma", "fmaf"), sub(), sub(), sub())
	}
	return fmt.Sprintf("(%s %s %s)", sub(), g.pick("+", "-"), g.number(depth-1))
}

func (g randomC) product(depth int) string {
	x := fmt.Sprint(g.floatExpr(depth), g.pick(" * ", " * ", " / "), g.pick(g.number(depth), "x", "y", "4"))
	return g.pick(x, x, "-("+x+")", "n & 1 ? "+x+" : y")
}

// number writes an expression of any arithmetic type.
func (g randomC) number(depth int) string {
	switch x := g.floatExpr(depth); g.IntN(8) {
	case 0, 1:
		return g.expr(min(depth, 1))
	case 2:
		return fmt.Sprintf("WITHIN(%s, %s)", g.pick(floatRanges...), x)
	case 3:
		return fmt.Sprintf("(%s %s %s)", x, g.pick(tests...), g.number(depth/2))
	case 4:
		return fmt.Sprintf("(%s(%s))", g.pick("!", "(_Bool)", "!!isnan", "!!isinf", "!isfinite"), x)
	default:
		return x
	}
}

func (g randomC) floatStatement() string {
	target := g.pick("x", "y", "q[0]", "q[1]")
	switch g.IntN(6) {
	case 0:
		return fmt.Sprint(target, " = ", g.product(1))
	case 1:
		return g.pick(target+"++", "--"+target)
	case 2: // in a range where the result fits every integer type
		return fmt.Sprint("n &= 31, n ", g.pick("+=", "*=", "/="), g.pick(" 0.3f", " 2.5", " 0x1.8p1f"))
	}
	return fmt.Sprint(target, g.pick(" = ", " += ", " -= ", " *= ", " /= "), g.number(2))
}

func (g randomC) floatFunction(name string) string {
	g.operands = []string{"n", "m"}
	usual := g.floatType() // a conversion between the two would hide fusing
	typ := func() string { return g.pick(usual, usual, g.floatType()) }
	return fmt.Sprintf(`%s %s(%s x, %s y, %s q[2], %s n, %s m, double out[4]) {
	%s t = %s;
	%s;
	%s;
	out[0] = t + x, out[1] = y + q[0], out[2] = n;
	out[3] = %s;
	return %s;
}
`, typ(), name, typ(), typ(), typ(), g.pick(integerTypes...), g.pick(integerTypes...),
		typ(), g.product(g.IntN(2)), g.floatStatement(), g.floatStatement(), g.number(4), g.number(3))
}
