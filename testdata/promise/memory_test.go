//go:build linux || darwin

package promise

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
	"unsafe"
)

// fenced returns a slice of zeros whose elements from writable on are in read-only memory.
func fenced[E any](t *testing.T, writable, n int) []E {
	return protected[E](t, writable, n, syscall.PROT_READ)
}

func protected[E any](t *testing.T, writable, n, protection int) []E {
	const room = 1 << 16
	memory, err := syscall.Mmap(-1, 0, 2*room, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil || room%os.Getpagesize() != 0 || syscall.Mprotect(memory[room:], protection) != nil {
		t.Fatal("cannot map memory: ", err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(memory) })
	debug.SetPanicOnFault(true)
	return unsafe.Slice((*E)(unsafe.Pointer(&memory[room-writable*int(unsafe.Sizeof(*new(E)))])), n)
}

func TestFilterStopsAtItsLastOutput(t *testing.T) {
	eachVariant(t, PositivesVariants(), func(t *testing.T, f func(out, x []int32) int) {
		for _, kept := range []int{0, 1, 5, 8, 9, 100, 511, 512, 513, 1500} {
			x, want := make([]int32, 3000), []int32{}
			for i := range int32(kept) {
				x[i+i/2], want = i+1, append(want, i+1)
			}
			if out := fenced[int32](t, kept, len(x)); !slices.Equal(out[:f(out, x)], want) {
				t.Errorf("%d outputs: got %v", kept, out[:kept])
			}
		}
	})
}

func TestNothingIsStoredPastAnExit(t *testing.T) {
	eachVariant(t, ClipUntilVariants(), func(t *testing.T, f func(x, limits []int16)) {
		for exit := 1; exit < 100; exit++ {
			x, limits := fenced[int16](t, exit, 100), make([]int16, 100)
			x[exit-1], limits[exit] = 5, -1
			if f(x, limits); x[exit-1] != 0 {
				t.Fatalf("exit at %d: the element before it is %d", exit, x[exit-1])
			}
		}
	})
}

func TestElementsThatAreSkippedMayBeReadOnly(t *testing.T) {
	eachVariant(t, BumpOwnBytesVariants(), func(t *testing.T, f func(x, owner []uint8, me uint8)) {
		for own := range 100 {
			x, owner := fenced[uint8](t, own, 200), slices.Repeat([]uint8{1}, 200)
			clear(owner[:own])
			if f(x, owner, 0); !slices.Equal(x[:own], slices.Repeat([]uint8{1}, own)) {
				t.Fatalf("got %v", x[:own])
			}
		}
	})
}

// beside calls a kernel over and over while this goroutine writes 256 cells of its own, and reads them back.
func beside[T int32 | float32](t *testing.T, kernel func(), cell func(int) *T) {
	var calls atomic.Int64
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() {
		for calls.Add(1) < 20_000 {
			kernel()
		}
	})
	for round := 0; calls.Load() < 20_000; round++ {
		for i := range 256 {
			if got := *cell(i); got != T(round%100) {
				t.Fatalf("round %d: cell %d holds %v, which is not what was written to it", round, i, got)
			}
			*cell(i) = T((round + 1) % 100)
		}
	}
}

func TestNoUpdateIsLost(t *testing.T) {
	eachVariant(t, BumpOwnVariants(), func(t *testing.T, f func(x, owner []int32, me int32)) {
		x, owner := make([]int32, 512), slices.Repeat([]int32{0, 1}, 256)
		beside(t, func() { f(x, owner, 0) }, func(i int) *int32 { return &x[2*i+1] })
	})
	eachVariant(t, StepVariants(), func(t *testing.T, f func(p []point, useY bool)) {
		p := make([]point, 256)
		beside(t, func() { f(p, false) }, func(i int) *float32 { return &p[i].Y })
	})
}

func TestCapturedVariableKeepsItsUpdates(t *testing.T) {
	eachVariant(t, LastNegativeVariants(), func(t *testing.T, f func([]int32, func(func()), func()) int32) {
		var stopped atomic.Bool
		var running sync.WaitGroup
		var want int32
		lend := func(increment func()) {
			started := make(chan struct{})
			running.Go(func() {
				for close(started); !stopped.Load(); want++ {
					increment()
				}
			})
			<-started
		}
		if got := f(make([]int32, 1<<22), lend, func() { stopped.Store(true); running.Wait() }); got != want {
			t.Errorf("got %d of %d increments", got, want)
		}
	})
}

func TestFilterMayFillItsOutputToThePageEnd(t *testing.T) {
	eachVariant(t, PositivesBackwardsVariants(), func(t *testing.T, f func(out, x []int32) int) {
		for n := 1; n < 100; n++ {
			x := slices.Repeat([]int32{1}, n)
			if out := protected[int32](t, n, n, syscall.PROT_NONE); f(out, x) != n || !slices.Equal(out, x) {
				t.Fatalf("got %v", out)
			}
		}
	})
}

func init() {
	kerngenInputs("LastNegative", func(n int) ([]int32, func(func()), func()) {
		return slices.Repeat([]int32{3, -4, 5}, n)[:n], func(increment func()) { increment() }, func() {}
	})
}

// The offset of this row's header wraps round to 16, so that the last header would straddle the page's end.
func TestRowOffsetThatWrapsPanics(t *testing.T) {
	eachVariant(t, SumRowsFromVariants(), func(t *testing.T, f func([]int32, [][]int32, int)) {
		defer func() {
			if got := fmt.Sprint(recover()); !strings.Contains(got, "index out of range") {
				t.Errorf("recovered %s", got)
			}
		}()
		f(make([]int32, 32), protected[[]int32](t, 32, 32, syscall.PROT_NONE), math.MaxInt/6+1)
	})
}

// whileChanging calls a kernel over and over while another goroutine flips a cell between zero and a wild index.
func whileChanging(cell *int64, kernel func()) {
	var stopped atomic.Bool
	var running sync.WaitGroup
	defer running.Wait()
	defer stopped.Store(true)
	running.Go(func() {
		for !stopped.Load() {
			atomic.StoreInt64(cell, 1<<40)
			atomic.StoreInt64(cell, 0)
		}
	})
	for start := time.Now(); time.Since(start) < 200*time.Millisecond; {
		kernel()
	}
}

// Nothing is wanted, so the plain functions never read the cell.
func TestUnreadCellMayChange(t *testing.T) {
	const n = 2048
	out, zeros, w, cells := make([]int32, n), make([]int32, n), new(window), make([]int64, 1)
	whileChanging(&w.shift, func() { CopyShifted(out[:64], zeros, zeros, w, cells) })
	whileChanging(&cells[0], func() {
		CopyShifted(out[:64], zeros, zeros, w, cells)
		DelayShiftedParallel(out, zeros, zeros, cells)
	})
	whileChanging(&cells[0], func() {
		if got := SetIfAnyParallel(zeros, cells, 3); got != 3 {
			t.Fatalf("got %d", got)
		}
	})
}

// The last row is not wanted, so another goroutine may turn its header into anything.
func TestUnreadRowMayChange(t *testing.T) {
	row := make([]int32, 64)
	rows := slices.Repeat([][]int32{row}, 8)
	out, wanted := make([]int32, 8), []int32{1, 1, 1, 1, 1, 1, 1, 0}
	whileChanging((*int64)(unsafe.Pointer(&rows[7])), func() { SumWantedRows(out, wanted, rows, 64) })
}
