//go:build linux || darwin

package fields

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// These inputs are too particular for the generated tests to find.

func panicOf(f func()) (text string) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return ""
}

func TestLookupThatIsOverwritten(t *testing.T) {
	x, at := slices.Repeat([]int32{0, 9, 5, 1}, 16), []int{0}
	if TakePeaks(at, x, x, len(x)); at[0] != len(x)-1 {
		t.Errorf("got %d", at[0])
	}
}

func TestEqualElementsTie(t *testing.T) {
	for v := float32(1.1); v < 2; v += 0.13 {
		if best := Farthest(slices.Repeat([]float32{v}, 200_001), slices.Repeat([]float32{v / 3}, 200_001)); best != 0 {
			t.Errorf("%v: got %d", v, best)
		}
		if best := BestAligned(slices.Repeat([]complex64{complex(v, v/3)}, 100), 0.3+0.7i); best != 0 {
			t.Errorf("%v, complex: got %d", v, best)
		}
	}
}

func TestWildIndicesPanic(t *testing.T) {
	for wild := range 16 {
		indices := make([]int32, 121)[1:]
		indices[wild] = 1 << 30
		for _, call := range []func(){
			func() { WeighChosen(make([]int32, 40), make([]int32, 40*32), make([]int32, 10), indices) },
			func() { FollowLinks(make([]int32, 3), indices, make([]int32, 10), 40) },
		} {
			if text := panicOf(call); !strings.Contains(text, "index out of range") {
				t.Errorf("with element %d wild: %s", wild, text)
			}
		}
	}
}

// lastBytes returns n zero bytes, after which nothing can be read.
func lastBytes(t *testing.T, n int) []byte {
	page := os.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, 2*page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mprotect(memory[page:], syscall.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	return memory[page-n : page : page]
}

func TestAccessesStayInBounds(t *testing.T) {
	const n, none, outOfRange = 100, "<nil>", "index out of range"
	zeros := func() []uint8 { return make([]uint8, n) }
	for name, c := range map[string]struct {
		call  func()
		panic string
	}{
		"short table":    {func() { TranslateIfAble(zeros(), zeros(), lastBytes(t, 1)) }, none},
		"wrapping index": {func() { AddFarApart(zeros(), zeros(), math.MaxInt-5) }, outOfRange},
		"moving length":  {func() { MarkFromEnd(zeros(), lastBytes(t, n+1), n) }, outOfRange},
		"tight filter":   {func() { AppendLarge(lastBytes(t, 1), zeros(), []int{0}, 0) }, none},
		"absent count":   {func() { AppendLarge(zeros(), zeros(), []int{0}, math.MaxInt/64) }, none},
		"fixed lane":     {func() { SumNear(make([]int32, n), make([]int32, n), make([]int32, 40*n), math.MaxInt/64, 40) }, outOfRange},
		"no last":        {func() { DivideByLast(make([]int32, n), nil) }, outOfRange},
	} {
		if text := panicOf(c.call); !strings.Contains(text, c.panic) {
			t.Errorf("%s: got the panic %s, want %s", name, text, c.panic)
		}
	}
}

func TestLargeDividendInCondition(t *testing.T) {
	out := make([]int64, 20)
	if LeastDivisors(out, slices.Repeat([]int64{1<<60 + 1}, 20), 1<<60); slices.Min(out) != 2 {
		t.Errorf("got %v", out)
	}
}

func TestReloadSeesStore(t *testing.T) {
	x, changed := make([]int32, 100), make([]bool, 100)
	if Overwrite(x, x, changed); slices.Contains(changed, false) {
		t.Errorf("got %v", changed)
	}
}

func TestOverlapPastLength(t *testing.T) {
	var results [2][]int32
	for i, sum := range []func(out, x []int32, at []uint8, times uint8){sumPastLength, SumPastLength} {
		results[i] = slices.Repeat([]int32{1}, 300)
		sum(results[i][8:48], results[i][:4], slices.Repeat([]uint8{8}, 40), 2)
	}
	if !slices.Equal(results[0], results[1]) {
		t.Errorf("got %v, want %v", results[1], results[0])
	}
}

func TestChosenProductIsRounded(t *testing.T) {
	x, a := slices.Repeat([]float32{1.1}, 64), float32(1.3)
	out := make([]float32, len(x))
	RoundChosen(out, x, x, slices.Repeat([]float32{-float32(x[0] * a)}, len(x)), a, a)
	if slices.Max(out) != 0 || slices.Min(out) != 0 {
		t.Errorf("got %v", out)
	}
}
