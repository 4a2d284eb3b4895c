package p

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
)

const long = 1 << 21

func noise(n int) []float32 {
	r, x := rand.New(rand.NewPCG(1, 2)), make([]float32, n)
	for i := range x {
		x[i] = float32(r.NormFloat64())
	}
	return x
}

func TestBitsIgnoreThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	x := noise(long)
	want, _ := TotalParallel(x)
	if whole, _ := Total(x); whole == want {
		t.Error("the sum was not regrouped, so it was probably not split")
	}
	for _, threads := range []int{2, 3, 64} {
		runtime.GOMAXPROCS(threads)
		var callers sync.WaitGroup
		for range 4 {
			callers.Go(func() {
				if got, _ := TotalParallel(x); got != want {
					t.Errorf("%d threads give %v, and one gives %v", threads, got, want)
				}
			})
		}
		callers.Wait()
	}
}

func TestNothingIsWrittenPastAStop(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	table := noise(16)
	for _, bad := range []int32{-1, 16, 1 << 21} {
		codes := make([]int32, long)
		codes[long/3], codes[long/2] = bad, 99
		run := func(f func(dst, table []float32, codes []int32) (int, bool)) (dst []float32, outcome [3]any) {
			defer func() { outcome[2] = recover() }()
			dst = make([]float32, long)
			outcome[0], outcome[1] = f(dst, table, codes)
			return dst, outcome
		}
		want, wantOutcome := run(decode)
		if got, outcome := run(DecodeParallel); !slices.Equal(got, want) || outcome != wantOutcome {
			t.Errorf("code %d: got %v, want %v; same writes: %v", bad, outcome, wantOutcome, slices.Equal(got, want))
		}
	}
}

func TestWorkersFinishMathFallbacks(t *testing.T) {
	x := make([]float64, long/4)
	for i := 0; i < len(x); i += 1001 {
		x[i] = 709.7
	}
	want := slices.Clone(x)
	exps(want)
	if ExpsParallel(x); !slices.Equal(x, want) || x[0] != math.Exp(709.7) {
		t.Error("the results differ from package math's")
	}
}

func TestInterchangedNestIsShared(t *testing.T) {
	x, got, want, coef := make([]int32, long/4+5), make([]int32, long/4+5), make([]int32, long/4+5), []int32{3, 1, 4, 1, 5}
	for i := range x {
		x[i], got[i], want[i] = int32(i), 7, 7
	}
	horner(want, x, coef)
	if HornerParallel(got, x, coef); !slices.Equal(got, want) {
		t.Error("the results differ")
	}
}

func TestShortCallsDoNotAllocate(t *testing.T) {
	x, dst, codes, text := noise(1000), noise(1000), make([]int32, 1000), make([]byte, 1000)
	if n := testing.AllocsPerRun(10, func() {
		TotalParallel(x)
		DecodeParallel(dst, x, codes)
		FindParallel(text, 1)
		TallyGridParallel(codes, 10, 100)
		HornerParallel(codes[:400], codes[400:800], codes[990:])
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestGenericArrayIsShared(t *testing.T) {
	if last := CountUpParallel[wideRow](make([]int32, len(wideRow{}))); last != 1 {
		t.Errorf("got %d", last)
	}
}

func TestCounterWrapsBetweenBlocks(t *testing.T) {
	x := make([]int32, 2*long)
	x[5] = 1
	if got := LastSetParallel(x, math.MaxUint32-99, math.MaxUint32-99, len(x)); got != 5 {
		t.Errorf("got %d", got)
	}
}
