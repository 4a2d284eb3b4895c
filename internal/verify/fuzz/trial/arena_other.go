//go:build !linux && !darwin

package trial

// newArena returns arenaSize bytes without guard pages. The spare capacity
// keeps an empty slice at the end pointing into the allocation.
func newArena() []byte { return make([]byte, arenaSize, arenaSize+1) }
