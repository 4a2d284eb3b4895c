//go:build cgo

// Calls measures the boundaries between Go, assembly and C, for kerngen profile
// -calls. It prints each case's least time in Go's benchmark format.
package main

/*
#cgo CFLAGS: -O3
#include <stdint.h>
#include <stdlib.h>

#define APART static __attribute__((noinline))
APART void empty0(void) {}
APART void empty1(int64_t a) {}
APART void empty3(int64_t a, int64_t b, int64_t c) {}
APART void empty5(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e) {}

extern void emptyInGo(void);
APART void callBack(int times) { while (times--) emptyInGo(); }

typedef struct { int32_t *data; int length; } slice;
APART uint32_t sum(int32_t *x, int length) {
	uint32_t s = 0;
	for (int i = 0; i < length; i++) s += x[i];
	return s;
}
APART uint32_t sumSlice(slice *x) { return sum(x->data, x->length); }
*/
import "C"

import (
	"fmt"
	"runtime"
	"time"
	"unsafe"

	"github.com/kerngen/kerngen/templates/calls/asm"
)

const (
	length = 1024
	times  = 2000 // calls in a sample
	rounds = 200
)

//export emptyInGo
func emptyInGo() {}

func inlined0()                    {}
func inlined1(_ int64)             {}
func inlined3(_, _, _ int64)       {}
func inlined5(_, _, _, _, _ int64) {}

//go:noinline
func called0() {}

//go:noinline
func called1(_ int64) {}

//go:noinline
func called3(_, _, _ int64) {}

//go:noinline
func called5(_, _, _, _, _ int64) {}

//go:noinline
func sum(x []C.int32_t) (s C.int32_t) {
	for _, v := range x {
		s += v
	}
	return s
}

// repeat is small enough to be inlined, and its argument with it, so the loop makes only the call under test.
func repeat(call func()) {
	for range times {
		call()
	}
}

func main() {
	inGo := make([]C.int32_t, length)
	inC := unsafe.Slice((*C.int32_t)(C.calloc(length, 4)), length)
	header := new(C.slice)
	pinned := func() {
		var pinner runtime.Pinner
		pinner.Pin(&inGo[0])
		header.data, header.length = &inGo[0], length
		C.sumSlice(header)
		pinner.Unpin()
	}
	cases := []struct {
		name string
		run  func()
	}{
		{"Empty/to=inlined-Go/args=0", func() { repeat(func() { inlined0() }) }},
		{"Empty/to=inlined-Go/args=1", func() { repeat(func() { inlined1(1) }) }},
		{"Empty/to=inlined-Go/args=3", func() { repeat(func() { inlined3(1, 2, 3) }) }},
		{"Empty/to=inlined-Go/args=5", func() { repeat(func() { inlined5(1, 2, 3, 4, 5) }) }},
		{"Empty/to=Go/args=0", func() { repeat(func() { called0() }) }},
		{"Empty/to=Go/args=1", func() { repeat(func() { called1(1) }) }},
		{"Empty/to=Go/args=3", func() { repeat(func() { called3(1, 2, 3) }) }},
		{"Empty/to=Go/args=5", func() { repeat(func() { called5(1, 2, 3, 4, 5) }) }},
		{"Empty/to=assembly/args=0", func() { repeat(func() { asm.Empty0() }) }},
		{"Empty/to=assembly/args=1", func() { repeat(func() { asm.Empty1(1) }) }},
		{"Empty/to=assembly/args=3", func() { repeat(func() { asm.Empty3(1, 2, 3) }) }},
		{"Empty/to=assembly/args=5", func() { repeat(func() { asm.Empty5(1, 2, 3, 4, 5) }) }},
		{"Empty/to=C/args=0", func() { repeat(func() { C.empty0() }) }},
		{"Empty/to=C/args=1", func() { repeat(func() { C.empty1(1) }) }},
		{"Empty/to=C/args=3", func() { repeat(func() { C.empty3(1, 2, 3) }) }},
		{"Empty/to=C/args=5", func() { repeat(func() { C.empty5(1, 2, 3, 4, 5) }) }},
		{"Empty/to=Go-from-C/args=0", func() { C.callBack(times) }},
		{"Sum/in=Go/memory=direct", func() { repeat(func() { sum(inGo) }) }},
		{"Sum/in=C/memory=direct", func() { repeat(func() { C.sum(&inGo[0], length) }) }},
		{"Sum/in=C/memory=pinned", func() { repeat(pinned) }},
		{"Sum/in=C/memory=copied", func() { repeat(func() { copy(inC, inGo); C.sum(&inC[0], length) }) }},
	}
	least := make([]time.Duration, len(cases))
	for round := range rounds {
		for i, c := range cases {
			start := time.Now()
			c.run()
			if took := time.Since(start); round == 0 || took < least[i] {
				least[i] = took
			}
		}
	}
	for i, c := range cases {
		fmt.Printf("Benchmark%s %d %.2f ns/op\n", c.name, times, float64(least[i])/times)
	}
}
