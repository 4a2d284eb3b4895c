package front

import (
	"go/types"
	"slices"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// convert translates an explicit conversion.
func (t *translator) convert(to, from types.Type, x value) value {
	if !t.is(to, types.IsNumeric) {
		if !types.Identical(t.under(to), t.under(from)) && t.kind(to) != ir.Bool {
			return t.sliceToArray(to, from, x)
		}
		return x
	}
	if !t.is(from, types.IsNumeric) {
		diag.Refuse(t.Pos, "converting a %s cannot be vectorised", typeName(from))
	}
	var v value
	for i, k := range t.leaves(to) {
		v = append(v, t.convertNumber(k, x[i]))
	}
	return v
}

func (t *translator) convertNumber(k ir.Kind, x *ir.Value) *ir.Value {
	isMath := func(arm *ir.Value) bool { return arm.Op == ir.OpMath }
	switch {
	case x.Kind() == k && k.IsFloat():
		return t.rounded(x, map[*ir.Value]*ir.Value{})
	case x.Kind() == ir.F32 && k == ir.F64:
		x = t.convertNumber(ir.F32, x) // a later conversion back may cancel this one
	case x.Kind().IsFloat() && (k == ir.U32 || k.IsInt() && k.Size() == 8):
		return t.toWideInt(k, x)
	case x.Op == ir.OpSelect && k == ir.F32 && slices.ContainsFunc(x.Args, isMath):
		return t.Op(ir.OpSelect, x.Args[0], t.convertNumber(k, x.Args[1]), t.convertNumber(k, x.Args[2]))
	case x.Op == ir.OpMath && k == ir.F32 && !t.exact:
		narrow := *x
		if args := t.Singles(x.Args[1:]); args != nil {
			narrow.Type, narrow.Args = ir.Scalar(k), append(value{x.Args[0]}, args...)
			return t.Make(narrow)
		}
	}
	return t.Convert(k, x)
}

// rounded returns a float that is no product which could be fused, whichever branch it comes from.
func (t *translator) rounded(x *ir.Value, done map[*ir.Value]*ir.Value) *ir.Value {
	if done[x] == nil {
		switch done[x] = x; x.Op {
		case ir.OpMul:
			done[x] = t.Op(ir.OpMul, x.Args...)
		case ir.OpNeg:
			done[x] = t.Op(ir.OpNeg, t.rounded(x.Args[0], done))
		case ir.OpSelect:
			done[x] = t.Op(ir.OpSelect, x.Args[0], t.rounded(x.Args[1], done), t.rounded(x.Args[2], done))
		}
	}
	return done[x]
}

// toWideInt converts a float to an integer that vector units have no single
// conversion for. Values too large for it, or for a short sequence from
// a float32, are left to the plain loop.
func (t *translator) toWideInt(k ir.Kind, x *ir.Value) *ir.Value {
	x = t.narrowest(value{x})[0]
	via, limit := ir.I64, 0x1p63
	if k == ir.U32 {
		limit = 0x1p32
	} else if x.Kind() == ir.F32 {
		via, limit = ir.I32, 0x1p31
	} else if k == ir.U64 {
		limit = 0x1p64
	}
	fits := t.Op(ir.OpLt, t.Op(ir.OpAbs, x), t.Float(x.Type, limit))
	if !k.IsSigned() {
		fits = t.Op(ir.OpAnd, t.Op(ir.OpLt, t.Float(x.Type, -1), x), t.Op(ir.OpLt, x, t.Float(x.Type, limit)))
	}
	t.require(fits)
	if limit == 0x1p64 { // the upper half of the range has the bits of negative numbers
		x = t.Op(ir.OpSelect, t.Op(ir.OpLt, x, t.Float(x.Type, 0x1p63)), x, t.Op(ir.OpSub, x, t.Float(x.Type, limit)))
	}
	return t.Convert(k, t.Convert(via, x))
}

// sliceToArray translates [N]T(s) and (*[N]T)(s).
func (t *translator) sliceToArray(to, from types.Type, x value) value {
	arrayType := to
	pointer, byPointer := t.under(to).(*types.Pointer)
	if byPointer {
		arrayType = pointer.Elem()
	}
	array, ok := t.under(arrayType).(*types.Array)
	if !ok || t.element(from) == nil || array.Len() == 0 {
		diag.Refuse(t.Pos, "converting a %s to %s cannot be vectorised; do it before the loop",
			typeName(from), typeName(to))
	}
	ref := t.leading(x, array.Len())
	if byPointer {
		return ref
	}
	return t.read(place{typ: arrayType, ref: ref})
}

// leading returns a pointer to the first n elements of a slice, and checks that it has them.
func (t *translator) leading(slice value, n int64) value {
	valid := t.Op(ir.OpInRange, t.Int(n-1), slice[refLen])
	t.require(valid)
	return value{slice[refBase], slice[refOffset], t.Op(ir.OpAnd, slice[refValid], valid)}
}
