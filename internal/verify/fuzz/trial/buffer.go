package trial

import (
	"math/rand/v2"
	"reflect"
	"unsafe"

	"github.com/kerngen/kerngen/templates/compare"
)

const (
	arenaSize   = 64 << 20
	marginBytes = 64 // the widest vector
)

// arenas are reused by every trial, so Check must not run concurrently.
var arenas [][]byte

// A buffer is the memory behind one argument, or two that overlap.
type buffer struct {
	arg     Arg
	element reflect.Type
	layout  *compare.Layout
	place   string
	memory  []byte // with margins, in which stray writes show
	initial []byte
	margin  int // elements before the first one
	spare   int // elements after the last one
}

// newBuffer places count elements in the given arena and fills them.
func newBuffer(arena int, arg Arg, element reflect.Type, count int, f filler) *buffer {
	for len(arenas) <= arena {
		arenas = append(arenas, compare.NewArena(arenaSize).Data)
	}
	size := int(element.Size())
	margin := (marginBytes + size - 1) / size
	b := &buffer{arg: arg, element: element, layout: compare.LayoutOf(element), margin: margin, spare: margin}
	var start int
	switch f.r.IntN(3) {
	case 0:
		b.place, b.margin = "after a guard page", 0
	case 1:
		b.place, b.spare = "before a guard page", 0
		start = arenaSize - (margin+count)*size
	default:
		b.place = "in open memory"
		start = 4096 + misalignment(f.r, element) - margin*size
	}
	b.memory = arenas[arena][start : start+(b.margin+count+b.spare)*size]
	b.initial = make([]byte, len(b.memory))
	first, end := b.margin*size, (b.margin+count)*size
	f.write(b.initial[first:end], b.layout)
	f.write(b.initial[:first], b.layout)
	f.write(b.initial[end:], b.layout)
	return b
}

func misalignment(r *rand.Rand, element reflect.Type) int {
	return pick(r, 0, 1, 1, 1) * r.IntN(marginBytes/element.Align()) * element.Align()
}

func (b *buffer) pointer(index int) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(b.memory)), (b.margin+index)*int(b.element.Size()))
}

func (b *buffer) slice(index, length int) reflect.Value {
	return reflect.SliceAt(b.element, b.pointer(index), length)
}

func (b *buffer) restore() { copy(b.memory, b.initial) }
