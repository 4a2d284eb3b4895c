package harness

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"unsafe"
)

func parts(v reflect.Value) (list []reflect.Value) {
	kerngenEachChild(v, func(_ string, child reflect.Value) { list = append(list, child) })
	return list
}

func memory(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}

func hasSlices(t reflect.Type) bool { return cType(t) != t }

// cType returns t with a pointer for each slice, which is how C lays it out.
func cType(t reflect.Type) reflect.Type {
	switch t.Kind() {
	case reflect.Slice:
		return reflect.TypeFor[unsafe.Pointer]()
	case reflect.Array:
		return reflect.ArrayOf(t.Len(), cType(t.Elem()))
	case reflect.Struct:
		fields := slices.Collect(t.Fields())
		if !slices.ContainsFunc(fields, func(f reflect.StructField) bool { return hasSlices(f.Type) }) {
			return t
		}
		for i, f := range fields {
			fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: cType(f.Type)}
		}
		return reflect.StructOf(fields)
	}
	return t
}

// An image is a copy of Go data in C's layout.
type image struct {
	pins     runtime.Pinner
	restores []func()
}

// LayOut copies what a pointer or slice reaches into C's layout, for types that
// hold slices where C has pointers. Calling restore copies C's changes back.
func LayOut[P any](p P) (address unsafe.Pointer, restore func()) {
	v := reflect.ValueOf(p)
	if v.Kind() == reflect.Pointer {
		v = reflect.SliceAt(v.Type().Elem(), v.UnsafePointer(), 1)
	}
	var im image
	return im.elements(v), func() {
		for _, restore := range im.restores {
			restore()
		}
		im.pins.Unpin()
	}
}

func (im *image) elements(s reflect.Value) unsafe.Pointer {
	if elem := s.Type().Elem(); hasSlices(elem) {
		copied := reflect.MakeSlice(reflect.SliceOf(cType(elem)), s.Len(), s.Len())
		im.copyParts(copied, s)
		s = copied
	}
	im.pins.Pin(s.UnsafePointer())
	return s.UnsafePointer()
}

func (im *image) copyParts(dst, src reflect.Value) {
	targets := parts(dst)
	for i, from := range parts(src) {
		switch to := targets[i]; {
		case from.Kind() == reflect.Slice:
			start, elemSize := im.elements(from), cType(from.Type().Elem()).Size()
			to.SetPointer(start)
			im.restores = append(im.restores, func() {
				// Follow a pointer that the C has advanced.
				if moved := (uintptr(to.UnsafePointer()) - uintptr(start)) / elemSize; moved <= uintptr(from.Len()) {
					from.Set(from.Slice(int(moved), from.Len()))
				}
			})
		case hasSlices(from.Type()):
			im.copyParts(to, from)
		default:
			to.Set(from)
			im.restores = append(im.restores, func() { from.Set(to) })
		}
	}
}
