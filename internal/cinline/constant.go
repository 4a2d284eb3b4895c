package cinline

import (
	"cmp"
	"go/token"
	"math"
	"strconv"
)

// A literal is the value of an opConst. Constants are folded here, in C's
// arithmetic, because Go's would be exact where C's wraps or rounds.
type literal struct {
	bits   uint64     // of an integer or bool, sign-extended
	number complex128 // of a float or complex number
	style  style
	symbol *symbol
}

// A style is how the C source spelt a number.
type style uint8

const (
	decimal style = iota
	hexadecimal
	character
)

// A symbol is a macro, enumerator or const that keeps its name in Go.
type symbol struct {
	goName string
	value  *expr
	used   bool
}

func intConst(t *ctype, bits uint64) *expr {
	if spare := 64 - 8*t.size; t.signed {
		bits = uint64(int64(bits<<spare) >> spare)
	} else {
		bits = bits << spare >> spare
	}
	return &expr{op: opConst, typ: t, literal: literal{bits: bits}}
}

func boolConst(b bool) *expr {
	if b {
		return intConst(tBool, 1)
	}
	return intConst(tBool, 0)
}

func floatConst(t *ctype, f float64) *expr { return complexConst(t, complex(f, 0)) }

func complexConst(t *ctype, z complex128) *expr {
	if t == tFloat32 || t == tComplex64 {
		z = complex128(complex64(z))
	}
	return &expr{op: opConst, typ: t, literal: literal{number: z}}
}

func (x *expr) isInt(n int64) bool {
	return x.op == opConst && x.typ.isInteger() && int64(x.bits) == n
}

func (x *expr) isNegative() bool { return x.typ.signed && int64(x.bits) < 0 }

// isZero reports whether x is a constant equal to Go's zero value.
func (x *expr) isZero() bool {
	return x.op == opConst && x.bits == 0 && sameBits(x.number, 0)
}

// sameBits tells the two zeros apart, as == does not.
func sameBits(z, w complex128) bool {
	return math.Float64bits(real(z)) == math.Float64bits(real(w)) &&
		math.Float64bits(imag(z)) == math.Float64bits(imag(w))
}

// fits reports whether the integer constant x keeps its value in type t.
func (x *expr) fits(t *ctype) bool {
	y := intConst(t, x.bits)
	return x.op == opConst && x.typ.isInteger() && t.kind == kindInt &&
		y.bits == x.bits && y.isNegative() == x.isNegative()
}

// digits spells a real constant's value without regard to its style.
func (x *expr) digits() string {
	switch {
	case x.typ.kind == kindFloat:
		return strconv.FormatFloat(real(x.number), 'g', -1, int(8*x.typ.size))
	case x.typ == tChar:
		return strconv.Itoa(int(byte(x.bits)))
	case x.typ.signed:
		return strconv.FormatInt(int64(x.bits), 10)
	}
	return strconv.FormatUint(x.bits, 10)
}

// overflows reports whether x is a float constant whose whole part the integer type t cannot hold.
func (x *expr) overflows(t *ctype) bool {
	if x.op != opConst || x.typ.isInteger() || t.kind != kindInt {
		return false
	}
	low, end := 0.0, math.Ldexp(1, int(8*t.size))
	if t.signed {
		low, end = -end/2, end/2
	}
	whole := math.Trunc(real(x.number))
	return whole < low || whole >= end || math.IsNaN(whole)
}

func foldConvert(x *expr, t *ctype) *expr {
	var y *expr
	switch f := real(x.number); {
	case t == tBool:
		return boolConst(x.bits != 0 || x.number != 0)
	case t.kind == kindInt && x.typ.isInteger():
		y = intConst(t, x.bits)
		y.style = x.style
	case t.kind == kindInt && f >= 1<<63:
		y = intConst(t, uint64(f))
	case t.kind == kindInt:
		y = intConst(t, uint64(int64(f)))
	case t.kind == kindFloat && !x.typ.isInteger():
		y = floatConst(t, f)
	case !x.typ.isInteger():
		y = complexConst(t, x.number)
	case x.typ.signed:
		y = floatConst(t, roundInteger(int64(x.bits), t))
	default:
		y = floatConst(t, roundInteger(x.bits, t))
	}
	if t.kind != kindComplex && y.digits() == x.digits() {
		y.symbol = x.symbol
	}
	return y
}

// roundInteger rounds once; going through float64 to float32 would round twice.
func roundInteger[I int64 | uint64](n I, t *ctype) float64 {
	if t == tFloat32 || t == tComplex64 {
		return float64(float32(n))
	}
	return float64(n)
}

// foldBinary expects a divisor and a shift count that C defines.
func foldBinary(tok token.Token, x, y *expr) *expr {
	switch t := x.typ; {
	case isComparison(tok):
		return boolConst(foldComparison(tok, x, y))
	case t.kind == kindComplex:
		return complexConst(t, foldArithmetic(tok, x.number, y.number))
	case t.kind == kindFloat:
		if f := foldArithmetic(tok, real(x.number), real(y.number)); !math.IsNaN(f) {
			return floatConst(t, f)
		}
		return floatConst(t, math.NaN()) // the sign that the host's CPU gives it may not reach the output
	case t.signed:
		return intConst(t, uint64(foldInteger(tok, int64(x.bits), int64(y.bits))))
	}
	return intConst(x.typ, foldInteger(tok, x.bits, y.bits))
}

func foldArithmetic[N int64 | uint64 | float64 | complex128](tok token.Token, a, b N) N {
	switch tok {
	case token.ADD:
		return a + b
	case token.SUB:
		return a - b
	case token.MUL:
		return a * b
	}
	return a / b
}

func foldInteger[I int64 | uint64](tok token.Token, a, b I) I {
	switch tok {
	case token.REM:
		return a % b
	case token.AND:
		return a & b
	case token.OR:
		return a | b
	case token.XOR:
		return a ^ b
	case token.SHL:
		return a << b
	case token.SHR:
		return a >> b
	}
	return foldArithmetic(tok, a, b)
}

func hasNaN(z complex128) bool { return math.IsNaN(real(z)) || math.IsNaN(imag(z)) }

func foldComparison(tok token.Token, x, y *expr) bool {
	var order int
	switch {
	case hasNaN(x.number) || hasNaN(y.number):
		return tok == token.NEQ
	case !x.typ.isInteger():
		order = cmp.Or(cmp.Compare(real(x.number), real(y.number)), cmp.Compare(imag(x.number), imag(y.number)))
	case x.typ.signed:
		order = cmp.Compare(int64(x.bits), int64(y.bits))
	default:
		order = cmp.Compare(x.bits, y.bits)
	}
	return map[token.Token]bool{
		token.EQL: order == 0, token.LSS: order < 0, token.GTR: order > 0,
		token.NEQ: order != 0, token.GEQ: order >= 0, token.LEQ: order <= 0,
	}[tok]
}
