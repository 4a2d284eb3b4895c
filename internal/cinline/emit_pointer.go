package cinline

import (
	"go/token"

	"github.com/dave/jennifer/jen"
)

// A pointer is a C pointer as Go holds it: base[offset].
type pointer struct {
	base, offset value
}

func pointerAt(base value) pointer { return pointer{base, constant(intConst(tInt, 0))} }

// whole returns the base as a slice.
func (p pointer) whole() value {
	if p.base.typ.kind == kindArray {
		return primary(p.base.primary().Index(jen.Op(":")), pointerTo(p.base.typ.elem))
	}
	return p.base
}

func (p pointer) rest() value {
	if p.offset.isInt(0) {
		return p.whole()
	}
	return primary(p.base.primary().Index(p.offset.index().Op(":")), pointerTo(p.base.typ.elem))
}

func isSingle(x *expr) bool { return x.op == opVar && !x.v.many }

func (e *emitter) pointer(x *expr) pointer {
	switch x = e.settle(x); x.op {
	case opVar:
		return variablePointer(x.v)
	case opCurrent:
		if !x.target.isLocal() {
			return pointerAt(e.current)
		}
		p := variablePointer(x.target.v)
		p.offset.current = true
		return p
	case opOffset:
		p := e.pointer(x.args[0])
		p.offset = sum(x.tok, p.offset, e.index(x.args[1]))
		return p
	case opDecay:
		return pointerAt(e.addressable(x.args[0]))
	case opAddr:
		return pointerAt(primary(jen.Qual("unsafe", "Slice").Call(e.single(x).code, jen.Lit(1)), x.typ))
	case opNull:
		return pointerAt(primary(jen.Nil(), x.typ))
	case opCall:
		return pointerAt(e.result(x))
	case opField:
		return pointerAt(primary(e.selectable(x.args[0]).Dot(x.name), x.typ))
	}
	return pointerAt(e.deref(x.args[0], x.typ))
}

func variablePointer(v *variable) pointer {
	base := v
	if v.base != nil {
		base = v.base
	}
	p := pointerAt(primary(jen.Id(base.goName), base.typ))
	if v.moves {
		p.offset = primary(jen.Id(v.offsetName), tInt)
	}
	return p
}

func (e *emitter) index(x *expr) value {
	defer func(was bool) { e.inIndex = was }(e.inIndex)
	e.inIndex = true
	return e.as(x, tInt)
}

// addressable gives a compound literal the storage that C gives it.
func (e *emitter) addressable(x *expr) value {
	if x.op == opComposite {
		return e.temporary("literal", e.value(x))
	}
	return e.value(x)
}

// slice returns the elements from the pointer x on.
func (e *emitter) slice(x *expr) value {
	if x.op != opSpan {
		return e.pointer(x).rest()
	}
	defer func(was bool) { e.callsOnce = was }(e.callsOnce)
	e.callsOnce = true
	rest, count := e.pointer(x.args[0]), e.index(x.args[1])
	end := sum(token.ADD, rest.offset, count)
	bounds := []jen.Code{jen.Empty(), end.index()}
	if !rest.offset.isInt(0) {
		bounds[0] = rest.offset.index()
	}
	if rest.base.typ.kind == kindPointer { // or an overrun could reach into spare capacity
		bounds = append(bounds, jen.Len(rest.base.code))
	}
	return primary(rest.base.primary().Index(bounds...), x.typ)
}

// single returns x as a Go pointer.
func (e *emitter) single(x *expr) value {
	switch x = e.settle(x); {
	case x.op == opNull:
		return primary(jen.Nil(), x.typ)
	case isSingle(x):
		return primary(jen.Id(x.v.goName), x.typ)
	case x.op == opAddr:
		return prefixed("&", e.addressable(x.args[0]), x.typ)
	}
	return prefixed("&", e.deref(x, x.typ.elem), x.typ)
}

func (e *emitter) deref(x *expr, t *ctype) value {
	if x = e.settle(x); isSingle(x) {
		return prefixed("*", e.single(x), t)
	}
	p := e.pointer(x)
	return primary(p.base.primary().Index(p.offset.index()), t)
}

// selectable returns a struct, or a pointer to it, ready for a field selector.
func (e *emitter) selectable(x *expr) *jen.Statement {
	if x.op == opDeref && isSingle(x.args[0]) {
		return e.single(x.args[0]).primary()
	}
	if x.op == opComposite {
		return jen.Parens(e.value(x).code)
	}
	return e.value(x).primary()
}

func (e *emitter) isNull(x *expr) value {
	p := e.settle(x.args[0])
	null := primary(jen.Nil(), p.typ)
	switch {
	case p.op == opNull:
		return constant(boolConst(x.tok == token.EQL))
	case isSingle(p):
		return infix(x.tok, e.single(p), null, tBool)
	}
	return infix(x.tok, e.pointer(p).whole(), null, tBool)
}

// setPointer declares (:=) or assigns (=) a local pointer variable.
func (e *emitter) setPointer(v *variable, op string, x *expr) {
	declares := op == ":="
	if declares && (x == nil || x.op == opNull) {
		e.nameVariable(v)
		if v.base == nil {
			e.emit(jen.Var().Id(v.goName).Add(paramType(v.typ, v.many)))
		}
		if v.moves {
			e.emit(jen.Var().Id(v.offsetName).Int())
		}
		return
	}
	var p pointer
	if v.many {
		p = e.pointer(x)
	} else {
		p = pointerAt(e.single(x))
	}
	if declares {
		e.nameVariable(v)
	}
	from, _ := starts(x)
	keepsSlice := v.base != nil ||
		!declares && len(from) == 1 && from[0].v != nil && (from[0].v == v || from[0].v.base == v)
	switch offset := primary(jen.Id(v.offsetName), tInt); {
	case keepsSlice && v.moves && declares:
		e.emitSimple(offset.primary().Op(op).Add(p.offset.typed()))
	case keepsSlice && v.moves:
		e.store(offset, p.offset)
	case keepsSlice:
	case v.moves:
		e.emitSimple(jen.List(jen.Id(v.goName), offset.code).Op(op).List(p.whole().code, p.offset.typed()))
	case v.many:
		e.emitSimple(jen.Id(v.goName).Op(op).Add(p.whole().code))
	default:
		e.emitSimple(jen.Id(v.goName).Op(op).Add(p.base.code))
	}
}
