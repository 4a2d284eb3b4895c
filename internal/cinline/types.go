package cinline

import (
	"cmp"
	"slices"

	"modernc.org/cc/v4"
)

type kind uint8

const (
	kindVoid kind = iota
	kindBool
	kindInt
	kindFloat
	kindComplex
	kindPointer
	kindArray
	kindStruct
)

// A ctype is a C type with the Go name that stands for it.
type ctype struct {
	kind   kind
	name   string // in Go; empty for pointers and arrays
	cName  string // how the comparing test spells it in C
	size   int64
	signed bool
	elem   *ctype // of a pointer or array, or a part of a complex number
	length int64
	fields []field
}

type field struct {
	name, goName string
	typ          *ctype
	offset       int64
}

func intType(name, cName string, size int64, signed bool) *ctype {
	return &ctype{kind: kindInt, name: name, cName: cName, size: size, signed: signed}
}

var (
	tVoid    = &ctype{kind: kindVoid, name: "byte", cName: "void", size: 1}
	tBool    = &ctype{kind: kindBool, name: "bool", cName: "_Bool", size: 1}
	tInt8    = intType("int8", "int8_t", 1, true)
	tInt16   = intType("int16", "int16_t", 2, true)
	tInt32   = intType("int32", "int32_t", 4, true)
	tInt64   = intType("int64", "int64_t", 8, true)
	tInt     = intType("int", "int64_t", 8, true)
	tByte    = intType("byte", "uint8_t", 1, false)
	tUint16  = intType("uint16", "uint16_t", 2, false)
	tUint32  = intType("uint32", "uint32_t", 4, false)
	tUint64  = intType("uint64", "uint64_t", 8, false)
	tUint    = intType("uint", "uint64_t", 8, false)
	tUintptr = intType("uintptr", "uint64_t", 8, false)
	// A signed plain char is stored as a byte, because Go's text is []byte,
	// and gets its sign back whenever it is widened.
	tChar       = intType("byte", "uint8_t", 1, true)
	tFloat32    = &ctype{kind: kindFloat, name: "float32", cName: "float", size: 4}
	tFloat64    = &ctype{kind: kindFloat, name: "float64", cName: "double", size: 8}
	tComplex64  = &ctype{kind: kindComplex, name: "complex64", cName: "float _Complex", size: 8, elem: tFloat32}
	tComplex128 = &ctype{kind: kindComplex, name: "complex128", cName: "double _Complex", size: 16, elem: tFloat64}

	signedOfSize   = map[int64]*ctype{1: tInt8, 2: tInt16, 4: tInt32, 8: tInt64}
	unsignedOfSize = map[int64]*ctype{1: tByte, 2: tUint16, 4: tUint32, 8: tUint64}
	complexOf      = map[*ctype]*ctype{tFloat32: tComplex64, tFloat64: tComplex128}
	scalarTypes    = []*ctype{tBool, tInt8, tInt16, tInt32, tInt64, tInt, tByte, tUint16, tUint32, tUint64, tUint, tUintptr, tFloat32, tFloat64, tComplex64, tComplex128}
)

func pointerTo(elem *ctype) *ctype { return &ctype{kind: kindPointer, size: 8, elem: elem} }

func arrayOf(elem *ctype, length int64) *ctype {
	return &ctype{kind: kindArray, size: elem.size * length, elem: elem, length: length}
}

func (t *ctype) isInteger() bool    { return t.kind == kindBool || t.kind == kindInt }
func (t *ctype) isArithmetic() bool { return t.kind >= kindBool && t.kind <= kindComplex }

// identical reports whether t and u are one type in Go.
func (t *ctype) identical(u *ctype) bool {
	if t.name != "" || u.name != "" {
		return t.name == u.name
	}
	return t.kind == u.kind && t.length == u.length && t.elem.identical(u.elem)
}

// holds reports whether t is an integer type with room for every value of u.
func (t *ctype) holds(u *ctype) bool {
	if t.kind != kindInt || !u.isInteger() {
		return false
	}
	return u == tBool || t.signed == u.signed && t.size >= u.size || t.signed && t.size > u.size
}

func (t *ctype) hasPointers() bool {
	return t.kind == kindPointer || t.kind == kindArray && t.elem.hasPointers() ||
		slices.ContainsFunc(t.fields, func(f field) bool { return f.typ.hasPointers() })
}

func (t *ctype) align() int64 {
	switch t.kind {
	case kindArray, kindComplex:
		return t.elem.align()
	case kindStruct:
		align := int64(1)
		for _, f := range t.fields {
			align = max(align, f.typ.align())
		}
		return align
	}
	return t.size
}

