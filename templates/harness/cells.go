package harness

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"sync"
)

// kerngenLayout lists the numbers and bools in a type that holds no pointers.
type kerngenLayout struct {
	size, align int
	slots       []kerngenSlot
}

type kerngenSlot struct {
	kind         reflect.Kind
	offset, size int
}

var kerngenLayouts sync.Map // reflect.Type to *kerngenLayout

// kerngenLayoutOf returns the layout of t, or nil if t holds pointers.
func kerngenLayoutOf(t reflect.Type) *kerngenLayout {
	if known, ok := kerngenLayouts.Load(t); ok {
		return known.(*kerngenLayout)
	}
	layout := &kerngenLayout{size: int(t.Size()), align: t.Align()}
	if !layout.add(t, 0) {
		layout = nil
	}
	kerngenLayouts.Store(t, layout)
	return layout
}

func (l *kerngenLayout) add(t reflect.Type, offset int) (flat bool) {
	size := int(t.Size())
	flat = true
	switch kind := t.Kind(); {
	case kind <= reflect.Float64:
		l.slots = append(l.slots, kerngenSlot{kind, offset, size})
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		half := reflect.Float32 + kind - reflect.Complex64
		l.slots = append(l.slots, kerngenSlot{half, offset, size / 2}, kerngenSlot{half, offset + size/2, size / 2})
	case kind == reflect.Array:
		for i := 0; i < t.Len() && flat; i++ {
			flat = l.add(t.Elem(), offset+i*int(t.Elem().Size()))
		}
	case kind == reflect.Struct:
		for i := 0; i < t.NumField() && flat; i++ {
			flat = l.add(t.Field(i).Type, offset+int(t.Field(i).Offset))
		}
	default:
		flat = false
	}
	return flat
}

// kerngenCell is one number or bool in memory.
type kerngenCell struct {
	kind reflect.Kind
	data []byte
}

func (c kerngenCell) isFloat() bool  { return c.kind >= reflect.Float32 }
func (c kerngenCell) isSigned() bool { return c.kind >= reflect.Int && c.kind <= reflect.Int64 }
func (c kerngenCell) isNaN() bool    { return c.isFloat() && math.IsNaN(c.value()) }

// largest is the greatest value of an integer cell.
func (c kerngenCell) largest() uint64 {
	all := uint64(math.MaxUint64) >> (64 - 8*len(c.data))
	if c.isSigned() {
		return all >> 1
	}
	return all
}

func (c kerngenCell) bits() uint64 {
	switch len(c.data) {
	case 1:
		return uint64(c.data[0])
	case 2:
		return uint64(binary.NativeEndian.Uint16(c.data))
	case 4:
		return uint64(binary.NativeEndian.Uint32(c.data))
	}
	return binary.NativeEndian.Uint64(c.data)
}

func (c kerngenCell) setBits(bits uint64) {
	switch len(c.data) {
	case 1:
		c.data[0] = byte(bits)
	case 2:
		binary.NativeEndian.PutUint16(c.data, uint16(bits))
	case 4:
		binary.NativeEndian.PutUint32(c.data, uint32(bits))
	default:
		binary.NativeEndian.PutUint64(c.data, bits)
	}
}

func (c kerngenCell) signed() int64 {
	unused := 64 - 8*len(c.data)
	return int64(c.bits()<<unused) >> unused
}

func (c kerngenCell) value() float64 {
	switch {
	case c.kind == reflect.Float32:
		return float64(math.Float32frombits(uint32(c.bits())))
	case c.kind == reflect.Float64:
		return math.Float64frombits(c.bits())
	case c.isSigned():
		return float64(c.signed())
	}
	return float64(c.bits())
}

func (c kerngenCell) setFloat(v float64) {
	if c.kind == reflect.Float32 {
		c.setBits(uint64(math.Float32bits(float32(v))))
	} else {
		c.setBits(math.Float64bits(v))
	}
}

// same reports whether two cells have the same bits or are both NaN.
func (c kerngenCell) same(d kerngenCell) bool {
	return c.bits() == d.bits() || c.isNaN() && d.isNaN()
}

func (c kerngenCell) String() string {
	switch {
	case c.kind == reflect.Bool && c.bits() <= 1:
		return fmt.Sprint(c.bits() == 1)
	case c.kind == reflect.Float32:
		return fmt.Sprint(float32(c.value()))
	case c.kind == reflect.Float64:
		return fmt.Sprint(c.value())
	case c.isSigned():
		return fmt.Sprint(c.signed())
	}
	return fmt.Sprint(c.bits())
}
