package cinline

import (
	"slices"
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
	scalarTypes    = []*ctype{tBool, tInt8, tInt16, tInt32, tInt64, tInt, tByte, tUint16, tUint32, tUint64, tUint,
		tUintptr, tFloat32, tFloat64, tComplex64, tComplex128}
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
