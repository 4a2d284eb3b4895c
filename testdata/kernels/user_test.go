package kernels

import "testing"

func TestNothingIsAllocated(t *testing.T) {
	// The arrays would move to the heap if an argument escaped.
	allocations := testing.AllocsPerRun(10, func() {
		var x, y [256]float32
		var wide [256]float64
		var a [256]int32
		var sums [4]int32
		Axpy(y[:], x[:], 2)
		Total(wide[:])
		Soften(wide[:])
		FirstAbove(a[:], 0)
		RowSums(sums[:], a[:], 64)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func ones[T ~int16 | ~int64 | ~float32 | ~float64](n int) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = 1
	}
	return x
}

func TestListedAndUnlistedTypes(t *testing.T) {
	if a, b, c := Total(ones[int16](1000)), Total(ones[Celsius](1000)), Total(ones[int64](1000)); a != 1000 || b != 1000 || c != 1000 {
		t.Errorf("got %v, %v and %v", a, b, c)
	}
}
