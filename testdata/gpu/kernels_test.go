//go:build kerngen_gpu

package gpu

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

// large is more than the threads of a reduction, and fills no group.
const large = 600_001

func random[T int16 | int32 | float32 | float64](n, below int) []T {
	r, x := rand.New(rand.NewPCG(uint64(n), uint64(below))), make([]T, n)
	for i := range x {
		x[i] = T(1 + r.IntN(below))
	}
	return x
}

// watch skips a test without a device, and returns what has happened on it since.
func watch(t *testing.T) func() GPUReport {
	t.Cleanup(kerngenWatchGPU(t, true))
	before := GPUStatus()
	return func() GPUReport {
		r := GPUStatus()
		r.Launches, r.Fallbacks = r.Launches-before.Launches, r.Fallbacks-before.Fallbacks
		r.UploadBytes, r.DownloadBytes = r.UploadBytes-before.UploadBytes, r.DownloadBytes-before.DownloadBytes
		return r
	}
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func buffer[E any](t *testing.T, data []E) *GPUBuffer[E] {
	b, err := NewGPUBuffer(data)
	check(t, err)
	t.Cleanup(func() { check(t, b.Free()) })
	return b
}

func expect[E comparable](t *testing.T, b *GPUBuffer[E], want []E) {
	t.Helper()
	got := make([]E, b.Len())
	if check(t, b.Read(got)); !slices.Equal(got, want) {
		t.Error("the buffer differs from the plain function's slice")
	}
}

func panicOf(f func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return ""
}

func TestLargeReductions(t *testing.T) {
	since := watch(t)
	x, few := random[int32](large, 1000), random[int16](large, 5000)
	if got, want := SumGPU(x), sum(x); got != want {
		t.Errorf("sum %d, want %d", got, want)
	}
	if got, want := fmt.Sprint(ExtremesGPU(few)), fmt.Sprint(extremes(few)); got != want {
		t.Errorf("extremes at %s, want %s", got, want)
	}
	x[large-9], x[large-5] = 0, 0
	if got, want := SumUntilZeroGPU(x), sumUntilZero(x); got != want {
		t.Errorf("sum until zero %d, want %d", got, want)
	}
	if r := since(); r.Launches != 3 || r.Fallbacks != 1 || !strings.Contains(r.LastFallback, fmt.Sprint(large-9)) {
		t.Errorf("%+v", r)
	}
}

// The model has no groups, so every size of group must give its bits.
func TestSumsHaveOneOrder(t *testing.T) {
	watch(t)
	for _, n := range []int{1, 77, 5000, large} {
		x, states := random[float64](n, 1000), make([]float64, kerngenReducingThreads)
		for i := range x {
			x[i] = 1 / (x[i] - 500.3)
			states[i%len(states)] += x[i]
		}
		for apart := 1; apart < len(states); apart *= 2 {
			for at := 0; at < len(states); at += 2 * apart {
				states[at] += states[at+apart]
			}
		}
		if got := SumGPU(x); got != states[0] {
			t.Errorf("%d numbers sum to %v, want %v", n, got, states[0])
		}
	}
}

// narrow allows a kernel fewer threads than the device does.
type narrow struct{ kerngenBackend }

func (n narrow) largestGroup(kernels ...uintptr) int {
	if len(kernels) > 0 {
		return min(40, n.kerngenBackend.largestGroup(kernels...))
	}
	return n.kerngenBackend.largestGroup()
}

func TestGroupsFitTheKernel(t *testing.T) {
	since := watch(t)
	real, compiled := kerngenGPU.kerngenBackend, kerngen_Product_gpu1.compiled
	defer func() { kerngenGPU.kerngenBackend, kerngen_Product_gpu1.compiled = real, compiled }()
	kerngenGPU.kerngenBackend, kerngen_Product_gpu1.compiled = narrow{real}, nil
	const n = 37
	a, got, want := random[int32](n*n, 99), make([]int32, n*n), make([]int32, n*n)
	product(want, a, a, n, n, n)
	ProductGPU(got, a, a, n, n, n)
	if shift := kerngen_Product_gpu1.compiled[GPUOptions{}].groupShift; !slices.Equal(got, want) || shift > 4 {
		t.Errorf("wrong result, or groups of %d; %+v", 1<<shift, since())
	}
	if threads := 1 << (&kerngenProgram{words: 100}).shiftWithin(256); threads != 16 {
		t.Errorf("%d states of 800 bytes share a group's memory", threads)
	}
}

// endless goes to zero by the rule of Collatz, and stays there.
const endless = 0x5555555555555555

func TestIterationsPastAnExitEnd(t *testing.T) {
	watch(t)
	steps, x := make([]int32, 4), []uint64{27, 6, 0, endless}
	CollatzUntilZeroGPU(steps[:2], x[:2])
	if CollatzUntilZeroGPU(steps, x); !slices.Equal(steps, []int32{111, 8, 0, 0}) {
		t.Error(steps)
	}
}

func TestLaterRoundsPastAnExitEnd(t *testing.T) {
	watch(t)
	const threads = kerngenReducingThreads
	x := slices.Repeat([]uint64{endless}, 2*threads)
	const exit = threads - 1
	for i := range exit {
		x[i] = 2
	}
	x[exit] = 0
	if got := CollatzTotalGPU(x); got != exit {
		t.Errorf("%d steps, want %d", got, exit)
	}
}

func TestRowsInPlace(t *testing.T) {
	since := watch(t)
	const rows, columns = 5, 700
	got, pivot := random[int32](rows*columns, 99), random[int32](columns, 9)
	want := slices.Clone(got)
	eliminate(want, pivot, rows, columns, 3)
	if EliminateGPU(got, pivot, rows, columns, 3); !slices.Equal(got, want) || since().Fallbacks != 0 {
		t.Errorf("wrong result or report: %+v", since())
	}
}

func TestOnlyRangesTravel(t *testing.T) {
	since := watch(t)
	dst, src := make([]int32, 10000), random[int32](10000, 99)
	ColumnGPU(dst, src, 500, 100, 1)
	if r := since(); r.UploadBytes != 400 || r.DownloadBytes != 400 {
		t.Errorf("%+v", r)
	}
}

func TestGoroutinesShareAnArray(t *testing.T) {
	since := watch(t)
	const columns, rows = 8, 5000
	got, want, src := make([]int32, columns*rows), make([]int32, columns*rows), random[int32](rows+columns, 99)
	var group sync.WaitGroup
	for j := range columns {
		column(want, src, j, rows, columns)
		if j%2 == 0 {
			group.Go(func() { ColumnGPU(got, src, j, rows, columns) })
		} else {
			group.Go(func() { column(got, src, j, rows, columns) })
		}
	}
	if group.Wait(); !slices.Equal(got, want) || since().Launches != columns/2 {
		t.Errorf("columns were lost; %+v", since())
	}
}

func TestOptionsChangeNoResult(t *testing.T) {
	since := watch(t)
	defer SetGPUOptions(GPUOptions{})
	const rows, columns, depth = 37, 50, 71
	a, b, start := random[int32](rows*depth, 99), random[int32](depth*columns, 99), random[int32](rows*columns+3, 99)
	want := slices.Clone(start)
	product(want, a, b, rows, columns, depth)
	all := []GPUOptions{{}, {CheckOnDevice: true, CopyWhole: true, Misalign: true}, {NoReadOnlyCache: true, NoTiles: true}}
	for _, options := range all {
		SetGPUOptions(options)
		got := slices.Clone(start)
		if ProductGPU(got, a, b, rows, columns, depth); !slices.Equal(got, want) {
			t.Errorf("wrong with %+v", options)
		}
	}
	if r := since(); r.Launches != len(all) || r.Fallbacks != 0 || !kerngen_Product_gpu1.tiled {
		t.Errorf("%+v", r)
	}
}

func TestBuffersStayOnTheDevice(t *testing.T) {
	x, y := random[float32](large, 9), random[float32](large, 7)
	watch(t)
	bx, by := buffer(t, x), buffer(t, y)
	since := watch(t)
	check(t, AxpyOnGPU(by, bx, 2), AxpyOnGPU(bx, by, 3), AxpyOnGPU(by, by, 4))
	if r := since(); r.Launches != 3 || r.UploadBytes+r.DownloadBytes != 0 {
		t.Errorf("%+v", r)
	}
	axpy(y, x, 2)
	axpy(x, y, 3)
	axpy(y, y, 4)
	expect(t, bx, x)
	expect(t, by, y)
}

func TestBuffersAfterAPanic(t *testing.T) {
	watch(t)
	y, table, at := random[int32](3000, 9), random[int32](100, 9), random[int32](3000, 99)
	by, bt, ba := buffer(t, y), buffer(t, table), buffer(t, at)
	check(t, AddGatheredOnGPU(by, bt, ba))
	addGathered(y, table, at)
	at[1234] = 100
	check(t, ba.Write(at))
	got, want := panicOf(func() { check(t, AddGatheredOnGPU(by, bt, ba)) }), panicOf(func() { addGathered(y, table, at) })
	if got != want || !strings.Contains(got, "out of range") {
		t.Errorf("panicked with %q, want %q", got, want)
	}
	if total, err := SumOnGPU(by); total != sum(y) || err != nil {
		t.Errorf("the device has sum %d, want %d; %v", total, sum(y), err)
	}
	expect(t, by, y)
}

func TestHostStatementsSeeBuffers(t *testing.T) {
	watch(t)
	x := random[int32](1000, 9)
	b := buffer(t, x)
	check(t, ScaleByLastOnGPU(b), SubtractFirstOnGPU(b), ScaleByLastOnGPU(b))
	scaleByLast(x)
	subtractFirst(x)
	scaleByLast(x)
	expect(t, b, x)
	if same, err := NegatedOnGPU(b); err != nil || !slices.Equal(same, negated(x)) {
		t.Errorf("the result is a stale copy, or: %v", err)
	}
}

func TestBufferMisuse(t *testing.T) {
	watch(t)
	b, err := NewGPUBuffer([]int32{1, 2})
	check(t, err)
	if s, err := SumOnGPU(b); s != 3 || err != nil || b.Read(make([]int32, 3)) == nil || b.Write(nil) == nil {
		t.Error("a wrong sum, or a wrong length was accepted")
	}
	check(t, b.Free())
	if _, err := SumOnGPU(b); err == nil || b.Free() == nil || b.Read(nil) == nil {
		t.Error("a freed buffer was accepted")
	}
	b = nil
	if check(t, b.Write(nil), b.Read(nil), b.Free()); b.Len() != 0 || b.Read(make([]int32, 1)) == nil {
		t.Error("a nil buffer is not empty")
	}
}

// flaky fails one download, after it has spoilt the destination.
type flaky struct {
	kerngenBackend
	healthy int
}

var errFlaky = errors.New("flaky")

func (f *flaky) download(to []byte, from kerngenPlace) {
	if f.kerngenBackend.download(to, from); f.healthy == 0 {
		clear(to)
		f.fail(errFlaky)
	}
	f.healthy--
}

func TestDeviceErrorsGiveNoWrongResult(t *testing.T) {
	watch(t)
	real, lastErr := kerngenGPU.kerngenBackend, kerngenGPU.report.Err
	defer func() { kerngenGPU.kerngenBackend, kerngenGPU.report.Err = real, lastErr }()
	got, want, x := random[float32](999, 9), random[float32](999, 9), random[float32](999, 5)
	kerngenGPU.kerngenBackend = &flaky{real, 1}
	for range 3 {
		AxpyGPU(got, x, 2)
		axpy(want, x, 2)
	}
	if !slices.Equal(got, want) || GPUStatus().Err != errFlaky {
		t.Errorf("wrong result or report: %+v", GPUStatus())
	}
	kerngenGPU.kerngenBackend = &flaky{real, 0}
	if _, err := SumOnGPU(buffer(t, []int32{1})); err != errFlaky {
		t.Errorf("got %v", err)
	}
	kerngenGPU.kerngenBackend = &flaky{real, 0}
	if _, err := SumOrZeroOnGPU(buffer(t, []int32{1})); err != errFlaky {
		t.Errorf("a kernel that recovers gave %v", err)
	}
}

func TestScratchSurvivesAnError(t *testing.T) {
	defer kerngenWatchGPU(t, false)()
	d := &kerngenDevice{kerngenBackend: kerngenGPU.kerngenBackend, opened: true}
	err := d.do(func() {
		before := d.reserve(0, 8)
		d.fail(errFlaky)
		if d.reserve(0, 1<<20); d.scratch[0].memory != before.memory {
			t.Error("memory was dropped while it could not be freed")
		}
	})
	if check(t, d.do(func() { d.free(d.scratch[0].memory) })); err != errFlaky {
		t.Errorf("got %v", err)
	}
}

func TestWithoutDevice(t *testing.T) {
	status := GPUStatus()
	if status.Backend != "" {
		t.Skip("there is a device")
	}
	_, errBuffer := NewGPUBuffer([]int32{1})
	_, errCall := SumOnGPU[int32](nil)
	if !errors.Is(status.Err, ErrNoGPU) || !errors.Is(errBuffer, ErrNoGPU) || !errors.Is(errCall, ErrNoGPU) {
		t.Errorf("got %v, %v and %v", status.Err, errBuffer, errCall)
	}
	if choice := os.Getenv("KERNGEN_GPU"); choice != "" && choice != "off" {
		if text := panicOf(func() { SumGPU([]int32{1}) }); !strings.Contains(text, choice) {
			t.Errorf("panicked with %q", text)
		}
	} else if s := SumGPU([]int32{1, 2}); s != 3 || !strings.Contains(GPUStatus().LastFallback, "no GPU") {
		t.Errorf("sum %d; %+v", s, GPUStatus())
	}
}

// BenchmarkStreaming sets kernels that only stream beside the driver's own copy. Each counts the bytes read and written.
func BenchmarkStreaming(b *testing.B) {
	const n = 1 << 26
	x, errX := NewGPUBuffer(make([]float32, n))
	y, errY := NewGPUBuffer(make([]float32, n))
	doubles, errDoubles := NewGPUBuffer(make([]float64, n))
	if err := errors.Join(errX, errY, errDoubles); err != nil {
		b.Skip(err)
	}
	stream := func(name string, bytes int64, call func() error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(bytes)
			err := call()
			for b.Loop() {
				err = errors.Join(err, call())
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
	stream("copy", 8*n, func() error {
		return kerngenGPU.do(func() {
			kerngenGPU.copy(kerngenPlace{memory: y.memory}, kerngenPlace{memory: x.memory}, 4*n)
			kerngenGPU.wait()
		})
	})
	stream("axpy", 12*n, func() error { return AxpyOnGPU(y, x, 2) })
	stream("sum", 8*n, func() error { _, err := SumOnGPU(doubles); return err })
}

func TestRangeClauseStoresOnTheHost(t *testing.T) {
	watch(t)
	y := buffer(t, make([]int32, 4))
	check(t, SeedAndIncrementOnGPU(y, buffer(t, []int32{64})))
	expect(t, y, []int32{65, 1, 1, 1})
}

func TestLoopThatTheSourceSkipsEnds(t *testing.T) {
	watch(t)
	got := make([]int64, 2)
	SquareFewTimesGPU(got, []int64{4, 4}) // which stays on the device
	if SquareFewTimesGPU(got, []int64{3, 1 << 62}); !slices.Equal(got, []int64{6, 1}) {
		t.Errorf("got %v", got)
	}
	lengths := make([]int32, 2)
	if BitLengthsGPU(lengths, []int32{5, -1}); !slices.Equal(lengths, []int32{3, 0}) {
		t.Errorf("got %v", lengths)
	}
}
