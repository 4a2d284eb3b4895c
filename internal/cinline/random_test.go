package cinline

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var (
	integerTypes = strings.Split("_Bool,char,int8_t,uint8_t,short,uint16_t,int,unsigned,long,size_t,int64_t,uint64_t", ",")
	edgeValues   = strings.Fields(`0 1 2 7 -1 127 128 255 0x8000 65535 'a' '\xf0' 2147483647 0x80000000 2147483648 4294967295u
		1u 3L 5ull INT32_MIN INT64_MIN INT64_MAX UINT64_MAX sizeof(int)`)
)

// A randomC writes integer code that is defined for every argument, given that
// signed overflow wraps, as it does in the comparing test.
type randomC struct{ *rand.Rand }

func (g randomC) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g randomC) expr(depth int) string {
	if depth == 0 {
		return g.pick("a", "b", "c", "p[1]", "a", "b", g.pick(edgeValues...), g.pick(edgeValues...))
	}
	sub := func() string { return g.expr(g.IntN(depth)) }
	switch g.IntN(12) {
	case 0:
		return fmt.Sprintf("(%s(%s))", g.pick("-", "~", "!", "+"), sub())
	case 1, 2:
		return fmt.Sprintf("((%s)%s)", g.pick(integerTypes...), sub())
	case 3:
		return fmt.Sprintf("(%s %s %s)", sub(), g.pick("<<", ">>"), g.count(sub()))
	case 4:
		return fmt.Sprintf("(%s %s %s)", sub(), g.pick("/", "%"), g.divisor(sub()))
	case 5:
		return fmt.Sprintf("(%s %s %s)", sub(), g.pick("<", "<=", ">", ">=", "==", "!=", "&&", "||", ","), sub())
	case 6:
		x, y := sub(), sub()
		test := fmt.Sprint(x, g.pick(" < ", " >= "), y)
		return fmt.Sprintf("(%s ? %s : %s)", g.pick(test, test, sub()), x, y)
	}
	return fmt.Sprintf("(%s %s %s)", sub(), g.pick("+", "-", "*", "&", "|", "^"), sub())
}

func (g randomC) count(x string) string   { return g.pick("("+x+" & 31)", fmt.Sprint(g.IntN(32))) }
func (g randomC) divisor(x string) string { return g.pick("(("+x+" & 255) + 1)", "3", "-7", "10u") }

func (g randomC) statement() string {
	target, x := g.pick("a", "b", "p[0]", "p[1]"), g.expr(3)
	switch g.IntN(8) {
	case 0:
		return fmt.Sprint(target, g.pick(" <<= ", " >>= "), g.count(x))
	case 1:
		return fmt.Sprint(target, g.pick(" /= ", " %= "), g.divisor(x))
	case 2:
		return "c ^= " + g.pick(target+"++", "--"+target, "("+target+" += "+g.pick(edgeValues...)+")")
	case 3:
		return fmt.Sprintf("c = %s %s %s--", x, g.pick("&&", "||", "? 5 :"), target)
	}
	return fmt.Sprint(target, g.pick(" = ", " += ", " -= ", " *= ", " &= ", " |= ", " ^= "), x)
}

func randomFunctions(seed uint64, count int) string {
	g := randomC{rand.New(rand.NewPCG(seed, 0))}
	var out strings.Builder
	out.WriteString("#include <stdint.h>\n")
	for i := range count {
		typ := func() string { return g.pick(integerTypes...) }
		fmt.Fprintf(&out, "%s f%d(%s a, %s b, %s c, %s p[2], uint64_t out[4]) {\n", typ(), i, typ(), typ(), typ(), typ())
		fmt.Fprintf(&out, "\t%s;\n\t%s;\n\tout[0] = a, out[1] = b, out[2] = c;\n", g.statement(), g.statement())
		fmt.Fprintf(&out, "\tout[3] = %s;\n\treturn %s;\n}\n", g.expr(5), g.expr(4))
	}
	return out.String()
}
