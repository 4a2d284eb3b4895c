package cinline

import "go/token"

// This file reads memcpy, memset and type punning, which count in bytes, as
// operations on whole elements.

func (r *reader) memcpy(dst, src, size *expr) *expr {
	to, from := r.elementOf(dst), r.elementOf(src)
	switch {
	case to.identical(from) && size.isInt(to.size) && to.kind != kindArray:
		return discarded(r.assign(r.deref(dst), r.deref(src)))
	case to.identical(from):
		count := r.elementCount(size, to)
		return goCall(tVoid, "", "copy", span(dst, count), span(src, count))
	case size.isInt(to.size) && hasBits(to):
		if x := r.load(src, to); x != nil {
			return discarded(r.assign(r.deref(dst), x))
		}
	}
	if size.isInt(from.size) && hasBits(from) && to.identical(tByte) {
		bits := reinterpret(r.deref(src), unsignedOfSize[from.size])
		return goCall(tVoid, "encoding/binary", "NativeEndian.PutUint"+width(from), span(dst, size), bits)
	}
	r.refuse("memcpy must copy elements of one type, or one whole number")
	return nil
}

func (r *reader) memset(dst, fill, size *expr) *expr {
	t := r.elementOf(dst)
	switch {
	case fill.isZero() && size.isInt(t.size) && t.kind != kindArray:
		return discarded(r.assign(r.deref(dst), r.zero(t)))
	case fill.isZero():
		return goCall(tVoid, "", "clear", span(dst, r.elementCount(size, t)))
	case t.kind == kindInt:
		everyByte := r.binary(token.MUL, convert(fill, tUint64), intConst(tUint64, 0x0101010101010101))
		if t.size == 1 {
			everyByte = fill
		}
		return helperCall("fill", tVoid, span(dst, r.elementCount(size, t)), convert(everyByte, t))
	}
	r.refuse("memset can fill only integers with a byte other than zero")
	return nil
}

// elementOf returns what the argument p points to. It first turns a pointer to
// an array of numbers, as in memset(&a, …), into one to the array's elements.
func (r *reader) elementOf(p *expr) *ctype {
	if p.typ.kind != kindPointer {
		r.refuse("the argument must be a pointer")
	}
	if p.op == opAddr && p.typ.elem.kind == kindArray {
		p.op, p.typ = opDecay, pointerTo(p.typ.elem.elem)
	}
	if p.typ.elem == tVoid {
		p.typ.elem = tByte
	}
	r.storesPointers = r.storesPointers || p.typ.elem.hasPointers()
	return p.typ.elem
}

func (r *reader) elementCount(size *expr, t *ctype) *expr {
	count := r.divided(size, uint64(t.size))
	if count == nil || count.hasEffects() {
		r.refuse("the size must be a count times the size of an element, without effects")
	}
	return count
}

// divided returns x / by if x is evidently a multiple, and otherwise nil.
func (r *reader) divided(x *expr, by uint64) *expr {
	switch {
	case by == 1:
		return x
	case x.op == opConst && x.bits%by == 0:
		return intConst(x.typ, x.bits/by)
	case x.op == opConvert && x.args[0].typ.kind == kindInt && x.typ.size >= x.args[0].typ.size:
		return r.divided(x.args[0], by)
	case x.op == opBinary && x.tok == token.MUL:
		for i, factor := range x.args {
			if rest := r.divided(factor, by); rest != nil && rest.isInt(1) {
				return x.args[1-i]
			} else if rest != nil {
				return r.binary(token.MUL, rest, x.args[1-i])
			}
		}
	}
	return nil
}

// derefCast reads *(t)p.
func (r *reader) derefCast(p *expr, t *ctype) *expr {
	pointers := p.typ.kind == kindPointer && t.kind == kindPointer
	if pointers && p.typ.elem != tVoid && !p.typ.elem.identical(t.elem) && hasBits(t.elem) {
		if x := r.load(p, t.elem); x != nil {
			return x
		}
	}
	return r.deref(r.coerce(p, t))
}

// load reads a number of type t from bytes, or from a number of the same size.
// For any other pointer it returns nil.
func (r *reader) load(p *expr, t *ctype) *expr {
	switch from := p.typ.elem; {
	case hasBits(from) && from.size == t.size:
		return reinterpret(r.deref(p), t)
	case from.identical(tByte):
		bytes := span(p, intConst(tInt, uint64(t.size)))
		return reinterpret(goCall(unsignedOfSize[t.size], "encoding/binary", "NativeEndian.Uint"+width(t), bytes), t)
	}
	return nil
}

func hasBits(t *ctype) bool { return t.kind == kindInt || t.kind == kindFloat }

func reinterpret(x *expr, t *ctype) *expr {
	bits := unsignedOfSize[t.size]
	if x.typ.kind == kindFloat {
		x = goCall(bits, "math", "Float"+width(t)+"bits", x)
	}
	if t.kind == kindFloat {
		return goCall(t, "math", "Float"+width(t)+"frombits", convert(x, bits))
	}
	return convert(x, t)
}

func span(p, count *expr) *expr { return node(opSpan, p.typ, 0, p, convert(count, tInt)) }

func discarded(x *expr) *expr { return node(opConvert, tVoid, 0, x) }
