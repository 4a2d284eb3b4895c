//go:build linux || darwin

package compare

import "syscall"

// NewArena maps at least size bytes between two pages that fault.
func NewArena(size int) Arena {
	page := syscall.Getpagesize()
	size = (size + page - 1) / page * page
	all, err := syscall.Mmap(-1, 0, size+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	kerngenMustMap(err)
	data := all[page : page+size]
	kerngenMustMap(syscall.Mprotect(data, syscall.PROT_READ|syscall.PROT_WRITE))
	return Arena{data, func() { kerngenMustMap(syscall.Munmap(all)) }}
}

// Protect makes runs of pages in arenas read-only, or writable again.
func Protect(runs [][]byte, readOnly bool) {
	access := syscall.PROT_READ
	if !readOnly {
		access |= syscall.PROT_WRITE
	}
	for _, pages := range runs {
		kerngenMustMap(syscall.Mprotect(pages, access))
	}
}

func kerngenMustMap(err error) {
	if err != nil {
		panic("kerngen: mapping guard pages: " + err.Error())
	}
}
