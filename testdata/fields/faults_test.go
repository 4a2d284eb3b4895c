//go:build linux || darwin

package fields

import (
	"fmt"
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

func TestShortTableIsNotRead(t *testing.T) {
	page := os.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, 2*page, syscall.PROT_READ, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mprotect(memory[page:], syscall.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	if text := panicOf(func() { TranslateIfAble(make([]uint8, 100), make([]uint8, 100), memory[page-1:page:page]) }); text != "<nil>" {
		t.Error(text)
	}
}
