package cinline

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

var (
	// Macros that #if can evaluate too.
	limits = strings.Fields(`CHAR_BIT CHAR_MIN CHAR_MAX SCHAR_MIN UCHAR_MAX SHRT_MIN USHRT_MAX INT_MIN INT_MAX UINT_MAX
		LONG_MIN LONG_MAX ULONG_MAX LLONG_MIN ULLONG_MAX INT8_MIN UINT16_MAX INT32_MIN UINT32_MAX INT64_MIN UINT64_MAX
		SIZE_MAX PTRDIFF_MIN FLT_MANT_DIG DBL_MIN_EXP UINT64_C(1) INT64_C(2) UINT32_C(3)`)
	namedIntegerValues = strings.Fields(`ZERO ONE SIXTEEN SEVENTEEN MINUS_TWO MINUS_ONE TOP_BIT UNSIGNED_FIVE FP_NAN
		sizeof(int) sizeof(SIXTEEN) sizeof('a') sizeof("ab\0") sizeof(1.f) _Alignof(short) ((int)2.75) ((_Bool)0.25)`)
	characterLiterals = strings.Fields(`'a' '~' '"' '\'' '\\' '\?' '\a' '\b' '\f' '\n' '\r' '\t' '\v' '\0'
		L'a' L'é' L'\u20ac'`)
	namedFloatValues = strings.Fields(`0.0 (-0.0) (-0.f) .5 2. 1e0f 0.1 0.1f 16777217.0 0x1.000001p0 0x1.0000010000001p0
		1.00000005960464477539062501f 1e-45f 0x1p-1074 1e-50f 3e9f 1e19 ((double)0.1L) ((float)-0x1.000001000000001p0L)
		INFINITY NAN HUGE_VAL HUGE_VALF FLT_MAX FLT_MIN FLT_EPSILON FLT_TRUE_MIN
		DBL_MAX DBL_MIN DBL_EPSILON DBL_TRUE_MIN
		M_PI M_E M_SQRT2 M_LN2 M_LN10 M_LOG2E M_1_PI`)
)

// integerLiteral spells a value near a power of two, in any base and with any suffix.
func (g randomC) integerLiteral() string {
	bits := []uint{0, 1, 3, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64}[g.IntN(13)]
	n := uint64(1)<<bits + g.Uint64N(3) - 1
	suffix := g.pick("", "", "", "u", "U", "l", "L", "ul", "LU", "ll", "LL", "ull", "LLu")
	format := g.pick("%d", "%d", "%#x", "%#X", "%#o")
	if format == "%d" && n > math.MaxInt64 { // no signed type holds it
		suffix = "u"
	}
	return fmt.Sprintf(format, n) + suffix + " " // 0xe+1 would be one token
}

func (g randomC) character() string {
	return g.pick(g.pick(characterLiterals...), fmt.Sprintf(g.pick(`'\x%x'`, `'\%o'`, `L'\x%x'`), g.IntN(256)))
}

func (g randomC) integerConstant() string {
	return g.pick(g.integerLiteral(), g.integerLiteral(), g.character(), g.pick(limits...),
		g.pick(namedIntegerValues...))
}

func (g randomC) floatConstant() string {
	value := math.Ldexp(g.Float64(), []int{0, 0, 3, 24, 33, 64, 127, -20, -130}[g.IntN(9)])
	spelling := strconv.FormatFloat(value, "eEx"[g.IntN(3)], []int{-1, 1, 6, 12, 25}[g.IntN(5)], 64)
	return g.pick(spelling+g.pick("", "f", "F"), g.pick(namedFloatValues...))
}

func (g randomC) stringLiteral() string {
	text := g.pick(`"`, `u8"`)
	for range 1 + g.IntN(5) {
		text += g.pick("a", "1", "é", `\n`, `\"`, `\\`, `\u00e9`, `\U0001F600`, `" "`, "?",
			fmt.Sprintf(`\%03o`, g.IntN(256)), fmt.Sprintf(`\x%x" "`, g.IntN(256)), `\1" "`)
	}
	return text + `"`
}

// condition writes an expression for #if, where every number has 64 bits.
func (g randomC) condition(depth int) string {
	if depth == 0 {
		return g.pick(g.integerLiteral(), g.pick(limits...), g.character(), "UNDEFINED", "defined(INT_MAX)")
	}
	x, y := g.condition(g.IntN(depth)), g.condition(g.IntN(depth))
	return "(" + g.pick(
		fmt.Sprint(g.pick("- ", "~", "!"), x),
		fmt.Sprint(x, g.pick(" + ", " - ", " * ", " & ", " | ", " ^ "), y),
		fmt.Sprint(x, " ", g.pick(tests...), " ", y),
		fmt.Sprint(x, g.pick(" << ", " >> "), g.IntN(64), g.pick("", "u")),
		fmt.Sprint(x, g.pick(" / ", " % "), g.pick("3", "-7", "10u")),
		fmt.Sprint(g.condition(0), " ? ", x, " : ", y),
	) + ")"
}

// constantFunction puts constants in each place where C evaluates them early.
func (g randomC) constantFunction(name string) string {
	g.operands, g.constant = namedIntegerValues, true
	first, length := g.expr(3), g.expr(3)
	g.operands = []string{name + "_a", name + "_b", name + "_c", "SIXTEEN"}
	return strings.NewReplacer("NAME", name).Replace(fmt.Sprintf(`
enum { NAME_a = (%s) %% 1000, NAME_b, NAME_c = -NAME_b / 3 };
#define NAME_macro %s
static const %s NAME_const = %s;
static const char NAME_text[] = %s;
void NAME(uint64_t out[8], double real[3], uint8_t i) {
	enum { length = ((%s) & 15) + 1 };
	typedef short table[length];
	out[0] = %s, out[1] = sizeof(%s), out[2] = sizeof(table);
	out[3] = NAME_text[i %% sizeof NAME_text], out[4] = sizeof NAME_text;
#if %s
	out[5] = 1;
#endif
#if %s < 0
	out[6] = 1;
#endif
	real[0] = NAME_macro, real[1] = (float)NAME_macro, real[2] = NAME_const;
}
`, first, g.pick(g.floatConstant(), g.integerLiteral()), g.pick("float", "double", "_Bool"), g.floatConstant(),
		g.stringLiteral(), length, g.expr(4), g.expr(2), g.condition(3), g.condition(2)))
}
