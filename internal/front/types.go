package front

import (
	"fmt"
	"go/types"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// value is a Go value flattened into its leaves: one for a number, two for a
// complex number, and those of each field or element in turn.
type value []*ir.Value

// The leaves of a pointer, and the two more of a slice or string.
const (
	refBase   = iota // the array that it points into
	refOffset        // in bytes
	refValid         // false if a check that made it has failed
	refLen
	refCap
)

var (
	pointerLeaves = []ir.Kind{ir.Ptr, ir.I64, ir.Bool}
	sliceLeaves   = []ir.Kind{ir.Ptr, ir.I64, ir.Bool, ir.I64, ir.I64}
)

// Variants run only where int has 64 bits.
var basicKinds = map[types.BasicKind]ir.Kind{
	types.Bool: ir.Bool, types.UntypedBool: ir.Bool,
	types.Int8: ir.I8, types.Int16: ir.I16, types.Int32: ir.I32, types.Int64: ir.I64, types.Int: ir.I64,
	types.Uint8: ir.U8, types.Uint16: ir.U16, types.Uint32: ir.U32, types.Uint64: ir.U64, types.Uint: ir.U64,
	types.Uintptr:    ir.U64,
	types.UntypedInt: ir.I64, types.UntypedRune: ir.I32, types.UntypedFloat: ir.F64,
	types.Float32: ir.F32, types.Float64: ir.F64,
}

// KindOf returns the kind of a real number, or Void for any other type or nil.
func KindOf(typ types.Type) ir.Kind {
	if typ != nil {
		if basic, ok := typ.Underlying().(*types.Basic); ok {
			return basicKinds[basic.Kind()]
		}
	}
	return ir.Void
}

var sizes = types.SizesFor("gc", "amd64")

// under returns the underlying type, with type parameters resolved.
func (t *translator) under(typ types.Type) types.Type {
	param, ok := types.Unalias(typ).(*types.TypeParam)
	if !ok {
		return typ.Underlying()
	}
	if t.typeArgs[param] == nil {
		diag.Refuse(t.Pos, "the type parameter %s has no known type here", param)
	}
	return t.under(t.typeArgs[param])
}

// kind returns the kind of a real number or Boolean, or Void.
func (t *translator) kind(typ types.Type) ir.Kind {
	return KindOf(t.under(typ))
}

func (t *translator) is(typ types.Type, info types.BasicInfo) bool {
	basic, ok := t.under(typ).(*types.Basic)
	return ok && basic.Info()&info != 0
}

// element returns the element type of a slice or string, or nil.
func (t *translator) element(typ types.Type) types.Type {
	if slice, ok := t.under(typ).(*types.Slice); ok {
		return slice.Elem()
	}
	if t.is(typ, types.IsString) {
		return types.Typ[types.Byte]
	}
	return nil
}

// part is a field, an element or half of a complex number.
type part struct {
	typ    types.Type
	offset int64
	suffix string // selects it in Go, but for a complex number
}

// parts returns the parts of a composite type, and whether it is one.
func (t *translator) parts(typ types.Type) ([]part, bool) {
	var parts []part
	switch u := t.under(typ).(type) {
	case *types.Struct:
		var fields []*types.Var
		for f := range u.Fields() {
			fields = append(fields, types.NewField(0, nil, "_", t.concrete(f.Type()), false))
		}
		for i, offset := range sizes.Offsetsof(fields) {
			parts = append(parts, part{u.Field(i).Type(), offset, "." + u.Field(i).Name()})
		}
	case *types.Array:
		if u.Len() > maxLeaves {
			diag.Refuse(t.Pos, "an array of %d elements is used as a value; index it, or use a slice or pointer",
				u.Len())
		}
		for i := range u.Len() {
			parts = append(parts, part{u.Elem(), i * t.size(u.Elem()), fmt.Sprintf("[%d]", i)})
		}
	default:
		if !t.is(typ, types.IsComplex) {
			return nil, false
		}
		half := types.Typ[map[int64]types.BasicKind{8: types.Float32, 16: types.Float64}[t.size(typ)]]
		parts = []part{{half, 0, ".re"}, {half, t.size(half), ".im"}}
	}
	return parts, true
}

// concrete returns a type with the layout of typ and no type parameters.
func (t *translator) concrete(typ types.Type) types.Type {
	switch u := t.under(typ).(type) {
	case *types.Array:
		return types.NewArray(t.concrete(u.Elem()), u.Len())
	case *types.Struct:
		var fields []*types.Var
		for f := range u.Fields() {
			fields = append(fields, types.NewField(0, nil, "_", t.concrete(f.Type()), false))
		}
		return types.NewStruct(fields, nil)
	default:
		return types.Default(u)
	}
}

func (t *translator) size(typ types.Type) int64 {
	t.used.useStruct(typ, t.under, usesSize)
	return sizes.Sizeof(t.concrete(typ))
}

// leaves returns the kind of each leaf of a type.
func (t *translator) leaves(typ types.Type) []ir.Kind {
	if k := t.kind(typ); k != ir.Void {
		return []ir.Kind{k}
	}
	if t.element(typ) != nil {
		return sliceLeaves
	}
	if _, ok := t.under(typ).(*types.Pointer); ok {
		return pointerLeaves
	}
	parts, ok := t.parts(typ)
	if !ok {
		diag.Refuse(t.Pos, "a value of type %s cannot be vectorised; move it out of the loop", typeName(typ))
	}
	t.used.useStruct(typ, t.under, usesType|usesAll)
	var kinds []ir.Kind
	for _, p := range parts {
		if kinds = append(kinds, t.leaves(p.typ)...); len(kinds) > maxLeaves {
			diag.Refuse(t.Pos, "a value of type %s holds over %d numbers; use a pointer to it",
				typeName(typ), maxLeaves)
		}
	}
	return kinds
}

func (t *translator) zero(typ types.Type) value {
	var v value
	for _, k := range t.leaves(typ) {
		v = append(v, t.Const(ir.Scalar(k), 0))
	}
	return v
}

func typeName(typ types.Type) string {
	return types.TypeString(typ, func(*types.Package) string { return "" })
}
