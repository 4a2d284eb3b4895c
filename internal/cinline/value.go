package cinline

import (
	"cmp"
	"go/token"
	"math"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// A value is a Go expression, with enough of its shape to place parentheses.
type value struct {
	code        *jen.Statement
	prec        int
	typ         *ctype
	constant    *expr          // set if Go sees an untyped constant
	current     bool           // it is the place that is being assigned
	asIndex     *jen.Statement // the integer that it converts to int, which is an index as it is
	tok         token.Token
	left, right *value
}

func primary(code *jen.Statement, t *ctype) value {
	return value{code: code, prec: token.HighestPrec, typ: t}
}

// operand returns a copy of v's code that binds at least as tightly as prec.
func (v value) operand(prec int) *jen.Statement {
	if v.prec < prec {
		return jen.Parens(v.code)
	}
	return jen.Add(v.code)
}

func (v value) primary() *jen.Statement { return v.operand(token.HighestPrec) }

// typed returns v's code for a context that would not give a constant its type.
func (v value) typed() *jen.Statement {
	if v.constant == nil || v.typ == tBool ||
		v.typ == tInt && v.constant.style != character && v.constant.symbol == nil {
		return v.code
	}
	return goType(v.typ).Call(v.code)
}

func (v value) index() *jen.Statement { return jen.Add(cmp.Or(v.asIndex, v.code)) }

func (v value) isInt(n int64) bool { return v.constant != nil && v.constant.isInt(n) }

func prefixed(op string, v value, t *ctype) value {
	return value{code: jen.Op(op).Add(v.primary()), prec: token.UnaryPrec, typ: t}
}

func infix(tok token.Token, x, y value, t *ctype) value {
	prec := tok.Precedence()
	code := x.operand(prec).Op(tok.String()).Add(y.operand(prec + 1))
	return value{code: code, prec: prec, typ: t, tok: tok, left: &x, right: &y}
}

// sum adds or subtracts two indices, without zero terms or needless parentheses.
func sum(tok token.Token, x, y value) value {
	switch {
	case y.isInt(0):
		return x
	case x.constant != nil && y.constant != nil:
		return constant(foldBinary(tok, x.constant, y.constant))
	case x.isInt(0) && tok == token.ADD:
		return y
	case tok == token.ADD && y.constant != nil && y.constant.isNegative():
		return infix(token.SUB, x, constant(intConst(tInt, -y.constant.bits)), tInt)
	case tok == token.ADD && !x.current && (y.tok == token.ADD || y.tok == token.SUB):
		return infix(y.tok, infix(tok, x, *y.left, tInt), *y.right, tInt)
	}
	return infix(tok, x, y, tInt)
}

func goType(t *ctype) *jen.Statement {
	switch t.kind {
	case kindPointer:
		return jen.Index().Add(goType(t.elem))
	case kindArray:
		return jen.Index(jen.Lit(int(t.length))).Add(goType(t.elem))
	}
	return jen.Id(t.name)
}

func paramType(t *ctype, many bool) *jen.Statement {
	if t.kind == kindPointer && !many {
		return jen.Op("*").Add(goType(t.elem))
	}
	return goType(t)
}

func resultType(fn *function) *jen.Statement {
	if fn.result == tVoid {
		return jen.Null()
	}
	return goType(fn.result)
}

func paramList(fn *function) (list []jen.Code) {
	for i, p := range fn.params {
		code := jen.Id(p.goName)
		sharesType := i+1 < len(fn.params) && fn.params[i+1].typ.identical(p.typ) &&
			fn.params[i+1].many == p.many && !p.takesOffset
		if !sharesType {
			code.Add(paramType(p.typ, p.many))
		}
		if list = append(list, code); p.takesOffset {
			list = append(list, jen.Id(p.offsetName).Int())
		}
	}
	return list
}

var (
	namedFloats = map[float64]string{
		math.Pi: "Pi", math.E: "E", math.Sqrt2: "Sqrt2", math.Ln2: "Ln2", math.Ln10: "Ln10", math.Log2E: "Log2E",
		math.MaxFloat32: "MaxFloat32", math.MaxFloat64: "MaxFloat64",
	}
	namedIntegers = map[string]string{
		"2147483647": "MaxInt32", "-2147483648": "MinInt32", "4294967295": "MaxUint32",
		"9223372036854775807": "MaxInt64", "-9223372036854775808": "MinInt64", "18446744073709551615": "MaxUint64",
	}
)

// specialFloat returns a call for a float64 that no Go constant has, or nil.
func specialFloat(f float64) *jen.Statement {
	switch {
	case math.IsNaN(f) && math.Signbit(f):
		return jen.Qual("math", "Copysign").Call(specialFloat(math.NaN()), jen.Lit(-1))
	case math.IsNaN(f):
		return jen.Qual("math", "NaN").Call()
	case math.IsInf(f, 0):
		return jen.Qual("math", "Inf").Call(jen.Lit(int(math.Copysign(1, f))))
	case f == 0 && math.Signbit(f):
		return jen.Qual("math", "Copysign").Call(jen.Lit(0), jen.Lit(-1))
	}
	return nil
}

func constant(x *expr) value {
	v, f := primary(nil, x.typ), real(x.number)
	v.constant = x
	switch digits := x.digits(); {
	case x.symbol != nil:
		v.code, x.symbol.used = jen.Id(x.symbol.goName), true
	case x.typ == tBool:
		v.code = jen.Lit(x.bits != 0)
	case x.typ.kind == kindComplex:
		re, im := constant(floatConst(x.typ.elem, f)), constant(floatConst(x.typ.elem, imag(x.number)))
		if v.code = jen.Complex(re.code, im.code); re.constant == nil || im.constant == nil {
			v.constant = nil
		}
	case specialFloat(f) != nil && x.typ == tFloat32:
		return primary(jen.Float32().Call(specialFloat(f)), x.typ)
	case specialFloat(f) != nil:
		return primary(specialFloat(f), x.typ)
	case namedFloats[f] != "":
		v.code = jen.Qual("math", namedFloats[f])
	case x.style == character && x.bits >= '\t' && x.bits <= '~':
		v.code = jen.LitRune(rune(x.bits))
	case x.style == hexadecimal && x.typ.kind == kindFloat:
		v.code = jen.Id(strconv.FormatFloat(f, 'x', -1, 64))
	case x.style == hexadecimal && !x.isNegative():
		v.code = jen.Id("0x" + strconv.FormatUint(x.bits, 16))
	case x.typ.kind == kindInt && namedIntegers[digits] != "":
		v.code = jen.Qual("math", namedIntegers[digits])
	default:
		if v.code = jen.Id(digits); strings.HasPrefix(digits, "-") {
			v.prec = token.UnaryPrec
		}
	}
	return v
}
