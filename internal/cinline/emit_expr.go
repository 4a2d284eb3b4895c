package cinline

import (
	"go/token"
	"slices"

	"github.com/dave/jennifer/jen"
)

// storedAs returns the type of x's Go expression, before any conversion.
func storedAs(x *expr) *ctype {
	if x.op == opCurrent {
		x = x.target
	}
	if x.op == opVar && x.v.heldAsInt {
		return tInt
	}
	return x.typ
}

// hasCounter reports whether a variable held as an int is an operand of x.
func hasCounter(x *expr) bool {
	return storedAs(x) != x.typ || (x.op == opBinary || x.op == opUnary) && slices.ContainsFunc(x.args, hasCounter)
}

// value returns x in its own type, after emitting whatever has to run first.
func (e *emitter) value(x *expr) value { return e.as(x, x.typ) }

// as returns x converted to t, with as few conversions as keep C's result.
func (e *emitter) as(x *expr, t *ctype) value {
	x = e.settle(x)
	switch {
	case x.op == opConst:
		return constant(convert(x, t))
	case x.op == opConvert && (x.typ == t || x.typ.holds(x.args[0].typ) ||
		truncates(x, t) && x.args[0].typ.isInteger()):
		return e.as(x.args[0], t)
	case (x.op == opBinary || x.op == opUnary) && (truncates(x, t) && worksIn(x, t) || t == tInt && e.widens(x)):
		return e.operator(x, t)
	}
	return e.converted(e.own(x), t)
}

func truncates(x *expr, t *ctype) bool {
	return x.typ.kind == kindInt && t.kind == kindInt && t.size <= x.typ.size
}

// worksIn reports whether the low bits of x can be computed in t alone, from
// operands that already have that type.
func worksIn(x *expr, t *ctype) bool {
	switch {
	case x.op == opConst:
		return true
	case x.op == opConvert && truncates(x, t) && x.args[0].typ.kind == kindInt:
		return storedAs(x.args[0]).identical(t) || truncates(x.args[0], t) && worksIn(x.args[0], t)
	case x.op == opUnary:
		return worksIn(x.args[0], t)
	case x.op == opBinary && isShift(x.tok):
		inRange := x.args[1].op == opConst && x.args[1].bits < uint64(8*t.size)
		return inRange && (x.tok == token.SHL && worksIn(x.args[0], t) || unwidened(x.args[0]).typ == t && t != tChar)
	case x.op == opBinary && x.tok != token.QUO && x.tok != token.REM:
		return worksIn(x.args[0], t) && worksIn(x.args[1], t)
	}
	return storedAs(x).identical(t)
}

// widens reports whether to compute x in int. That is right for 64 bits, and
// for a C int, which may not overflow; it keeps indices affine for gen.
func (e *emitter) widens(x *expr) bool {
	if x.typ.kind != kindInt || !e.inIndex && !hasCounter(x) {
		return false
	}
	if x.typ.signed {
		return isRingOp(x) || x.tok == token.SUB || x.tok == token.QUO || x.tok == token.REM
	}
	return isRingOp(x) && x.typ.size == tInt.size
}

func (e *emitter) converted(v value, t *ctype) value {
	switch from := v.typ; {
	case from.identical(t):
		v.typ = t
		return v
	case from == tBool:
		return primary(jen.Id(e.helper("boolTo", t)).Call(v.code), t)
	case from == tChar && t != tInt8, from.kind == kindFloat && t == tChar:
		v = e.converted(v, tInt8)
	}
	v = e.nonConstant(v)
	result := primary(goType(t).Call(v.code), t)
	if v.typ.kind == kindInt && t == tInt {
		result.asIndex = v.code
	}
	return result
}

// nonConstant moves a constant that escaped folding into a variable, since Go
// would work on it exactly and reject an overflow.
func (e *emitter) nonConstant(v value) value {
	if v.constant == nil {
		return v
	}
	return e.temporary("c", v)
}

func (e *emitter) temporary(stem string, v value) value {
	name := e.declareName(stem)
	e.emit(jen.Id(name).Op(":=").Add(v.typed()))
	return primary(jen.Id(name), v.typ)
}

