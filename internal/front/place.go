package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
	"unicode"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// place is something that can be read, and often assigned. It is in memory if
// it has a ref, part of a variable if it has one, one of several places if it
// has choices, and otherwise a value held only for the moment. The zero place
// is the blank identifier.
type place struct {
	typ types.Type

	ref    value // a pointer
	access ir.Access

	variable *types.Var
	path     string

	choices []place // by selector
	chosen  *ir.Value

	held value

	expr  string // in Go, if the driver can evaluate it before the loop
	title string // replaces expr in names
}

// name returns an identifier that reminds a reader of the place.
func (p place) name() string {
	text := p.title
	if text == "" {
		text = p.expr
	}
	separates := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(text, separates)
	if len(words) == 0 || !unicode.IsLetter(rune(words[0][0])) {
		return "value"
	}
	return strings.Join(words[:min(len(words), 2)], "")
}

func (t *translator) variable(v *types.Var) place {
	p := place{typ: v.Type(), variable: v}
	if !t.isOuter(v) {
		return p
	}
	if p.expr = t.outer.nameOf(v); t.inMemory(v) && t.holdsNumbers(p.typ) {
		return t.addressOf(p)
	}
	return t.arrayInMemory(p)
}

func (t *translator) holdsNumbers(typ types.Type) bool {
	_, isPointer := t.under(typ).(*types.Pointer)
	return !isPointer && t.element(typ) == nil
}

// arrayInMemory moves a place to memory if it is an array outside the loop.
func (t *translator) arrayInMemory(p place) place {
	if _, isArray := t.under(p.typ).(*types.Array); isArray && p.ref == nil && p.expr != "" {
		return t.addressOf(p)
	}
	return p
}

func (t *translator) addressOf(p place) place {
	base := t.variableAt(p.name(), "&"+p.expr, p.typ)
	t.noteVariable(base, p, true)
	return place{typ: p.typ, ref: value{base, t.Int(0), t.True()}, expr: p.expr, title: p.title}
}

func (t *translator) place(e ast.Expr) place {
	t.at(e)
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if e.Name == "_" {
			return place{}
		}
		if v, ok := t.info.ObjectOf(e).(*types.Var); ok {
			return t.variable(v)
		}
	case *ast.StarExpr:
		return t.deref(t.place(e.X))
	case *ast.SelectorExpr:
		s := t.info.Selections[e]
		if s == nil {
			return t.place(e.Sel)
		}
		if s.Kind() != types.FieldVal {
			diag.Refuse(e.Pos(), "a method value cannot be vectorised; call the method")
		}
		return t.follow(t.place(e.X), s.Index())
	case *ast.IndexExpr:
		operand := t.place(e.X)
		index := t.scalar(e.Index)
		t.at(e)
		if row, ok := t.fixedRow(operand, e.Index); ok {
			return row
		}
		return t.index(operand, index, true)
	}
	return place{typ: t.info.TypeOf(e), held: t.expr(e)}
}

// follow selects fields in turn, through any pointers on the way.
func (t *translator) follow(p place, fields []int) place {
	for _, i := range fields {
		p = t.field(t.deref(p), i)
	}
	return p
}

// deref returns what p points to, or p if it is no pointer.
func (t *translator) deref(p place) place {
	pointer, ok := t.under(p.typ).(*types.Pointer)
	if !ok {
		return p
	}
	to := place{typ: pointer.Elem(), ref: t.read(p)}
	to.access.Element = int32(min(t.size(to.typ), 1<<20))
	if to.ref[refBase].Op != ir.OpInput {
		diag.Refuse(t.Pos, "the loop follows a pointer that it loads or chooses; pass the data in slices")
	}
	origin := t.outer.origins[to.ref[refBase]]
	if origin.typ == nil {
		return to
	}
	if from, isPointer := t.under(origin.typ).(*types.Pointer); isPointer {
		t.outer.need("%s != nil", origin.expr)
		if to.ref[refOffset].Is(0) && types.Identical(from.Elem(), to.typ) {
			to.expr = "(*" + origin.expr + ")"
		}
	}
	return to
}

// field returns a field of a struct, an element of a small array, or half of a complex number.
func (t *translator) field(p place, i int) place {
	parts, _ := t.parts(p.typ)
	t.useField(p.typ, i, usesType)
	part, sub := parts[i], p
	sub.typ, sub.path, sub.title = part.typ, p.path+part.suffix, ""
	if sub.expr = ""; p.expr != "" && t.canName(p.typ, i) {
		sub.expr = t.selector(p, i, part)
	}
	switch {
	case p.ref != nil:
		t.useField(p.typ, i, usesOffset)
		sub.ref = value{p.ref[refBase], t.OpImm(ir.OpAdd, p.ref[refOffset], part.offset), p.ref[refValid]}
		sub.access.Before += int32(part.offset)
	case p.choices != nil:
		sub.choices = nil
		for _, choice := range p.choices {
			sub.choices = append(sub.choices, t.field(choice, i))
		}
	case p.variable == nil:
		first := 0
		for _, earlier := range parts[:i] {
			first += len(t.leaves(earlier.typ))
		}
		sub.held = p.held[first : first+len(t.leaves(part.typ))]
	}
	return t.arrayInMemory(sub)
}

