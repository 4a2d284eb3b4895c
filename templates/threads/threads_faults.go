package threads

import (
	"runtime/debug"
	"sync/atomic"
	"unsafe"
)

// kerngenRecoversFaults reports whether this goroutine has set debug.SetPanicOnFault.
func kerngenRecoversFaults() bool {
	set := debug.SetPanicOnFault(false)
	debug.SetPanicOnFault(set)
	return set
}

// kerngenArea is memory that a loop may use.
type kerngenArea struct {
	bytes []byte
	// If rowElement is not zero, bytes has a slice of elements of that size, or a string, at every stride.
	rowElement, stride int64
	written            bool
}

func kerngenAreaOf(array unsafe.Pointer, low, high, rowElement, stride int64, written bool) kerngenArea {
	if array == nil || low >= high {
		return kerngenArea{}
	}
	return kerngenArea{unsafe.Slice((*byte)(unsafe.Add(array, low)), high-low), rowElement, stride, written}
}

// ifAccessible returns the blocks if no page of the areas faults, and else none, because
// workers would store past the place where the plain loop panics. It also returns
// none if the loop uses an area so sparsely that looking would take longer than it does.
func (b kerngenBlocks) ifAccessible(areas ...kerngenArea) (safe kerngenBlocks) {
	const picosecondsPerByte, alwaysWorthLooking = 4, 64 << 20
	longest := alwaysWorthLooking + float64(b.iterations)*float64(b.each)/picosecondsPerByte
	safe = b.before(0, true)
	defer func() { _ = recover() }()
	for _, area := range areas {
		if b.count == 0 || float64(len(area.bytes)) > longest {
			return safe
		}
		area.touch()
	}
	return b
}

// touch makes one access to each page. Adding zero atomically shows that a page
// is writable, and can neither change it nor lose another goroutine's store.
func (a kerngenArea) touch() {
	const page, word = 4096, 4
	for at := 0; at < len(a.bytes); {
		offset := int(uintptr(unsafe.Pointer(&a.bytes[at])) % page)
		if cell := (*uint32)(unsafe.Add(unsafe.Pointer(&a.bytes[at]), -(offset % word))); a.written {
			atomic.AddUint32(cell, 0)
		} else {
			atomic.LoadUint32(cell)
		}
		at += page - offset
	}
	for at := 0; a.rowElement > 0 && at < len(a.bytes); at += int(a.stride) {
		row := *(*string)(unsafe.Pointer(&a.bytes[at])) // the first two words of any header
		kerngenAreaOf(unsafe.Pointer(unsafe.StringData(row)), 0, int64(len(row))*a.rowElement, 0, 0, false).touch()
	}
}
