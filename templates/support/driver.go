package support

import (
	"math"
	"runtime"
	"unsafe"
)

// kerngenCanRun reports whether variants may run at all. They assume the memory
// layout of a little-endian 64-bit machine that allows unaligned accesses.
const kerngenCanRun = !kerngenChecked &&
	(runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64" || runtime.GOARCH == "loong64" ||
		runtime.GOARCH == "ppc64le" || runtime.GOARCH == "riscv64" || runtime.GOARCH == "wasm")

// kerngenNever is the wait of a loop whose fast path has nothing more to offer.
const kerngenNever = math.MaxInt

type kerngenPointer = unsafe.Pointer

func kerngenData[E any](s []E) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }
func kerngenBytes(s string) unsafe.Pointer    { return unsafe.Pointer(unsafe.StringData(s)) }

// kerngenBackOff returns how many iterations a plain loop runs, after the one
// that stopped its fast path, before it tries again; and the next delay. Attempts
// that get nowhere grow rarer, so they never cost much. They are an odd number of
// iterations apart, so they find a start that has to be a multiple of a power of two.
func kerngenBackOff(delay int, paid bool) (wait, next int) {
	if paid {
		return 0, 0
	}
	return delay, (4*delay + 6) & 4095
}

// kerngenYield lets the scheduler and the collector stop the goroutine between
// calls of assembly, which they cannot interrupt. They do so at the stack check
// of a function, and only a function that calls another is sure to have one.
//
//go:noinline
func kerngenYield() { kerngenNothing() }

//go:noinline
func kerngenNothing() {}

// kerngenCompilerFuses reports whether this build computes a*b + c with one rounding.
func kerngenCompilerFuses() bool { return kerngenMulAdd(1+0x1p-30, 1-0x1p-30, -1) != 0 }

//go:noinline
func kerngenMulAdd(a, b, c float64) float64 { return a*b + c }

// kerngenOffset returns the bytes from q to p. A call can move the stack, so
// both addresses become integers here, with no call between them.
func kerngenOffset(p, q unsafe.Pointer) int64 { return int64(uintptr(p) - uintptr(q)) }

// kerngenRows returns the length of the shortest row of a slice of slices, whose
// headers are size bytes at rows, from the one at offset first to that at last.
// A struct of a header's size may hold a string instead, field bytes in.
// It returns -1 if those do not all exist, or if one has bytes between the
// offsets low and high from other.
func kerngenRows(rows unsafe.Pointer, size, first, last, field int64,
	other unsafe.Pointer, low, high, elementSize int64) int64 {
	const header = int64(unsafe.Sizeof([]byte(nil)))
	if first < 0 || first%header != 0 || first > last || last > size-header {
		return -1
	}
	shortest := int64(math.MaxInt64)
	for at := first; at <= last; at += header {
		row := *(*string)(unsafe.Add(rows, at+field)) // the first two words of any header
		start, length := kerngenOffset(unsafe.Pointer(unsafe.StringData(row)), other), int64(len(row))
		if start < high && low < start+length*elementSize {
			return -1
		}
		shortest = kerngenMin(shortest, length)
	}
	return shortest
}
