package cinline

import (
	"slices"

	"modernc.org/cc/v4"
)

func (r *reader) initializer(n *cc.Initializer, t *ctype) *expr {
	if n.Case == cc.InitializerInitList {
		return r.braced(n.InitializerList, t)
	}
	if text, ok := n.AssignmentExpression.Value().(cc.StringValue); ok && t.kind == kindArray {
		return r.text(text, t)
	}
	return r.coerce(r.value(n.AssignmentExpression), t)
}

func (r *reader) text(s cc.StringValue, t *ctype) *expr {
	x := r.zero(t)
	for i := range min(len(s), len(x.args)) {
		x.args[i] = intConst(t.elem, uint64(s[i]))
		x.args[i].style = character
	}
	return x
}

func (r *reader) zero(t *ctype) *expr {
	if t.kind == kindArray || t.kind == kindStruct {
		return node(opComposite, t, 0, make([]*expr, int(t.length)+len(t.fields))...)
	}
	return r.coerce(intConst(tInt32, 0), t)
}

// braced reads { … }. The parser has resolved designators and missing braces
// to a byte offset for each value.
func (r *reader) braced(list *cc.InitializerList, t *ctype) *expr {
	whole := r.zero(t)
	var read func(*cc.InitializerList)
	read = func(list *cc.InitializerList) {
		for ; list != nil; list = list.InitializerList {
			n := list.Initializer
			if n.Case == cc.InitializerInitList {
				read(n.InitializerList)
				continue
			}
			part := r.typeOf(n.Type())
			x := r.initializer(n, part)
			if n.Len() > 1 && x.hasEffects() {
				r.refuse("the value for a range of elements may not have effects")
			}
			for i := range n.Len() {
				r.place(&whole, t, n.Offset()+i*part.size, x)
			}
		}
	}
	read(list)
	return whole
}

// place puts x at a byte offset within *slot, which has type t.
func (r *reader) place(slot **expr, t *ctype, offset int64, x *expr) {
	switch {
	case t.identical(x.typ):
		*slot = x
		return
	case t.kind != kindArray && t.kind != kindStruct:
		*slot = r.coerce(x, t)
		return
	case *slot == nil:
		*slot = r.zero(t)
	}
	if (*slot).op != opComposite || offset >= t.size {
		r.refuse("the initialiser has too many values")
	}
	if t.kind == kindArray {
		r.place(&(*slot).args[offset/t.elem.size], t.elem, offset%t.elem.size, x)
		return
	}
	i := slices.IndexFunc(t.fields, func(f field) bool { return offset < f.offset+f.typ.size })
	r.place(&(*slot).args[i], t.fields[i].typ, offset-t.fields[i].offset, x)
}
