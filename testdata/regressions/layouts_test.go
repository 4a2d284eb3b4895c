package regressions

import (
	"slices"
	"testing"
)

func TestOutputsBeyondTheCache(t *testing.T) {
	x := make([]int32, 4<<20+77)
	for i := range x {
		x[i] = int32(i)
	}
	got, want := make([]int32, len(x)+1)[1:], make([]int32, len(x))
	Halve(got, x)
	if halve(want, x); !slices.Equal(got, want) {
		t.Error("the outputs differ")
	}
}

func TestRingsOfEverySize(t *testing.T) {
	ring := make([]int32, 256)
	for i := range ring {
		ring[i] = int32(i * i)
	}
	for size := 1; size <= len(ring); size += 5 {
		for _, mask := range []int{0, 7, 100, 255} {
			got, want := make([]int32, 1000), make([]int32, 1000)
			Echo(got, ring[:size], ring, 3*size+mask, mask)
			if echo(want, ring[:size], ring, 3*size+mask, mask); !slices.Equal(got, want) {
				t.Errorf("size %d, mask %d: the outputs differ", size, mask)
			}
		}
	}
}
