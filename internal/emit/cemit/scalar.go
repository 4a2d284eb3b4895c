package cemit

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
)

// In a formula, $a to $d are the arguments as they are held, $A and $B the
// first two with their sign, and $w is their width in bits.

// operators mean the same for scalars and for whole vectors.
var operators = map[ir.Op]string{
	ir.OpAdd: "$a + $b", ir.OpSub: "$a - $b", ir.OpMul: "$a * $b", ir.OpDiv: "$a / $b", ir.OpNeg: "-$a",
	ir.OpAnd: "$a & $b", ir.OpOr: "$a | $b", ir.OpXor: "$a ^ $b", ir.OpAndNot: "$a & ~$b", ir.OpNot: "~$a",
	ir.OpEq: "$a == $b", ir.OpLt: "$A < $B", ir.OpLe: "$A <= $B", ir.OpInRange: "$a < $b",
}

var boolFormulas = map[ir.Op]string{ir.OpNot: "!$a", ir.OpAndNot: "$a && !$b", ir.OpMaskBits: "$a"}

var floatFormulas = map[ir.Op]string{
	ir.OpMin:     "MIN$w($a, $b)",
	ir.OpMax:     "MAX$w($a, $b)",
	ir.OpMathMin: "$a == -as_f32(0x7f800000u) ? $a : $b == -as_f32(0x7f800000u) ? $b : MIN$w($a, $b)",
	ir.OpMathMax: "$a == as_f32(0x7f800000u) ? $a : $b == as_f32(0x7f800000u) ? $b : MAX$w($a, $b)",
	ir.OpLesser:  "$a < $b ? $a : $b", ir.OpGreater: "$a > $b ? $a : $b",
	ir.OpAbs: "MATH$w(fabs)($a)", ir.OpSqrt: "MATH$w(sqrt)($a)", ir.OpFloor: "MATH$w(floor)($a)",
	ir.OpCeil:  "MATH$w(ceil)($a)",
	ir.OpTrunc: "MATH$w(trunc)($a)", ir.OpRoundEven: "MATH$w(rint)($a)",
	ir.OpFMA: "MATH$w(fma)($a, $b, $c)", ir.OpMulAdd: "MATH$w(fma)($a, $b, $c)",
	ir.OpTwoProducts: "(f32)((f64)$a * $b + (f64)$c * $d)",
}

var intFormulas = map[ir.Op]string{
	ir.OpDiv: "$b == 0 ? 0 : $a / $b", ir.OpRem: "$b == 0 ? 0 : $a % $b",
	ir.OpShl: "$b < $w ? $a << $b : 0", ir.OpShr: "$b < $w ? $a >> $b : 0",
	ir.OpMin: "$A < $B ? $a : $b", ir.OpMax: "$A > $B ? $a : $b", ir.OpLesser: "$A < $B ? $a : $b",
	ir.OpGreater: "$A > $B ? $a : $b",
	ir.OpAbs:     "$A < 0 ? -$a : $a", ir.OpAbsDiff: "$A < $B ? $b - $a : $a - $b",
	ir.OpAverage:  "((i64)$A + $B + 1) >> 1",
	ir.OpPopCount: "POPCOUNT($a)", ir.OpTrailingZeros: "POPCOUNT((u$w)(~$a & ($a - 1)))",
	ir.OpLeadingZeros: "$a == 0 ? $w : CLZ($a) - (64 - $w)", ir.OpByteSwap: "swap_bytes($a) >> (64 - $w)",
	ir.OpReciprocal: "reciprocal($a)",
}

var signedFormulas = map[ir.Op]string{
	ir.OpDiv: "$B == 0 || $B == -1 ? -$a : $A / $B", ir.OpRem: "$B == 0 || $B == -1 ? 0 : $A % $B",
	ir.OpShr: "$A >> ($b < $w ? $b : $w - 1)",
}

// constantShifts serve scalars and vectors, since a constant count is under the width.
var constantShifts = map[ir.Op]string{ir.OpShl: "$a << $b", ir.OpShr: "$A >> $B"}

