package support

import (
	"sync"
	"unsafe"
)

// kerngenScratch is pooled space for packed operands.
type kerngenScratch struct{ bytes []byte }

var kerngenScratchPool = sync.Pool{New: func() any { return new(kerngenScratch) }}

// kerngenBorrow returns at least size bytes, or nil for none.
func kerngenBorrow(size int64) *kerngenScratch {
	if size == 0 {
		return nil
	}
	s := kerngenScratchPool.Get().(*kerngenScratch)
	if int64(len(s.bytes)) < size {
		s.bytes = MakeAligned[byte](int(size))
	}
	return s
}

func (s *kerngenScratch) data() unsafe.Pointer {
	if s == nil {
		return nil
	}
	return kerngenData(s.bytes)
}

func (s *kerngenScratch) release() {
	if s != nil {
		kerngenScratchPool.Put(s)
	}
}

// MakeAligned returns a slice of n zeros that starts on a 64-byte boundary, as
// the aligned variants want. That is certain for numbers; a struct's size may
// allow no such start.
func MakeAligned[E any](n int) []E {
	const boundary = 64
	all := make([]E, n+boundary)
	for skip := 0; skip < boundary; skip++ {
		if uintptr(unsafe.Pointer(&all[skip]))%boundary == 0 {
			return all[skip : skip+n : skip+n]
		}
	}
	return all[:n:n]
}