// maxArrayLength bounds an initialiser, which takes a node for each element.
const maxArrayLength = 1 << 20

// wordTypedefs name the 64-bit types that measure memory, as int and uint do.
var wordTypedefs = []string{"size_t", "ssize_t", "ptrdiff_t", "intptr_t"}

func (r *reader) typeOf(t cc.Type) *ctype {
	if t.VectorSize() > 0 {
		r.refuse("vector types and " + noIntrinsics)
	}
	if t.Attributes().IsVolatile() {
		r.refuse("volatile has no counterpart in Go")
	}
	switch t.Kind() {
	case cc.Void:
		return tVoid
	case cc.Bool:
		return tBool
	case cc.Char:
		if cc.IsSignedInteger(t) {
			return tChar
		}
		return tByte
	case cc.SChar, cc.UChar, cc.Short, cc.UShort, cc.Int, cc.UInt, cc.Long, cc.ULong, cc.LongLong, cc.ULongLong:
		return integerType(t)
	case cc.Enum:
		return r.typeOf(t.(*cc.EnumType).UnderlyingType())
	case cc.Float:
		return tFloat32
	case cc.Double:
		return tFloat64
	case cc.ComplexFloat:
		return tComplex64
	case cc.ComplexDouble:
		return tComplex128
	case cc.Ptr:
		return pointerTo(r.typeOf(t.(*cc.PointerType).Elem()))
	case cc.Array:
		array := t.(*cc.ArrayType)
		if array.IsVLA() || array.Len() <= 0 {
			r.refuse("an array needs a constant length; pass a pointer, and index it as a[i*n+j]")
		}
		if array.Len() > maxArrayLength {
			r.refuse("an array may have at most %d elements", maxArrayLength)
		}
		return arrayOf(r.typeOf(array.Elem()), array.Len())
	case cc.Struct:
		return r.structType(t.(*cc.StructType))
	case cc.Union:
		r.refuse("unions are not supported; memcpy between two variables reinterprets bits")
	case cc.Function:
		r.refuse("function pointers are not supported; call the function by its name")
	}
	r.refuse("type %v has no counterpart in Go", t)
	return nil
}

func integerType(t cc.Type) *ctype {
	isWord := t.Kind() == cc.Long || t.Kind() == cc.ULong
	if d := t.Typedef(); d != nil {
		isWord = slices.Contains(wordTypedefs, d.Name())
	}
	isWord = isWord && t.Size() == tInt.size
	switch signed := cc.IsSignedInteger(t); {
	case isWord && signed:
		return tInt
	case isWord:
		return tUint
	case signed:
		return signedOfSize[t.Size()]
	}
	return unsignedOfSize[t.Size()]
}

func (r *reader) structType(t *cc.StructType) *ctype {
	if t.NumFields() == 0 {
		r.refuse("%v has no known fields", t)
	}
	// The parser copies a type to qualify it, but the copies share their fields.
	key := t.FieldByIndex(0)
	if known, ok := r.structOf[key]; ok {
		if known == nil {
			r.refuse("%v points to its own type; link by index instead", t)
		}
		return known
	}
	r.structOf[key] = nil

	tag := t.Tag()
	name, s := tag.SrcStr(), &ctype{kind: kindStruct, size: t.Size()}
	if d := t.Typedef(); d != nil {
		name, s.cName = d.Name(), d.Name()
	} else if name != "" {
		s.cName = "struct " + name
	}
	s.name = r.names.declare(cmp.Or(name, "record"))
	fieldNames, end := names{}, int64(0)
	for i := range t.NumFields() {
		f := t.FieldByIndex(i)
		if f.IsBitfield() || f.Name() == "" {
			r.refuse("%v has a bit-field or an unnamed member, which Go lacks", t)
		}
		typ := r.typeOf(f.Type())
		if f.Offset() != (end+typ.align()-1)/typ.align()*typ.align() {
			r.refuse("%v is packed or over-aligned, which a Go struct cannot be", t)
		}
		end = f.Offset() + typ.size
		s.fields = append(s.fields, field{f.Name(), fieldNames.declareField(f.Name()), typ, f.Offset()})
	}
	if s.size != (end+s.align()-1)/s.align()*s.align() {
		r.refuse("%v is packed or over-aligned, which a Go struct cannot be", t)
	}
	r.structOf[key] = s
	r.structs = append(r.structs, s)
	return s
}
