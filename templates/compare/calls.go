package compare

import (
	"math"
	"reflect"
	"runtime/debug"
	"strconv"
)

// Invoke calls f, and returns what it panicked with, if anything. For a fault it returns the address too.
func Invoke(f reflect.Value, args []reflect.Value) (results []reflect.Value, cause any, fault uintptr) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause = recover()
		if at, ok := cause.(interface{ Addr() uintptr }); ok {
			fault = at.Addr()
		}
	}()
	if f.Type().IsVariadic() {
		return f.CallSlice(args), nil, 0
	}
	return f.Call(args), nil, 0
}

// EachChild visits the elements, fields or target of v, each with the selector that
// leads to it. If v is addressable, even its unexported fields are settable.
func EachChild(v reflect.Value, visit func(step string, child reflect.Value)) {
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			visit("["+strconv.Itoa(i)+"]", v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			field := v.Field(i)
			if v.CanAddr() {
				field = reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
			}
			visit("."+v.Type().Field(i).Name, field)
		}
	case reflect.Pointer:
		if !v.IsNil() {
			visit("", v.Elem())
		}
	}
}

// SameFloat tells the two zeros apart, but not two NaNs.
func SameFloat(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}