// selector returns the Go expression for part i of a place.
func (t *translator) selector(p place, i int, part part) string {
	s, isStruct := t.under(p.typ).(*types.Struct)
	switch {
	case !isStruct:
		return p.expr + part.suffix
	case isTypeParam(types.Unalias(p.typ)):
		return fmt.Sprintf("(*%s)(kerngenPointer(&%s))%s", t.typeArgText(), p.expr, part.suffix)
	}
	return p.expr + "." + t.outer.nameOf(s.Field(i))
}

// canName reports whether generated Go can select part i of a type.
func (t *translator) canName(typ types.Type, i int) bool {
	s, ok := t.under(typ).(*types.Struct)
	if !ok {
		return !t.is(typ, types.IsComplex)
	}
	f := s.Field(i)
	return f.Name() != "_" && t.outer.sees(f)
}

// fixedRow returns m[i] as an input of its own, if it is a slice and the loop
// changes neither m nor i.
func (t *translator) fixedRow(m place, i ast.Expr) (place, bool) {
	elem := t.element(m.typ)
	if array, ok := t.under(m.typ).(*types.Array); ok {
		elem = array.Elem()
	}
	fixed := m.expr != "" && len(t.calls) == 0 && elem != nil && t.element(elem) != nil
	ast.Inspect(i, func(n ast.Node) bool {
		switch n := n.(type) {
		case nil, *ast.BasicLit, *ast.ParenExpr:
		case *ast.Ident:
			v, isVar := t.info.Uses[n].(*types.Var)
			_, isConst := t.info.Uses[n].(*types.Const)
			outerConst := isConst && t.info.Uses[n].Pos() < t.outer.loop.Pos
			fixed = fixed && (outerConst || isVar && t.isOuter(v) && !t.inMemory(v) && !t.outer.carries[v])
		case *ast.BinaryExpr:
			fixed = fixed && (n.Op == token.ADD || n.Op == token.SUB || n.Op == token.MUL)
		default:
			fixed = false
		}
		return fixed
	})
	if !fixed {
		return place{}, false
	}
	index := t.outer.text(i)
	t.outer.need("uint64(%s) < uint64(len(%s))", index, m.expr)
	return place{typ: elem, ref: value{}, expr: m.expr + "[" + index + "]"}, true
}

// index returns an element of an array, a pointer to one, a slice or a string.
func (t *translator) index(p place, i *ir.Value, check bool) place {
	p, i = t.deref(p), t.Convert(ir.I64, i)
	elem, ref, access := t.element(p.typ), p.ref, ir.Access{}
	var length *ir.Value
	if array, ok := t.under(p.typ).(*types.Array); ok {
		elem, length = array.Elem(), t.Int(array.Len())
		if c, isConst := i.Const(); isConst && uint64(c) < uint64(array.Len()) && array.Len() <= maxUnroll {
			return t.field(p, int(c))
		}
		if ref == nil {
			return t.choose(p, i, length)
		}
	} else if elem != nil {
		ref = t.read(p)
		length = ref[refLen]
	} else {
		diag.Refuse(t.Pos, "indexing a %s cannot be vectorised; use a slice", typeName(p.typ))
	}
	valid := t.Op(ir.OpInRange, i, length)
	if check {
		t.require(valid)
	} else {
		t.Effect(ir.OpStop, t.Op(ir.OpNot, valid))
	}
	access.Element = int32(min(t.size(elem), 1<<20))
	if length.Op == ir.OpConst && uint64(length.Imm) < 1<<20 && length.Imm*t.size(elem) < 1<<20 {
		if origin, fixed := ref[refOffset].Const(); fixed && uint64(origin) < 1<<20 {
			access.Origin, access.Reach = int32(origin), int32(length.Imm*t.size(elem))
		}
	}
	offset := t.Op(ir.OpAdd, ref[refOffset], t.OpImm(ir.OpMul, i, t.size(elem)))
	return place{typ: elem, ref: value{ref[refBase], offset, t.Op(ir.OpAnd, ref[refValid], valid)}, access: access}
}

// choose returns an element of an array that lives in the loop's own variables.
func (t *translator) choose(array place, i, length *ir.Value) place {
	t.require(t.Op(ir.OpInRange, i, length))
	p := place{typ: t.under(array.typ).(*types.Array).Elem(), chosen: i, choices: []place{}}
	for n := range int(length.Imm) {
		p.choices = append(p.choices, t.field(array, n))
	}
	return p
}