// own returns a settled x in the type that it is stored as.
func (e *emitter) own(x *expr) value {
	if x.typ.kind == kindPointer {
		return e.slice(x)
	}
	switch x.op {
	case opVar:
		return primary(jen.Id(x.v.goName), storedAs(x))
	case opCurrent:
		return e.current
	case opConvert:
		return e.as(x.args[0], x.typ)
	case opUnary, opBinary:
		return e.operator(x, x.typ)
	case opLogical:
		return e.logical(x)
	case opCall:
		return e.result(x)
	case opGoCall:
		return e.goCall(x)
	case opField:
		return primary(e.selectable(x.args[0]).Dot(x.name), x.typ)
	case opComposite:
		return primary(goType(x.typ).Add(e.elements(x)), x.typ)
	case opDeref:
		return e.deref(x.args[0], x.typ)
	case opPosition:
		return e.pointer(x.args[0]).offset
	}
	return e.isNull(x)
}

// operator applies the operator of x in type t.
func (e *emitter) operator(x *expr, t *ctype) value {
	if x.op == opUnary {
		return prefixed(x.tok.String(), e.nonConstant(e.as(x.args[0], t)), t)
	}
	operands := t
	if isComparison(x.tok) {
		if operands = x.args[0].typ; operands.signed && hasCounter(x) && operands != tChar {
			operands = tInt
		}
	}
	left := e.as(x.args[0], operands)
	var right value
	if isShift(x.tok) {
		right = e.value(x.args[1])
	} else {
		right = e.as(x.args[1], operands)
	}
	switch {
	case x.args[0].op == opPosition && x.tok == token.SUB && t == tInt:
		return sum(token.SUB, left, right)
	case right.constant != nil:
		left = e.nonConstant(left)
	case isShift(x.tok) && left.constant != nil:
		left = primary(goType(t).Call(left.code), t)
	}
	return infix(x.tok, left, right, t)
}

func (e *emitter) logical(x *expr) value {
	left := e.value(x.args[0])
	var right value
	needed, held := e.openBlock(func() { right = e.value(x.args[1]) })
	defer e.release(held)
	if len(needed) == 0 {
		return infix(x.tok, left, right, tBool)
	}
	result := e.temporary("ok", left)
	goesOn := result
	if x.tok == token.LOR {
		goesOn = prefixed("!", result, tBool)
	}
	e.emit(jen.If(goesOn.code).Block(append(codes(needed), result.primary().Op("=").Add(right.code))...))
	return result
}

func (e *emitter) call(x *expr) value {
	var args []jen.Code
	for i, param := range x.fn.params {
		switch arg := x.args[i]; {
		case param.takesOffset:
			p := e.pointer(arg)
			args = append(args, p.whole().code, p.offset.code)
		case param.typ.kind == kindPointer && !param.many:
			args = append(args, e.single(arg).code)
		default:
			args = append(args, e.value(arg).code)
		}
	}
	return primary(calling(x.fn, args), x.typ)
}

// result returns the value of the call x.
func (e *emitter) result(x *expr) value {
	if e.callsOnce {
		return e.temporary("at", e.call(x))
	}
	return e.call(x)
}

func (e *emitter) goCall(x *expr) value {
	var args []jen.Code
	allConstant := x.pkg == ""
	for i, arg := range x.args {
		v := e.value(arg)
		if allConstant = allConstant && v.constant != nil; allConstant && i == len(x.args)-1 {
			v = e.nonConstant(v)
		}
		args = append(args, v.code)
	}
	switch x.pkg {
	case "":
		return primary(jen.Id(x.name).Call(args...), x.typ)
	case helperPackage:
		return primary(jen.Id(e.helper(x.name, helperType(x))).Call(args...), x.typ)
	}
	return primary(jen.Qual(x.pkg, x.name).Call(args...), x.typ)
}

// elements returns the braces of a composite literal.
func (e *emitter) elements(x *expr) *jen.Statement {
	perLine := 8
	if x.typ.kind == kindArray && !x.typ.elem.isArithmetic() {
		perLine = 1
	}
	count := len(slices.DeleteFunc(slices.Clone(x.args), func(arg *expr) bool { return arg == nil }))
	var items []jen.Code
	for i, arg := range x.args {
		if arg == nil {
			continue
		}
		item := jen.Null()
		if count > perLine && len(items)%perLine == 0 {
			item = jen.Line()
		}
		if x.typ.kind == kindStruct {
			item.Id(x.typ.fields[i].goName).Op(":")
		} else if i > 0 && x.args[i-1] == nil {
			item.Lit(i).Op(":")
		}
		if arg.op == opComposite && x.typ.kind == kindArray {
			item.Add(e.elements(arg))
		} else {
			item.Add(e.value(arg).code)
		}
		items = append(items, item)
	}
	if count > perLine {
		items = append(items, jen.Line())
	}
	return jen.Values(items...)
}
