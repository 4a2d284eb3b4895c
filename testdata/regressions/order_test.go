package regressions

import (
	"math"
	"slices"
	"testing"
)

func TestLookupThatIsOverwritten(t *testing.T) {
	x, at := slices.Repeat([]int32{0, 9, 5, 1}, 16), []int{0}
	if TakePeaks(at, x, x, len(x)); at[0] != len(x)-1 {
		t.Errorf("got %d", at[0])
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

func TestConsumedSliceInPlace(t *testing.T) {
	x := make([]int32, 256)
	if got := FillAndSumRows(x, x, 16, 16); got != 7*256 {
		t.Errorf("got %d", got)
	}
}

func TestUntouchedNaNKeepsItsBits(t *testing.T) {
	const boxed = 0x7ff4000000001234
	tops := []float64{math.Float64frombits(boxed)}
	if RaiseIfWanted(tops, make([]float64, 100), make([]uint8, 100), 0); math.Float64bits(tops[0]) != boxed {
		t.Errorf("got %#x", math.Float64bits(tops[0]))
	}
}

func TestChangedNaNIsStored(t *testing.T) {
	const boxed = 0x7ff8000000000001
	boxes := slices.Repeat([]float64{math.Float64frombits(boxed)}, 64)
	if TagPayloads(boxes, slices.Repeat([]uint64{0x10}, 64)); math.Float64bits(boxes[0]) != boxed|0x10 {
		t.Errorf("got %#x", math.Float64bits(boxes[0]))
	}
}

func TestStoreHeldByADeadLoop(t *testing.T) {
	const n = 100
	zeros, table := func() []int32 { return make([]int32, n) }, new([256]int32)
	for _, v := range StoreThenTripleVariants() {
		if out := zeros(); v.Available {
			if v.Func(zeros(), out, zeros(), table, 2); slices.Min(out) != 3 {
				t.Errorf("%s gives %v", v.Name, out)
			}
		}
	}
	for _, v := range StoreThenClearVariants() {
		if a := zeros(); v.Available {
			if v.Func(a, zeros(), slices.Repeat([]int32{0, 1}, n/2), table, 2); a[0] != 1 {
				t.Errorf("%s gives %v", v.Name, a)
			}
		}
	}
}

func TestOneStreamInTwoSpellings(t *testing.T) {
	const n = 64
	p, q := slices.Repeat([]int32{5, 3}, n), slices.Repeat([]int32{5, 3}, n)
	ButterflyShifted(p, 0, n)
	ButterflyUnsigned(q, 0, n)
	if want := slices.Repeat([]int32{8, 2}, n); !slices.Equal(p, want) || !slices.Equal(q, want) {
		t.Errorf("got %v and %v", p, q)
	}
}

func TestCellsInRegistersStayCoherent(t *testing.T) {
	const n = 64
	b := make([]int32, n*n)
	for i := range b {
		b[i] = int32(i * i % 97)
	}
	for name, calls := range map[string][2]func(a []int32){
		"two depths": {
			func(a []int32) { promoteAtTwoDepths(a, b, n, 5) }, func(a []int32) { PromoteAtTwoDepths(a, b, n, 5) },
		},
		"beside carried": {
			func(a []int32) { promoteBesideCarried(a, b, 0) }, func(a []int32) { PromoteBesideCarried(a, b, 0) },
		},
		"past own store": {
			func(a []int32) { a[1] = carryPastOwnStore(a, b, 0) }, func(a []int32) { a[1] = CarryPastOwnStore(a, b, 0) },
		},
		"interchanged": {
			func(a []int32) { hashBesideProduct(make([]int32, n*n), b, b, a, n) },
			func(a []int32) { HashBesideProduct(make([]int32, n*n), b, b, a, n) },
		},
	} {
		want, got := slices.Clone(b), slices.Clone(b)
		calls[0](want)
		if calls[1](got); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got[:8], want[:8])
		}
	}
}

func TestDistributedLoopKeepsTheOrderOfThoseAroundIt(t *testing.T) {
	const n, m, p, q = 26, 36, 40, 40
	a, c := make([]int32, q*m*p), slices.Repeat([]int32{5}, m)
	want, got := make([]int32, (n+q)*p), make([]int32, (n+q)*p)
	distributedInLoop(a, want, c, n, m, p, q)
	if DistributedInLoop(a, got, c, n, m, p, q); !slices.Equal(got, want) {
		t.Error("the rows of b differ")
	}
}

func TestStoreAfterSkippedArmKeepsItsNeighbours(t *testing.T) {
	negative := slices.Repeat([]float32{-1}, 256)
	marks, want := slices.Clone(negative), slices.Repeat([]float32{7}, 256)
	marks[100], want[100] = 1, 5
	for _, variant := range RootThenMarkVariants() {
		if a := slices.Repeat([]float32{7}, 256); variant.Available {
			if variant.Func(a, negative, marks, make([]float32, 256)); !slices.Equal(a, want) {
				t.Errorf("%s gives %v", variant.Name, a[92:108])
			}
		}
	}
}
