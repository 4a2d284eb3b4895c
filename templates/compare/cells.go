package compare

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"sync"
)

// Layout lists the numbers and bools in a type that holds no pointers.
type Layout struct {
	Size, Align int
	Slots       []Slot
}

// Slot is the place of one number or bool within its type.
type Slot struct {
	Kind         reflect.Kind
	Offset, Size int
}

var kerngenLayouts sync.Map // reflect.Type to *Layout

// LayoutOf returns the layout of t, or nil if t holds pointers.
func LayoutOf(t reflect.Type) *Layout {
	if known, ok := kerngenLayouts.Load(t); ok {
		return known.(*Layout)
	}
	layout := &Layout{Size: int(t.Size()), Align: t.Align()}
	if !layout.add(t, 0) {
		layout = nil
	}
	kerngenLayouts.Store(t, layout)
	return layout
}

func (l *Layout) add(t reflect.Type, offset int) (flat bool) {
	size := int(t.Size())
	flat = true
	switch kind := t.Kind(); {
	case kind <= reflect.Float64:
		l.Slots = append(l.Slots, Slot{kind, offset, size})
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		half := reflect.Float32 + kind - reflect.Complex64
		l.Slots = append(l.Slots, Slot{half, offset, size / 2}, Slot{half, offset + size/2, size / 2})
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

// Count returns the number of cells in the memory of some elements.
func (l *Layout) Count(data []byte) int {
	if len(data) == 0 {
		return 0
	}
	return len(data) / l.Size * len(l.Slots)
}

// At returns one cell of the memory of some elements.
func (l *Layout) At(data []byte, i int) Cell {
	slot := l.Slots[0]
	if count := len(l.Slots); count > 1 {
		i, slot = i/count, l.Slots[i%count]
	}
	at := i*l.Size + slot.Offset
	return Cell{slot.Kind, data[at : at+slot.Size]}
}

// Mismatch returns the first cell that differs and is not excused, or -1.
func (l *Layout) Mismatch(got, want []byte, excused func(cell int) bool) int {
	if !bytes.Equal(got, want) {
		for i := range l.Count(got) {
			if !l.At(got, i).Same(l.At(want, i)) && !excused(i) {
				return i
			}
		}
	}
	return -1
}

// Cell is one number or bool in memory.
type Cell struct {
	Kind reflect.Kind
	Data []byte
}

func (c Cell) IsFloat() bool  { return c.Kind >= reflect.Float32 }
func (c Cell) IsSigned() bool { return c.Kind >= reflect.Int && c.Kind <= reflect.Int64 }
func (c Cell) IsNaN() bool    { return c.IsFloat() && math.IsNaN(c.Value()) }

// Largest is the greatest value of an integer cell.
func (c Cell) Largest() uint64 {
	all := uint64(math.MaxUint64) >> (64 - 8*len(c.Data))
	if c.IsSigned() {
		return all >> 1
	}
	return all
}

func (c Cell) Bits() uint64 {
	switch len(c.Data) {
	case 1:
		return uint64(c.Data[0])
	case 2:
		return uint64(binary.NativeEndian.Uint16(c.Data))
	case 4:
		return uint64(binary.NativeEndian.Uint32(c.Data))
	}
	return binary.NativeEndian.Uint64(c.Data)
}

func (c Cell) SetBits(bits uint64) {
	switch len(c.Data) {
	case 1:
		c.Data[0] = byte(bits)
	case 2:
		binary.NativeEndian.PutUint16(c.Data, uint16(bits))
	case 4:
		binary.NativeEndian.PutUint32(c.Data, uint32(bits))
	default:
		binary.NativeEndian.PutUint64(c.Data, bits)
	}
}

func (c Cell) Signed() int64 {
	unused := 64 - 8*len(c.Data)
	return int64(c.Bits()<<unused) >> unused
}

func (c Cell) Value() float64 {
	switch {
	case c.Kind == reflect.Float32:
		return float64(math.Float32frombits(uint32(c.Bits())))
	case c.Kind == reflect.Float64:
		return math.Float64frombits(c.Bits())
	case c.IsSigned():
		return float64(c.Signed())
	}
	return float64(c.Bits())
}

func (c Cell) SetFloat(v float64) {
	if c.Kind == reflect.Float32 {
		c.SetBits(uint64(math.Float32bits(float32(v))))
	} else {
		c.SetBits(math.Float64bits(v))
	}
}

// Same reports whether two cells have the same bits or are both NaN.
func (c Cell) Same(d Cell) bool {
	return c.Bits() == d.Bits() || c.IsFloat() && SameFloat(c.Value(), d.Value())
}

func (c Cell) String() string {
	switch {
	case c.Kind == reflect.Bool && c.Bits() <= 1:
		return fmt.Sprint(c.Bits() == 1)
	case c.Kind == reflect.Float32:
		return fmt.Sprint(float32(c.Value()))
	case c.Kind == reflect.Float64:
		return fmt.Sprint(c.Value())
	case c.IsSigned():
		return fmt.Sprint(c.Signed())
	}
	return fmt.Sprint(c.Bits())
}
