package regressions

import (
	"math"
	"slices"
	"testing"
)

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

func TestHeadAndTailFillOneLane(t *testing.T) {
	const n = 1 << 17
	if low, high := SumIterates(slices.Repeat([]int32{-1}, n+1)[1:], 1); low != n*0x1ffff || high != n*0x3ffff {
		t.Errorf("got %d and %d", low, high)
	}
}

func TestSubnormalTimesInfinity(t *testing.T) {
	x, y := make([]float32, 256), make([]float32, 256)
	for i := range x {
		x[i], y[i] = 3e38*float32(1-i%2*2), 1 // each lane overflows
	}
	x[255], y[255] = 1e-42, float32(math.Inf(1))
	if got := DotAndCopy(make([]float32, 256), x, y); got != y[255] {
		t.Errorf("got %v", got)
	}
}
