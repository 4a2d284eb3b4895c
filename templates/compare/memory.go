package compare

import (
	"reflect"
	"unsafe"
)

// Arena is memory that starts and ends on a multiple of 64 bytes,
// between pages that fault where the system offers them.
type Arena struct {
	Data    []byte
	Release func()
}

// Address returns where some memory starts.
func Address(data []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(data))) }

// Variable copies v into a new variable of type t.
func Variable(t reflect.Type, v reflect.Value) reflect.Value {
	variable := reflect.New(t).Elem()
	variable.Set(v)
	return variable
}
