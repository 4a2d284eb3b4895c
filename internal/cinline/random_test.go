package cinline

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var (
	integerTypes = strings.Split("_Bool,char,int8_t,uint8_t,short,uint16_t,"+
		"int,unsigned,long,size_t,int64_t,uint64_t", ",")
	tests = strings.Fields("< <= > >= == != && ||")
)

// A randomC writes code that is defined for every argument, given that signed
// overflow wraps, as it does in the comparing test.
type randomC struct {
	*rand.Rand
	operands []string // the variables or named constants in scope
	constant bool     // it writes constant expressions, which have no comma
}

func (g randomC) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g randomC) expr(depth int) string {
	if depth == 0 {
		return g.pick(g.pick(g.operands...), g.pick(g.operands...), g.pick(g.operands...), g.integerConstant())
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
		if !g.constant && g.IntN(9) == 0 {
			return fmt.Sprintf("(%s, %s)", sub(), sub())
		}
		return fmt.Sprintf("(%s %s %s)", sub(), g.pick(tests...), sub())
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
		return "c ^= " + g.pick(target+"++", "--"+target, "("+target+" += "+g.integerConstant()+")")
	case 3:
		return fmt.Sprintf("c = %s %s %s--", x, g.pick("&&", "||", "? 5 :"), target)
	}
	return fmt.Sprint(target, g.pick(" = ", " += ", " -= ", " *= ", " &= ", " |= ", " ^= "), x)
}

func (g randomC) integerFunction(name string) string {
	g.operands = []string{"a", "b", "c", "p[1]", "a", "b"}
	typ := func() string { return g.pick(append(integerTypes, "enum small", "enum negative")...) }
	return fmt.Sprintf(`%s %s(%s a, %s b, %s c, %s p[2], uint64_t out[4]) {
	%s;
	%s;
	out[0] = a, out[1] = b, out[2] = c;
	out[3] = %s;
	return %s;
}
`, typ(), name, typ(), typ(), typ(), typ(), g.statement(), g.statement(), g.expr(5), g.expr(4))
}

const randomPrelude = `#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>

enum small { ZERO, ONE, SIXTEEN = 16, SEVENTEEN };
enum negative { MINUS_TWO = -2, MINUS_ONE };
enum { TOP_BIT = 0x80000000 };
enum { UNSIGNED_FIVE = 5u };

static float same_float(float x) { return x; }
static double same_double(double x) { return x; }
static double product(double x, double y) { return x * y; }
#define WITHIN(type, low, high, x) ((x) > (low) && (x) < (high) ? (type)(x) : 0)
`

// randomFunctions returns count functions, which take turns to test integers, floats and constants.
func randomFunctions(seed uint64, count int) string {
	g := randomC{Rand: rand.New(rand.NewPCG(seed, 0))}
	kinds := []func(name string) string{g.integerFunction, g.floatFunction, g.constantFunction}
	var out strings.Builder
	out.WriteString(randomPrelude)
	for i := range count {
		out.WriteString(kinds[i%len(kinds)](fmt.Sprint("f", i)))
	}
	return out.String()
}
