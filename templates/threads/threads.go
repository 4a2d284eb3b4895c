package threads

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// kerngenMostBlocks leaves many blocks for each core of a large machine.
	kerngenMostBlocks = 4096
	// kerngenOvershoot is how many times too high an estimate may be, since it is for data in main memory.
	kerngenOvershoot = 8
)

// kerngenBlocks is a loop cut into blocks of size iterations. The last block also has the remainder.
type kerngenBlocks struct {
	iterations, size int64
	count            int
	perWorker        time.Duration // the least work that is worth waking a thread for
	long             bool          // the loop is surely worth every thread
}

// kerngenCut cuts a loop whose iterations take an estimated each picoseconds.
// Blocks are multiples of unit, or of as little as least in a short loop. They
// depend on nothing but the arguments, and so neither do the results.
func kerngenCut(iterations, each, threshold, unit, least int64) kerngenBlocks {
	if threshold == 0 && least > 3 {
		least = 3 // so that the tests' short loops are cut too
	}
	for unit > least && iterations < 4*unit {
		unit /= 2
	}
	size := iterations / kerngenMostBlocks
	if worthwhile := threshold / 4 / each; size < worthwhile {
		size = worthwhile
	}
	b := kerngenBlocks{iterations: iterations, perWorker: time.Duration(threshold / 4000), long: iterations >= kerngenOvershoot*(threshold/each)}
	b.size = (size/unit + 1) * unit
	if b.count = int(iterations / b.size); b.count == 0 {
		b.count = 1
	}
	return b
}

// coarse makes one block for each thread, or a few if they stay tall. That is
// for a matrix product, which copies an operand for each block, and whose bits
// are the same wherever it is cut.
func (b kerngenBlocks) coarse(unit int64) kerngenBlocks {
	const tall = 512
	workers := int64(runtime.GOMAXPROCS(0))
	if !b.long || workers == 1 {
		return kerngenBlocks{}
	}
	count := workers * (1 + b.iterations/workers/(2*tall))
	b.size = ((b.iterations-1)/count/unit + 1) * unit
	b.count = int((b.iterations-1)/b.size + 1)
	return b
}

// bounds returns the first iteration of a block and how many it has.
func (b kerngenBlocks) bounds(block int) (from, count int64) {
	if from = int64(block) * b.size; block == b.count-1 {
		return from, b.iterations - from
	}
	return from, b.size
}

// run calls body for every block. Each worker starts on a stretch of its own,
// which keeps its memory streaming, and then takes blocks from the others'.
func (b kerngenBlocks) run(body func(block int, from, count int64)) {
	b.share(b.workers(), func(block int) bool {
		from, count := b.bounds(block)
		body(block, from, count)
		return true
	})
}

// upToStop returns the blocks before the first that passes reports false for.
func (b kerngenBlocks) upToStop(passes func(from, count int64) bool) kerngenBlocks {
	var first atomic.Int64
	first.Store(int64(b.count))
	// The stop may come at once, so the blocks go in order and the caller starts alone.
	search := b
	search.long = false
	search.share(1, func(block int) bool {
		if int64(block) < first.Load() && passes(b.bounds(block)) {
			return true
		}
		for old := first.Load(); int64(block) < old && !first.CompareAndSwap(old, int64(block)); {
			old = first.Load()
		}
		return false
	})
	if passed := first.Load(); passed < int64(b.count) {
		b.count, b.iterations, b.long = int(passed), passed*b.size, false
	}
	return b
}

func (b kerngenBlocks) workers() int {
	if most := runtime.GOMAXPROCS(0); most < b.count {
		return most
	}
	return b.count
}

// kerngenStretch is consecutive blocks that have yet to be taken. It fills a cache line.
type kerngenStretch struct {
	next atomic.Int64
	end  int64
	_    [112]byte
}

// kerngenTeam is the workers of one loop. They end with it.
type kerngenTeam struct {
	stretches []kerngenStretch
	do        func(block int) bool
	helpers   sync.WaitGroup
	fault     atomic.Pointer[any]
}

// share has the caller, and as many helpers as there is work for, do the blocks.
// A worker stops when do reports false.
func (b kerngenBlocks) share(stretches int, do func(block int) bool) {
	t := &kerngenTeam{stretches: make([]kerngenStretch, stretches), do: do}
	for i := range t.stretches {
		t.stretches[i].next.Store(int64(i * b.count / stretches))
		t.stretches[i].end = int64((i + 1) * b.count / stretches)
	}
	defer t.finish()
	workers, most, done, start := 1, b.workers(), 0, time.Now()
	if b.long {
		workers = t.grow(workers, most)
	}
	t.work(0, func() {
		// The clock decides only who runs a block.
		if done++; workers < most && done < b.count-1 {
			left := time.Since(start) / time.Duration(done) * time.Duration(b.count-done)
			if wanted := left / (b.perWorker + 1); wanted < time.Duration(most) {
				workers = t.grow(workers, int(wanted))
			} else {
				workers = t.grow(workers, most)
			}
		}
	})
}

// grow starts helpers until the team has wanted workers, and returns how many it has.
func (t *kerngenTeam) grow(workers, wanted int) int {
	if wanted <= workers {
		return workers
	}
	t.helpers.Add(wanted - workers)
	for ; workers < wanted; workers++ {
		go t.help(workers)
	}
	// The scheduler keeps the newest goroutine for this thread, and is slow to let another steal it.
	t.helpers.Add(1)
	go t.helpers.Done()
	return workers
}

func (t *kerngenTeam) work(first int, afterBlock func()) {
	for i := range t.stretches {
		s := &t.stretches[(first+i)%len(t.stretches)]
		for block := s.next.Add(1) - 1; block < s.end; block = s.next.Add(1) - 1 {
			if !t.do(int(block)) {
				return
			}
			afterBlock()
		}
	}
}

// help keeps a panic for the caller. The guard leaves room for one only if
// another goroutine changes the kernel's data under it.
func (t *kerngenTeam) help(first int) {
	defer t.helpers.Done()
	defer func() {
		if fault := recover(); fault != nil {
			kept := fault
			t.fault.Store(&kept)
		}
	}()
	t.work(first, func() {})
}

func (t *kerngenTeam) finish() {
	t.helpers.Wait()
	if fault := t.fault.Load(); fault != nil {
		panic(*fault)
	}
}

// kerngenUnreachable stands, in a worker's copy of a loop, for a jump out of the loop.
func kerngenUnreachable(...any) {
	panic("kerngen: the data of a parallel loop changed while it ran")
}
