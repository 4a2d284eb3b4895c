package harness

import (
	"fmt"
	"os"
	"reflect"
	"slices"
)

// checkStores holds every subject to the memory promise, on a few trials of each pattern.
func (c *kerngenChecker) checkStores(trial kerngenTrial, f *kerngenFootprint, bound *kerngenBound) {
	w := c.oracle.writable(bound.input, f)
	pattern := w.pattern()
	if c.patterns[pattern]++; c.patterns[pattern] > 3 {
		return
	}
	// Each buffer costs several system calls, and among so many hardly any pattern repeats.
	if len(bound.input.blocks) > 1024 {
		if c.crowded++; c.crowded > 3 {
			return
		}
	}
	var watched []int
	if c.patterns[pattern] == 1 && c.watches < 2 && !trial.shifted && !bound.want.panicked() {
		if watched = w.gaps(); watched != nil {
			c.watches++
		}
	}
	c.keep(trial, func(subject kerngenNamed[reflect.Value]) string {
		examine := func(f reflect.Value) string {
			if problem := w.callProtected(f, c.memory); problem != "" || watched == nil {
				return problem
			}
			return w.watch(f, watched, 1+1<<20/(len(w.slab)+8*c.steps))
		}
		// Hooks may have missed an access, or rounding may decide what is stored.
		if problem := examine(subject.call); problem != "" && examine(c.oracle.source) == "" && bound.keeps(f) {
			return problem
		}
		return ""
	})
}

// keeps reports whether the footprint is the same under noise.
func (b *kerngenBound) keeps(f *kerngenFootprint) bool {
	if !b.oracle.inexact() && !b.oracle.nanBits {
		return true
	}
	b.eventually(func() bool { return true })
	for run := 1; run < kerngenMostRuns/4 && !b.unstable; run++ {
		t := &kerngenTrace{budget: 16*b.steps + 1<<16, noise: kerngenNewNoise(&b.oracle.kerngenTraits, run, b.sums)}
		b.oracle.trace(t, t.footprint.place(b.input))
		if !slices.Equal(t.footprint.stored, f.stored) || !slices.Equal(t.footprint.loaded, f.loaded) {
			return false
		}
	}
	return !b.unstable
}

// callProtected calls f twice, with every page read-only that holds no byte which it may store to.
// In each buffer, a page ends with the last such byte, and then one starts with the first.
func (w *kerngenWritable) callProtected(f reflect.Value, memory *kerngenMemory) (problem string) {
	page := os.Getpagesize()
	for _, atEnd := range []bool{true, false} {
		var homes, locked [][]byte
		args := w.input.clone(func(i int, block kerngenBlock) []byte {
			allowed := w.of(w.allowed, i)
			edge, end := kerngenExtent(allowed)
			if edge &^= block.align - 1; atEnd {
				edge = (end + block.align - 1) &^ (block.align - 1)
			}
			arena, start := memory.arena(i, len(allowed)+2*page), (page-edge%page)%page
			locked = append(locked, kerngenIdlePages(arena, start, allowed, page)...)
			homes = append(homes, arena[start:][:len(allowed)])
			return homes[i]
		})
		kerngenProtect(locked, true)
		_, _, fault := kerngenInvoke(f, args)
		if kerngenProtect(locked, false); fault != 0 {
			return fmt.Sprintf("it stored to %s, which the source leaves alone", w.name(homes, fault))
		}
	}
	return ""
}

// kerngenIdlePages returns the runs of pages that hold some of a buffer, at start, and none of its allowed bytes.
func kerngenIdlePages(arena []byte, start int, allowed []bool, page int) (runs [][]byte) {
	joined := false
	for at := 0; at < start+len(allowed); at += page {
		from := int(kerngenClamp(float64(at-start), 0, float64(len(allowed))))
		to := int(kerngenClamp(float64(at+page-start), 0, float64(len(allowed))))
		idle := !slices.Contains(allowed[from:to], true)
		if idle && joined {
			runs[len(runs)-1] = runs[len(runs)-1][:len(runs[len(runs)-1])+page]
		} else if idle {
			runs = append(runs, arena[at:at+page])
		}
		joined = idle
	}
	return runs
}
