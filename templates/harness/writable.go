package harness

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"
)

// kerngenWritable says which bytes of some arguments a variant may store to.
type kerngenWritable struct {
	*kerngenFootprint
	input     *kerngenImage
	allowed   []bool // indexed like the slab
	exclusive bool
}

// writable applies the memory promise to the source's footprint.
func (t kerngenTraits) writable(input *kerngenImage, f *kerngenFootprint) *kerngenWritable {
	w := &kerngenWritable{f, input, slices.Clone(f.stored), t.exclusive}
	for i := range input.parts {
		p := &input.parts[i]
		from, to := f.span(input, p)
		if t.exclusive && !slices.Contains(t.inputs, p.name) {
			end := to
			if p.holder.Kind() == reflect.Slice {
				end = from + p.length*p.layout.Size
			}
			for j := from; j < end; j++ {
				w.allowed[j] = true
			}
		} else if slices.Contains(f.stored[from:to], true) {
			w.allowNeighbours(p.layout, from, to)
		}
	}
	return w
}

// allowNeighbours adds the bytes that the source loads, and padding, where they may share a vector with a store.
func (w *kerngenWritable) allowNeighbours(layout *kerngenLayout, from, to int) {
	reach := 256 // a vector has up to 64 lanes, which may be some elements apart
	if to-from == layout.Size {
		reach = 64 * layout.Align // in one array or struct
	} else if layout.Size > 4 {
		reach = 64 * layout.Size
	}
	used := make([]bool, layout.Size)
	for _, slot := range layout.Slots {
		for i := range slot.Size {
			used[slot.Offset+i] = true
		}
	}
	for _, sweep := range [][2]int{{from, 1}, {to - 1, -1}} {
		distance := reach
		for i := sweep[0]; from <= i && i < to; i += sweep[1] {
			if distance++; w.stored[i] {
				distance = 0
			} else if distance < reach && (w.loaded[i] || !used[(i-from)%layout.Size]) {
				w.allowed[i] = true
			}
		}
	}
}

// of returns the flags of one block.
func (w *kerngenWritable) of(flags []bool, block int) []bool {
	return flags[w.starts[block]:][:len(w.input.blocks[block].data)]
}

// kerngenExtent returns the least interval that holds every set flag.
func kerngenExtent(flags []bool) (from, to int) {
	if from = slices.Index(flags, true); from < 0 {
		return 0, 0
	}
	for to = len(flags); !flags[to-1]; {
		to--
	}
	return from, to
}

// pattern is the same for calls that store to their arguments in much the same way.
func (w *kerngenWritable) pattern() string {
	var key []byte
	for i := range w.input.blocks {
		stored := w.of(w.stored, i)
		if len(stored)%256 == 0 {
			key = append(key, 'w') // in whole vectors
		}
		from, to := kerngenExtent(stored)
		key = append(key, byte(bits.Len(uint(from))+2)/3, byte(bits.Len(uint(len(stored)-to))+2)/3)
		if to == 0 {
			key[len(key)-1] = 'n'
		} else if slices.Contains(stored[from:to], false) {
			key = append(key, 'g')
		}
	}
	return string(key)
}

// name describes an address, given the homes of the blocks.
func (w *kerngenWritable) name(homes [][]byte, address uintptr) string {
	for i := range w.input.parts {
		p := &w.input.parts[i]
		if index, offset := w.input.locate(kerngenAddress(p.data)); index >= 0 && p.isBuffer() {
			if at := address - kerngenAddress(homes[index][offset:]); at < uintptr(len(p.data)) {
				return fmt.Sprintf("byte %d of %s[%d]", int(at)%p.layout.Size, p.name, int(at)/p.layout.Size)
			}
		}
	}
	return "memory outside its arguments"
}