// signed returns a held value of type t with its sign.
func signed(t ir.Type, x string) string {
	if t.Kind.IsSigned() {
		return "(" + spell(t) + ")" + x
	}
	return x
}

// expand fills in a formula whose arguments have type t.
func expand(text string, t ir.Type, args []string) string {
	pairs := []string{"$w", fmt.Sprint(t.Kind.Bits())}
	for i, arg := range args {
		pairs = append(pairs, "$"+"abcd"[i:i+1], arg, "$"+"ABCD"[i:i+1], signed(t, arg))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// formula returns one lane of v, given that lane of each argument.
func formula(v *ir.Value, args []string) string {
	last := v.Args[len(v.Args)-1]
	switch k := last.Kind(); {
	case v.Op == ir.OpConvert || v.Op == ir.OpBitcast:
		return conversion(v, args[0])
	case constantShifts[v.Op] != "" && last.Op == ir.OpConst:
		return expand(constantShifts[v.Op], ir.Scalar(k), args)
	default:
		return apply(v.Op, k, args...)
	}
}

// apply returns an operation on scalars of kind k.
func apply(op ir.Op, k ir.Kind, args ...string) string {
	var text string
	switch {
	case op == ir.OpSelect:
		text = "$a ? $b : $c"
	case k == ir.Bool:
		text = boolFormulas[op]
	case k.IsFloat():
		text = floatFormulas[op]
	case op == ir.OpMul && k.Size() < 4:
		text = "(u32)$a * $b" // C would promote both to int, which can overflow
	case op == ir.OpMulHigh && k.Size() == 8:
		text = "MUL_HIGH($a, $b)"
	case op == ir.OpMulHigh:
		// In a wider type than it needs, gcc 12 vectorises a signed product as an unsigned one.
		text = fmt.Sprintf("(%s)$A * $B >> $w", spell(ir.Scalar(k.Resized(max(2*k.Size(), 4)))))
	case op == ir.OpAddSat || op == ir.OpSubSat:
		operator := map[ir.Op]string{ir.OpAddSat: "+", ir.OpSubSat: "-"}[op]
		text = fmt.Sprintf("CLAMP((i64)$A %s $B, %d, %d)", operator, k.Least(), k.Greatest())
	case k.IsSigned():
		text = cmp.Or(signedFormulas[op], intFormulas[op])
	default:
		text = intFormulas[op]
	}
	if text = cmp.Or(text, operators[op]); text == "" {
		panic(fmt.Sprintf("no C for %s %s", k, op))
	}
	return expand(text, ir.Scalar(k), args)
}

// conversion takes the steps that the Go compiler takes from a float to an
// integer, so that both agree where the value is out of range.
func conversion(v *ir.Value, x string) string {
	from, to := v.Args[0].Kind(), v.Kind()
	switch {
	case from.IsFloat() == to.IsFloat() || v.Op == ir.OpConvert && to.IsFloat():
		return fmt.Sprintf("(%s)%s", held(ir.Scalar(to)), signed(ir.Scalar(from), x))
	case v.Op == ir.OpBitcast:
		return fmt.Sprintf("as_%s(%s)", held(ir.Scalar(to)), x)
	case to.Size() < 4:
		to = ir.I32
	}
	return fmt.Sprintf("TO_%s(%s)", strings.ToUpper(spell(ir.Scalar(to))), x)
}

func constant(k ir.Kind, bits int64) string {
	switch {
	case k == ir.Bool:
		return strconv.FormatBool(bits != 0)
	case k == ir.Ptr:
		return "(ptr)0"
	case k.IsInt() && bits == int64(int32(bits)):
		return fmt.Sprintf("(%s)%d", held(ir.Scalar(k)), bits)
	case k.IsInt():
		return fmt.Sprintf("(%s)%#xu", held(ir.Scalar(k)), uint64(bits))
	}
	x := k.Decode(bits)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Sprintf("as_f%d(%#xu)", k.Bits(), uint64(bits))
	}
	text := strconv.FormatFloat(x, 'g', -1, int(k.Bits()))
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	if k == ir.F32 {
		text += "f"
	}
	if math.Signbit(x) {
		return "(" + text + ")"
	}
	return text
}
