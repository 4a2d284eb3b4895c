package harness

import (
	"bytes"
	"sync/atomic"
)

// kerngenPlacement says where buffers are put.
type kerngenPlacement string

const (
	kerngenAligned     kerngenPlacement = "aligned to 64 bytes"
	kerngenSkewed      kerngenPlacement = "equally misaligned"
	kerngenScattered   kerngenPlacement = "unequally misaligned"
	kerngenBeforeGuard kerngenPlacement = "ending at a guard page"
	kerngenAfterGuard  kerngenPlacement = "starting at a guard page"
)

// kerngenCanary surrounds buffers wherever no guard page does.
var kerngenCanary = bytes.Repeat([]byte{0xA5}, 256)

// kerngenMemory keeps one arena for each buffer of a call.
type kerngenMemory struct {
	arenas  []kerngenArena
	margins [][]byte
	ballast []byte // never touched; it keeps the collector from running, and freeing pages, every few trials
}

// kerngenSpareMemory passes from one test to the next, since fresh pages cost more than the trials on them.
var kerngenSpareMemory atomic.Pointer[kerngenMemory]

func kerngenBorrowMemory() *kerngenMemory {
	if m := kerngenSpareMemory.Swap(nil); m != nil {
		return m
	}
	return &kerngenMemory{ballast: make([]byte, 32<<20)}
}

func (m *kerngenMemory) giveBack() {
	if len(m.arenas) > 64 || !kerngenSpareMemory.CompareAndSwap(nil, m) {
		m.release()
	}
}

// allocator serves one call. skew chooses among misalignments.
func (m *kerngenMemory) allocator(where kerngenPlacement, skew int) kerngenAllocator {
	m.margins = m.margins[:0]
	return func(index int, block kerngenBlock) []byte {
		size, margin := len(block.data), len(kerngenCanary)
		arena := m.arena(index, size+2*margin+64)
		start := margin
		switch where {
		case kerngenSkewed:
			start += (1 + skew%15) * block.align % 64
		case kerngenScattered:
			start += (skew + 5*index) * block.align % 64
		case kerngenBeforeGuard:
			start = len(arena) - size
		case kerngenAfterGuard:
			start = 0
		}
		if start > 0 {
			m.mark(arena[start-margin : start])
		}
		if start+size < len(arena) {
			m.mark(arena[start+size:][:margin])
		}
		return arena[start : start+size]
	}
}

func (m *kerngenMemory) arena(index, size int) []byte {
	if index == len(m.arenas) {
		m.arenas = append(m.arenas, kerngenNewArena(size))
	} else if len(m.arenas[index].Data) < size {
		m.arenas[index].Release()
		m.arenas[index] = kerngenNewArena(2 * size)
	}
	return m.arenas[index].Data
}

func (m *kerngenMemory) mark(margin []byte) {
	copy(margin, kerngenCanary)
	m.margins = append(m.margins, margin)
}

// intact reports whether the last call left the canaries alone.
func (m *kerngenMemory) intact() bool {
	for _, margin := range m.margins {
		if !bytes.Equal(margin, kerngenCanary) {
			return false
		}
	}
	return true
}

func (m *kerngenMemory) release() {
	for _, a := range m.arenas {
		a.Release()
	}
}
