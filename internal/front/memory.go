package front

import (
	"go/ast"
	"go/types"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// read returns the value at a place.
func (t *translator) read(p place) value {
	if p.held != nil {
		return p.held
	}
	if p.choices != nil {
		v := t.zero(p.typ)
		for n, choice := range p.choices {
			v = t.pick(t.OpImm(ir.OpEq, p.chosen, int64(n)), t.read(choice), v)
		}
		return v
	}
	if parts, ok := t.parts(p.typ); ok && (p.ref != nil || !t.is(p.typ, types.IsComplex)) {
		t.leaves(p.typ) // enforces the limit
		v := value{}
		for i := range parts {
			v = append(v, t.read(t.field(p, i))...)
		}
		return v
	}
	switch {
	case p.ref == nil:
		return t.readVariable(p)
	case t.holdsNumbers(p.typ):
		return value{t.load(t.leaves(p.typ)[0], p, 0)}
	case p.expr != "":
		return t.bindOuter(p)
	case t.element(p.typ) == nil:
		diag.Refuse(t.Pos, "the loop loads a pointer; use a slice of values")
	}
	// A row of a slice of slices. Its capacity is taken to be its length, which can only leave more to the plain loop.
	p.access.RowElement = int32(max(t.size(t.element(p.typ)), 1))
	length := t.load(ir.I64, p, 8)
	// Another goroutine may be replacing a header that the source skips, so nothing is read through such a one.
	return value{t.load(ir.Ptr, p, 0), t.Int(0), t.Op(ir.OpAnd, p.ref[refValid], t.running()), length, length}
}

func (t *translator) readVariable(p place) value {
	var v value
	for i := range t.leaves(p.typ) {
		v = append(v, t.get(t.slot(leafKey{p.variable, p.path, i})))
	}
	switch {
	case v[0] != nil:
		return v
	case !t.live():
		return t.zero(p.typ)
	case p.expr == "":
		diag.Refuse(t.Pos, "the loop reads %s%s, which generated code cannot reach", p.variable.Name(), p.path)
	}
	return t.bindOuter(p)
}

func (t *translator) pick(cond *ir.Value, yes, no value) value {
	v := make(value, len(yes))
	for i := range v {
		v[i] = t.Op(ir.OpSelect, cond, yes[i], no[i])
	}
	return v
}

func (t *translator) load(k ir.Kind, p place, skip int64) *ir.Value {
	if k == ir.Bool {
		return t.Op(ir.OpNot, t.OpImm(ir.OpEq, t.load(ir.U8, p, skip), 0))
	}
	t.unordered = true
	p.access.Before += int32(skip)
	p.access.Sure = t.running().Is(1)
	offset := t.OpImm(ir.OpAdd, p.ref[refOffset], skip)
	args := value{p.ref[refBase], offset, p.ref[refValid]}
	return t.Make(ir.Value{Op: ir.OpLoad, Type: ir.Scalar(k), Args: args, Access: p.access})
}

// write assigns v to a place.
func (t *translator) write(p place, v value) {
	if p.typ == nil || !t.live() {
		return
	}
	for n, choice := range p.choices {
		t.write(choice, t.pick(t.OpImm(ir.OpEq, p.chosen, int64(n)), v, t.read(choice)))
	}
	parts, composite := t.parts(p.typ)
	switch {
	case p.choices != nil:
	case composite && (p.ref != nil || !t.is(p.typ, types.IsComplex)):
		for i, part := range parts {
			n := len(t.leaves(part.typ))
			if part.suffix != "._" || p.ref != nil || !t.isOuter(p.variable) {
				t.write(t.field(p, i), v[:n])
			}
			v = v[n:]
		}
	case !t.holdsNumbers(p.typ) && (p.ref != nil || t.isOuter(p.variable) && !t.isCarried(p)):
		diag.Refuse(t.Pos, "the loop assigns a slice or pointer that outlives it; index from a fixed slice instead")
	case p.ref != nil:
		t.store(p, v[0])
	case t.isOuter(p.variable) && !t.isCarried(p):
		diag.Refuse(t.Pos, "the loop assigns %s%s, which generated code cannot reach; "+
			"keep the index of the element instead", p.variable.Name(), p.path)
	default:
		for i, leaf := range v {
			t.set(leafKey{p.variable, p.path, i}, leaf)
		}
	}
}

func (t *translator) store(p place, v *ir.Value) {
	if v.Kind() == ir.Bool {
		v = t.Convert(ir.U8, v)
	}
	t.stores++
	t.Make(ir.Value{Op: ir.OpStore, Args: value{p.ref[refBase], p.ref[refOffset], t.running(), v}, Access: p.access})
}

// address translates &e, or the operand of a method with a pointer receiver.
func (t *translator) address(p place) value {
	if len(p.ref) == 0 {
		diag.Refuse(t.Pos, "the loop takes the address of one of its own variables; pass and return it by value")
	}
	return p.ref
}

// slice translates x[low:high:max].
func (t *translator) slice(e *ast.SliceExpr) value {
	p := t.deref(t.place(e.X))
	elem := t.element(p.typ)
	var v value
	if array, ok := t.under(p.typ).(*types.Array); ok {
		elem, v = array.Elem(), append(t.address(p)[:refLen:refLen], t.Int(array.Len()), t.Int(array.Len()))
	} else {
		v = t.read(p)
	}
	bound := func(e ast.Expr, otherwise *ir.Value) *ir.Value {
		if e == nil {
			return otherwise
		}
		return t.Convert(ir.I64, t.scalar(e))
	}
	low, high, limit := bound(e.Low, t.Int(0)), bound(e.High, v[refLen]), bound(e.Max, v[refCap])
	t.at(e)
	valid := v[refValid]
	// These checks stop the iteration whether or not it gets here, which lets
	// the loops that use the slice rely on them.
	atMost := func(x, y *ir.Value) {
		ok := t.Op(ir.OpInRange, x, t.OpImm(ir.OpAdd, y, 1))
		t.Effect(ir.OpStop, t.Op(ir.OpNot, ok))
		valid = t.Op(ir.OpAnd, valid, ok)
	}
	if e.Max != nil {
		atMost(limit, v[refCap])
	}
	if e.High != nil {
		atMost(high, limit)
		t.reachCapacity(v[refBase])
	}
	if e.Low != nil {
		atMost(low, high)
	}
	if t.is(p.typ, types.IsString) {
		limit = high
	}
	offset := t.Op(ir.OpAdd, v[refOffset], t.OpImm(ir.OpMul, low, t.size(elem)))
	return value{v[refBase], offset, valid, t.Op(ir.OpSub, high, low), t.Op(ir.OpSub, limit, low)}
}
