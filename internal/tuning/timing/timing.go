// Package timing holds what the tuner measures and the report shows.
package timing

import (
	"slices"
	"time"

	"github.com/kerngen/kerngen/internal/tuning/tunefile"
)

// Placement says where the buffers of a call lie.
type Placement string

// The placements. The first two are outside Go's heap, as memory from C is.
const (
	Aligned    Placement = "aligned"    // on cache lines
	Misaligned Placement = "misaligned" // one element past them
	OnHeap     Placement = "heap"       // in Go's heap
	Copied     Placement = "copied"     // out of the heap before each call, and back after it
)

// Ways to call a kernel other than as one of its variants.
const (
	Dispatch = "dispatch" // the generated function
	Unhelped = "unhelped" // the generated function, kept to its plain loops
	Inlined  = "inlined"  // the source function by name, which lets the compiler inline it
	Parallel = "parallel" // NameParallel
	GPU      = "gpu"      // NameGPU, with its transfers
)

// Cache is one level of data cache.
type Cache struct{ Level, Bytes int }

// Work is what some code does, by its IR.
type Work struct{ Flops, Bytes, Iterations float64 }

// Plus returns w and some times another.
func (w Work) Plus(other Work, times int64) Work {
	n := float64(times)
	return Work{w.Flops + n*other.Flops, w.Bytes + n*other.Bytes, w.Iterations + n*other.Iterations}
}

// Profile is the speed of every variant of one kernel at every size.
type Profile struct {
	Package string
	Kernel  string
	CPU     string
	Caches  []Cache // by level
	Float32 bool    // its arithmetic is in single precision
	Usual   string  // the variant that serves without tuning
	Ranges  []tunefile.Range
	Points  []Point // by size
	Entries Entries
}

// Entries compares Name with NameParallel and NameGPU, by the wall's clock.
type Entries struct {
	Threads int     // GOMAXPROCS; zero if the kernel has no NameParallel
	Device  string  // empty if NameGPU was not timed
	Points  []Point // by size, each with Dispatch, then any Parallel, then any GPU
}

// PaysFrom returns the first point from which an entry point stays at least 5% faster than those listed before it.
func (e Entries) PaysFrom(entry string) (first Point, pays bool) {
	for _, p := range slices.Backward(e.Points) {
		i := slices.IndexFunc(p.Timings, func(t Timing) bool { return t.Variant == entry })
		keepsUp := func(t Timing) bool { return t.Nanos < 1.05*p.Timings[i].Nanos }
		if i < 0 || slices.ContainsFunc(p.Timings[:i], keepsUp) {
			break
		}
		first, pays = p, true
	}
	return first, pays
}

// DeviceWork is the parts of one call of NameGPU.
type DeviceWork struct {
	Upload, Kernel, Download   time.Duration
	UploadBytes, DownloadBytes int64
}

// Point holds the measurements at one size.
type Point struct {
	N         int   // the size given to the supplier of inputs
	Length    int64 // of the loop that picks the variant; zero if no loop was long enough
	Footprint int   // bytes in the arguments
	Work      Work  // of one call
	Timings   []Timing
	Device    DeviceWork // of the timing of GPU, if there is one
}

// Timing is the lower quartile of the times of one call.
type Timing struct {
	Variant   string
	Placement Placement
	Calls     int // in each sample
	Nanos     float64
}

// Nanos returns the time of a call, or zero if it was not measured.
func (p Point) Nanos(variant string, where Placement) float64 {
	for _, t := range p.Timings {
		if t.Variant == variant && t.Placement == where {
			return t.Nanos
		}
	}
	return 0
}
