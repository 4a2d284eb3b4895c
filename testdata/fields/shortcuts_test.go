package fields

import (
	"math"
	"slices"
	"testing"
)

func TestWideSumsAtTheirLimits(t *testing.T) {
	const n = 300_001
	for _, v := range []int16{math.MinInt16, math.MaxInt16, -1} {
		a, b := slices.Repeat([]int16{v}, n), slices.Repeat([]int16{math.MinInt16}, n)
		c, d := slices.Repeat([]int32{int32(v)<<16 | 0xffff}, n), slices.Repeat([]uint32{math.MaxUint32}, n)
		dot, signed, unsigned := WideSums(a, b, c, d)
		if wantDot, wantSigned, wantUnsigned := wideSums(a, b, c, d); dot != wantDot || signed != wantSigned || unsigned != wantUnsigned {
			t.Errorf("%d: got %d, %d and %d", v, dot, signed, unsigned)
		}
	}
}

func TestFirstOfEqualExtremesInEveryPlace(t *testing.T) {
	const n = 700
	id := make([]int16, n)
	for i := range id {
		id[i] = int16(i)
	}
	for at := range n {
		price := slices.Repeat([]float32{7}, n+1)[1:]
		price[at], price[(at+n)/2], price[n-1] = 0, float32(math.Copysign(0, -1)), 0
		price[at/2] = float32(math.NaN())
		stocked := slices.Repeat([]bool{true}, n)
		least, which := Cheapest(price, stocked, id)
		if wantLeast, want := cheapest(price, stocked, id); which != want || math.Float32bits(least) != math.Float32bits(wantLeast) {
			t.Fatalf("at %d: got %v at %d", at, least, which)
		}
	}
}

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
