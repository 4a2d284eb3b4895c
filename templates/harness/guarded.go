//go:build linux || darwin

package harness

import "syscall"

// kerngenNewArena maps at least size bytes between two pages that fault.
func kerngenNewArena(size int) kerngenArena {
	must := func(err error) {
		if err != nil {
			panic("kerngen: mapping guard pages: " + err.Error())
		}
	}
	page := syscall.Getpagesize()
	size = (size + page - 1) / page * page
	all, err := syscall.Mmap(-1, 0, size+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	must(err)
	data := all[page : page+size]
	must(syscall.Mprotect(data, syscall.PROT_READ|syscall.PROT_WRITE))
	return kerngenArena{data, func() { must(syscall.Munmap(all)) }}
}
