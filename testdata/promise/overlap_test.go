package promise

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// eachVariant runs a test on every variant that this machine has.
func eachVariant[F any](t *testing.T, variants KernelVariants[F], test func(t *testing.T, f F)) {
	for _, v := range variants {
		if v.Available {
			t.Run(v.Name, func(t *testing.T) { test(t, v.Func) })
		}
	}
}

func TestNestsInPlace(t *testing.T) {
	eachVariant(t, BankVariants(), func(t *testing.T, f func(out, next, prev, x []float32)) {
		state, got := make([]float32, 32), make([]float32, 6)
		f(got, state, state, slices.Repeat([]float32{1}, 6))
		if want := []float32{32, 48, 56, 60, 62, 63}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
	eachVariant(t, RaggedVariants(), func(t *testing.T, f func(dst, src []int32, n, m int) int32) {
		got := make([]int32, 35)
		if f(got, got, 4, 3); !slices.Equal(got, slices.Repeat([]int32{1 + 4 + 13 + 40}, 35)) {
			t.Errorf("got %v", got)
		}
	})
}

// atDepth keeps its arguments on the stack, with the output one element ahead of a row.
//
//go:noinline
func atDepth(depth int) int32 {
	if depth > 0 {
		return atDepth(depth - 1)
	}
	return overlappingRows()
}

//go:noinline
func overlappingRows() int32 {
	var a, b [65]int32
	for i := range a {
		a[i], b[i] = 1, 1
	}
	AddRows(a[1:], [][]int32{a[:64], b[:64]})
	return a[64]
}

// Without inlining, the stack grows in the middle of the guard at some depth.
func TestStackMovesUnderTheGuard(t *testing.T) {
	for depth := range 2000 {
		result := make(chan int32)
		go func() { result <- atDepth(depth) }()
		if got := <-result; got != 66 {
			t.Fatalf("at depth %d: got %d, want 66", depth, got)
		}
	}
}

// With too few rows the guard has -1 for their length, from which the largest index must not wrap round.
func TestLargestIndexOfMissingRowsPanics(t *testing.T) {
	eachVariant(t, SumColumnVariants(), func(t *testing.T, f func([]int32, [][]int32, int, int) int32) {
		defer func() {
			if got := fmt.Sprint(recover()); !strings.Contains(got, fmt.Sprint(math.MaxInt)) {
				t.Errorf("recovered %s", got)
			}
		}()
		f(make([]int32, 100), slices.Repeat([][]int32{{1, 2}}, 19), 20, math.MaxInt)
	})
}

func TestLeastCountIsNoIterations(t *testing.T) {
	eachVariant(t, SumPrefixesVariants(), func(t *testing.T, f func([]int32, []int) int32) {
		if got := f(slices.Repeat([]int32{1}, 100), slices.Repeat([]int{70, math.MinInt, math.MinInt + 3}, 10)); got != 700 {
			t.Errorf("got %d", got)
		}
	})
}
