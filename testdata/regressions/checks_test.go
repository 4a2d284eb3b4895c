//go:build linux || darwin

package regressions

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unsafe"
)

func panicOf(f func()) (text string) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return ""
}

func TestWildIndicesPanic(t *testing.T) {
	for wild := range 16 {
		indices := make([]int32, 121)[1:]
		indices[wild] = 1 << 30
		for _, call := range []func(){
			func() { WeighChosen(make([]int32, 40), make([]int32, 40*32), make([]int32, 10), indices) },
			func() { FollowLinks(make([]int32, 3), indices, make([]int32, 10), 40) },
			func() { SumBestRows(make([]int32, 120), indices, make([][4]int32, 8), 8) },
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

func TestLeastStepPanics(t *testing.T) {
	for _, f := range []func([]int32, []int, []byte, int){LeastStep, SumByLeastStep} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, "index out of range") {
					t.Errorf("recovered %s", got)
				}
			}()
			f(make([]int32, 40), make([]int, 40), make([]byte, 40), 3)
		}()
	}
}

func TestShortRowOfAStructPanics(t *testing.T) {
	rows := slices.Repeat([]weightedRow{{make([]int32, 64), 1000}}, 40)
	rows[1].cells = rows[1].cells[:3]
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "index out of range [3]") {
			t.Errorf("recovered %s", got)
		}
	}()
	SumWeightedRows(rows, 64)
}

func TestShortNamePanics(t *testing.T) {
	items := slices.Repeat([]labelled{{name: strings.Repeat("a", 100)}}, 40)
	items[20].name = "short"
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "index out of range [5]") {
			t.Errorf("recovered %s", got)
		}
	}()
	SumNames(items, 64)
}

func TestEmptyRowIsNotRead(t *testing.T) {
	for _, variant := range LookUpInRowVariants() {
		if dst := make([]int32, 256); variant.Available {
			if variant.Func(dst, slices.Repeat([]int{-1}, 256), [][]int32{nil}, 0); slices.Max(dst) != 0 {
				t.Errorf("%s gives %v", variant.Name, dst)
			}
		}
	}
}

func TestMissingWindowPanics(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "slice bounds out of range") {
			t.Errorf("recovered %s", got)
		}
	}()
	AddThroughWindow(make([]int32, 64), make([]int32, 1), make([]int, 4), make([]uint8, 64), 1<<40, 1<<40+1)
}

// lastOf is lastBytes for other elements.
func lastOf[E any](t *testing.T, n int) []E {
	return unsafe.Slice((*E)(unsafe.Pointer(&lastBytes(t, n*int(unsafe.Sizeof(*new(E))))[0])), n)
}

// neverPanics calls each variant that this CPU has.
func neverPanics[F any](t *testing.T, variants KernelVariants[F], call func(f F)) {
	t.Helper()
	for _, v := range variants {
		if !v.Available {
			continue
		} else if text := panicOf(func() { call(v.Func) }); text != "<nil>" {
			t.Errorf("%s: %s", v.Name, text)
		}
	}
}

func TestEmptyRowOfATileIsNotRead(t *testing.T) {
	const rows, n = 12, 64
	starts, counts := make([]int32, rows), slices.Repeat([]int32{3}, rows*n)
	starts[1] = 4
	clear(counts[n : 2*n])
	neverPanics(t, SumPrefixesVariants(), func(f func(out, starts, counts, table []int32, n int)) {
		f(make([]int32, rows), starts, counts, lastOf[int32](t, 4), n)
	})
}

func TestConditionIsNotRepeatedAtTheLimit(t *testing.T) {
	neverPanics(t, RankByRatioVariants(), func(f func(out, x, steps []int64)) {
		f(make([]int64, 64), slices.Repeat([]int64{1}, 64), lastOf[int64](t, 4))
	})
}

func TestLastGroupMayBeShort(t *testing.T) {
	const n = 64
	a, x := lastOf[int32](t, 4*n-3), slices.Repeat([]int32{4}, n)
	a[len(a)-1], x[n-1] = -1, 0
	neverPanics(t, CopyToFourthVariants(), func(f func(a, lengths []int32) int) { f(a, x) })
	neverPanics(t, SetFirstOfFourVariants(), func(f func(a, x []int32)) { f(a, x) })
	neverPanics(t, BumpFirstOfFourVariants(), func(f func(a, x []int32)) { f(a, x) })
	neverPanics(t, HashFirstOfFourVariants(), func(f func(a, x, keys []int32)) { f(a, x, []int32{1, 2, 3}) })
}

func TestStoresAreNotRepeatedBeforePanic(t *testing.T) {
	y, x := make([]int, 8), []int{0, -1, 0, 0, 0, 0, 0, 0}
	if text := panicOf(func() { AddLookedUp(y, x, []int{1}) }); !strings.Contains(text, "out of range") || y[0] != 1 {
		t.Errorf("got %v after %s", y, text)
	}
}

func TestLoadStaysInItsTriangle(t *testing.T) {
	neverPanics(t, ProvedOnlyInTriangleVariants(), func(f func(out, a, b []int32, m int)) {
		f(make([]int32, 200), lastOf[int32](t, 100), make([]int32, 100), 100)
	})
}

func TestLastEvaluationOfAConditionPanics(t *testing.T) {
	if text := panicOf(func() { CheckInCondition(make([]int32, 89)) }); !strings.Contains(text, "[90:89]") {
		t.Errorf("got %s", text)
	}
	text := panicOf(func() { CheckInLoopInCondition(make([]int32, 306), make([]int32, 400), 300, 7) })
	if !strings.Contains(text, "[306] with length 306") {
		t.Errorf("got %s", text)
	}
}

func TestCountingDownFromTheGreatestIntPanics(t *testing.T) {
	starts := slices.Repeat([]int{70}, 100)
	starts[50] = math.MaxInt
	text := panicOf(func() { CountDownFrom(make([]int32, 100), starts, make([]uint8, 100)) })
	if !strings.Contains(text, "index out of range") {
		t.Errorf("got %s", text)
	}
}

func TestSkippedArmLoadsNothing(t *testing.T) {
	x, y := slices.Repeat([]float32{-1}, 256), slices.Repeat([]float32{1}, 256)
	x[200] = 9
	for _, variants := range []KernelVariants[func(dst, x, y, table []float32)]{
		LookUpRootsVariants(), LookUpExponentsVariants(),
	} {
		neverPanics(t, variants, func(f func(dst, x, y, table []float32)) {
			f(make([]float32, 256), x, y, lastOf[float32](t, 16))
		})
	}
}

func TestFirstPanicOfAConditionIsRaised(t *testing.T) {
	text := panicOf(func() { AddWhileShorter(make([]int32, 10), make([]int32, 10), 5, 30, 20) })
	if !strings.Contains(text, "[30:10]") {
		t.Errorf("got %s", text)
	}
}
