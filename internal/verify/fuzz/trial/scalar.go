package trial

import (
	"math"
	"reflect"
	"unsafe"
)

// A cell is a number or bool at some offset inside a value.
type cell struct {
	offset, size int
	typ          reflect.Type
}

// cellsOf flattens a scalar, complex number, array or struct.
func cellsOf(t reflect.Type, offset int) []cell {
	switch t.Kind() {
	case reflect.Struct:
		var cells []cell
		for field := range t.Fields() {
			cells = append(cells, cellsOf(field.Type, offset+int(field.Offset))...)
		}
		return cells
	case reflect.Array:
		var cells []cell
		for i := range t.Len() {
			cells = append(cells, cellsOf(t.Elem(), offset+i*int(t.Elem().Size()))...)
		}
		return cells
	case reflect.Complex64:
		return cellsOf(reflect.TypeFor[struct{ Re, Im float32 }](), offset)
	case reflect.Complex128:
		return cellsOf(reflect.TypeFor[struct{ Re, Im float64 }](), offset)
	}
	return []cell{{offset, int(t.Size()), t}}
}

func (c cell) isFloat() bool {
	return c.typ.Kind() == reflect.Float32 || c.typ.Kind() == reflect.Float64
}

func (c cell) address(element []byte) unsafe.Pointer { return unsafe.Pointer(&element[c.offset]) }

func (c cell) value(element []byte) reflect.Value {
	return reflect.NewAt(c.typ, c.address(element)).Elem()
}

func (c cell) setBits(element []byte, bits uint64) {
	switch p := c.address(element); c.size {
	case 1:
		*(*uint8)(p) = uint8(bits)
	case 2:
		*(*uint16)(p) = uint16(bits)
	case 4:
		*(*uint32)(p) = uint32(bits)
	default:
		*(*uint64)(p) = bits
	}
}

func (c cell) floatBits(x float64) uint64 {
	if c.size == 4 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// approxULP allows 4 ULP to kerngen and as many to package math.
const approxULP = 8

// angleError bounds what package math loses when it reduces an angle of 2^29 or
// more. The loss is absolute, so near a zero or a pole it is any number of ULP.
const angleError = 0x1p-52

// agree compares bits, except that all NaNs are equal and that the fill may
// allow finite floats to differ.
func (c cell) agree(got, want []byte, fill Fill) bool {
	if !c.isFloat() {
		return c.value(got).Equal(c.value(want))
	}
	x, y := c.value(got).Float(), c.value(want).Float()
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.IsNaN(x) && math.IsNaN(y)
	}
	if math.IsInf(x, 0) || math.IsInf(y, 0) {
		return x == y
	}
	if slope := 1 + y*y; fill == Periodic && x != y && math.Abs(x-y) <= angleError*slope {
		return true
	}
	a, b := c.floatBits(x), c.floatBits(y)
	return a == b || (fill == Approx || fill == Periodic) && max(a, b)-min(a, b) <= approxULP
}
