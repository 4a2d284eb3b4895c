//go:build !linux && !darwin

package compare

// NewArena allocates at least size bytes. Package syscall cannot protect
// pages here, so padding absorbs what a guard page would have caught.
func NewArena(size int) Arena {
	const padding = 4096
	size = (size + 63) &^ 63
	all := make([]byte, size+2*padding)
	start := padding - int(Address(all)%64)
	return Arena{all[start : start+size], func() {}}
}

// Protect can do nothing here, which leaves stray stores to the watching goroutine.
func Protect([][]byte, bool) {}
