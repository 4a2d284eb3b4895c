package compare

import (
	"math"
	"reflect"
	"runtime/debug"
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

// Children returns the elements, fields or target of v. If v is addressable, even unexported fields are settable.
func Children(v reflect.Value) (list []reflect.Value) {
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			list = append(list, v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if list = append(list, v.Field(i)); v.CanAddr() {
				list[i] = reflect.NewAt(list[i].Type(), list[i].Addr().UnsafePointer()).Elem()
			}
		}
	case reflect.Pointer:
		if !v.IsNil() {
			list = append(list, v.Elem())
		}
	}
	return list
}

// SameFloat tells the two zeros apart, but not two NaNs.
func SameFloat(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}
