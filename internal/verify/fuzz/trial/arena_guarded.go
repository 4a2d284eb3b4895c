//go:build linux || darwin

package trial

import "syscall"

// newArena returns arenaSize bytes between two pages that fault.
func newArena() []byte {
	page := syscall.Getpagesize()
	all, err := syscall.Mmap(-1, 0, arenaSize+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil {
		err = syscall.Mprotect(all[page:page+arenaSize], syscall.PROT_READ|syscall.PROT_WRITE)
	}
	if err != nil {
		panic("mapping guard pages: " + err.Error())
	}
	return all[page : page+arenaSize]
}
