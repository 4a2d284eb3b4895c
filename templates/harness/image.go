package harness

import (
	"reflect"
	"sort"
	"unsafe"
)

// kerngenImage is a set of arguments that can be copied to other addresses
// with their overlaps intact. The originals are never passed to a kernel.
type kerngenImage struct {
	args   []reflect.Value
	parts  []kerngenPart
	blocks []kerngenBlock // in order of address
}

// kerngenBlock is the union of buffers that overlap.
type kerngenBlock struct {
	data  []byte
	align int
}

// kerngenAllocator returns memory for the block with the given index.
type kerngenAllocator func(index int, block kerngenBlock) []byte

func kerngenOnHeap(_ int, block kerngenBlock) []byte { return kerngenAllocate(len(block.data)) }

// kerngenAllocate returns memory that is aligned for any number.
func kerngenAllocate(size int) []byte {
	words := make([]uint64, size/8+1)
	return unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), size)
}

func kerngenNewImage(names []string, args []reflect.Value) *kerngenImage {
	im := &kerngenImage{args: args, parts: kerngenParts(names, args)}
	var buffers []kerngenBlock
	for _, p := range im.parts {
		if p.isBuffer() && len(p.data) > 0 {
			buffers = append(buffers, kerngenBlock{p.data, p.layout.Align})
		}
	}
	sort.Slice(buffers, func(i, j int) bool {
		return kerngenAddress(buffers[i].data) < kerngenAddress(buffers[j].data)
	})
	for _, b := range buffers {
		index, offset := im.locate(kerngenAddress(b.data))
		if index < 0 {
			im.blocks = append(im.blocks, b)
		} else if block := &im.blocks[index]; offset+len(b.data) > len(block.data) {
			block.data = unsafe.Slice(&block.data[0], offset+len(b.data))
		}
	}
	return im
}

// locate returns the block that holds an address, or -1, and the offset in it.
func (im *kerngenImage) locate(address uintptr) (index, offset int) {
	index = sort.Search(len(im.blocks), func(i int) bool { return kerngenAddress(im.blocks[i].data) > address }) - 1
	if index >= 0 {
		if distance := address - kerngenAddress(im.blocks[index].data); distance < uintptr(len(im.blocks[index].data)) {
			return index, int(distance)
		}
	}
	return -1, 0
}

func (im *kerngenImage) bytes() (total int) {
	for _, b := range im.blocks {
		total += len(b.data)
	}
	return total
}

// longest is the most numbers in one buffer.
func (im *kerngenImage) longest() (cells int) {
	for i := range im.parts {
		if own := im.parts[i].cells(); own > cells {
			cells = own
		}
	}
	return cells
}

// clone returns a deep copy of the arguments, with buffers from allocate.
func (im *kerngenImage) clone(allocate kerngenAllocator) []reflect.Value {
	homes := make([][]byte, len(im.blocks))
	for i := range homes {
		homes[i] = allocate(i, im.blocks[i])
		copy(homes[i], im.blocks[i].data)
	}
	return im.at(homes)
}

// at is clone for buffers that are in their homes already.
func (im *kerngenImage) at(homes [][]byte) []reflect.Value {
	args := make([]reflect.Value, len(im.args))
	for i, arg := range im.args {
		args[i] = kerngenVariable(arg.Type(), arg)
		im.relocate(args[i], homes)
	}
	return args
}

// relocate turns the shallow copy v into a deep one.
func (im *kerngenImage) relocate(v reflect.Value, homes [][]byte) {
	switch t := v.Type(); {
	case kerngenLayoutOf(t) != nil || v.IsZero():
		return
	case kerngenBufferLayout(t) != nil:
		word := kerngenDataWord(v)
		if index, offset := im.locate(uintptr(*word)); index >= 0 {
			*word = unsafe.Pointer(&homes[index][offset])
		}
		return
	case t.Kind() == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(t, 0, v.Len()), v))
	case t.Kind() == reflect.Pointer:
		v.Set(kerngenVariable(t.Elem(), v.Elem()).Addr())
	}
	kerngenEachChild(v, func(_ string, child reflect.Value) { im.relocate(child, homes) })
}
