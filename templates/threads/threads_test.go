package threads

import (
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"testing"
)

func TestEachIterationRunsOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		runtime.GOMAXPROCS(1 + r.IntN(9))
		n := 1 + r.Int64N(1<<r.IntN(15))
		b := kerngenCut(n, 1+r.Int64N(1000), r.Int64N(1<<r.IntN(22)), 192, 96)
		if r.IntN(4) == 0 {
			b = b.coarse(12)
		}
		if b.iterations == 0 {
			continue
		}
		want, stop := n, r.Int64N(2*n)
		if stop < n {
			want = min(stop/b.size, int64(b.count-1)) * b.size
		}
		b = b.upToStop(func(from, count int64) bool { return from+count <= stop })
		runs := make([]int, n)
		b.run(func(_ int, from, count int64) {
			for i := range count {
				runs[from+i]++
			}
		})
		for i, got := range runs {
			if (got == 1) != (int64(i) < want) || got > 1 || b.iterations != want {
				t.Fatalf("%+v with a stop at %d ran iteration %d %d times", b, stop, i, got)
			}
		}
	}
}

// One block waits for all the others, which only stealing from its stretch can finish.
func TestIdleWorkersTakeBlocks(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	b, others := kerngenCut(64, 1, 0, 1, 1), make(chan bool, 64)
	var inner atomic.Int64
	b.run(func(block int, _, _ int64) {
		kerngenCut(8, 1, 0, 1, 1).run(func(_ int, _, count int64) { inner.Add(count) })
		if block > 0 {
			others <- true
			return
		}
		for range b.count - 1 {
			<-others
		}
	})
	if inner.Load() != 64*8 {
		t.Errorf("nested loops ran %d iterations", inner.Load())
	}
}

func TestHelpersPanicReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	reached := make(chan bool)
	kerngenCut(2, 1, 0, 1, 1).run(func(block int, _, _ int64) {
		if block == 0 {
			<-reached
			return
		}
		close(reached)
		kerngenUnreachable()
	})
}
