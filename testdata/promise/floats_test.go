package promise

import (
	"math"
	"math/rand"
	"slices"
	"testing"
)

const huge = 0x1p127

// cancelling returns terms whose running sum is always finite, and ends as 7.
func cancelling(pairs int) []float32 { return append(slices.Repeat([]float32{huge, -huge}, pairs), 7) }

// lateCancelling has two huge terms of one sign in the middle, which the first and the last make up for.
func lateCancelling() []float32 {
	x := make([]float32, 300_000)
	x[0], x[150_000], x[150_001], x[len(x)-1] = -huge, huge, huge, -huge
	return x
}

func testSumStaysFinite(t *testing.T, f func(x []float32) float32) {
	for _, x := range [][]float32{cancelling(20), cancelling(1000), cancelling(100_000), lateCancelling()} {
		// Huge terms may absorb the small one.
		if got := f(x); got != 0 && got != 7 {
			t.Errorf("%d terms: got %v", len(x), got)
		}
	}
	inf := float32(math.Inf(1))
	for _, c := range [][3]float32{{inf, 1, inf}, {1, -inf, -inf}, {huge, huge, inf}} {
		x := make([]float32, 1000)
		if x[300], x[701] = c[0], c[1]; f(x) != c[2] {
			t.Errorf("%v + %v is not %v", c[0], c[1], c[2])
		}
	}
}

func TestSumsStayFinite(t *testing.T) {
	eachVariant(t, append(SumVariants(), DrainVariants()...), testSumStaysFinite)
	testSumStaysFinite(t, SumParallel)
	testSumStaysFinite(t, DrainParallel)
	testSumStaysFinite(t, func(x []float32) float32 { return CopyAndSubtractParallel(x, x) })
	testSumStaysFinite(t, func(x []float32) float32 { return CopyAndSubtractParallel(make([]float32, len(x)), x) })
	eachVariant(t, RowDotsVariants(), func(t *testing.T, f func(out, a, x []float32)) {
		row, got := cancelling(100), make([]float32, 9)
		ones := slices.Repeat([]float32{1}, len(row))
		f(got, slices.Concat(ones, row, ones, ones, ones, ones, row, ones, row), ones)
		if want := []float32{201, 7, 201, 201, 201, 201, 7, 201, 7}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
	eachVariant(t, AddSizesVariants(), func(t *testing.T, f func(float32, []float32) float32) {
		if got := f(-huge, append(make([]float32, 500), huge, huge)); got != huge {
			t.Errorf("got %v", got)
		}
	})
	eachVariant(t, RunningVariants(), func(t *testing.T, f func(dst, x []float32)) {
		x, got := slices.Repeat([]float32{0, -huge, huge, huge, -huge, 0, 0}, 50), make([]float32, 350)
		if f(got, x); !slices.Equal(got, slices.Repeat([]float32{0, -huge, 0, huge, 0, 0, 0}, 50)) {
			t.Errorf("got %v", got)
		}
	})
}

func TestTermsThatTheSourceAbsorbsDoNotOverflow(t *testing.T) {
	test := func(t *testing.T, f func(float32, []float32) float32) {
		if got := f(0, append([]float32{math.MaxFloat32}, slices.Repeat([]float32{1e31}, 2_000_000)...)); got != math.MaxFloat32 {
			t.Errorf("got %v", got)
		}
	}
	eachVariant(t, AddSizesVariants(), test)
	test(t, AddSizesParallel)
}

func TestLargestCubeIsFinite(t *testing.T) {
	eachVariant(t, CubeVariants(), func(t *testing.T, f func(dst, x []float32)) {
		got, inf := make([]float32, 90), float32(math.Inf(1))
		f(got, slices.Repeat([]float32{0x1.965feap42, -0x1.965feap42, 0x1.965fecp42}, 30))
		if !slices.Equal(got, slices.Repeat([]float32{math.MaxFloat32, -math.MaxFloat32, inf}, 30)) {
			t.Errorf("got %v", got)
		}
	})
}

func TestProductsOnlyRound(t *testing.T) {
	test := func(t *testing.T, f func(x []float32) float32) {
		for _, x := range [][]float32{
			slices.Repeat([]float32{2, 0.5}, 200_000),
			append([]float32{0}, slices.Repeat([]float32{10}, 200_000)...),
			append(slices.Repeat([]float32{0.5}, 999), -1),
		} {
			if got, want := f(x), product(x); math.Float32bits(got) != math.Float32bits(want) {
				t.Errorf("%v...: got %v, want %v", x[:4], got, want)
			}
		}
		// In some of these, one lane is subnormal for a while and the rest stay in range.
		for apart := 8; apart <= 256; apart += 8 {
			x := slices.Repeat([]float32{1}, 1024)
			x[0], x[1], x[apart], x[2*apart] = 0x1.234568p-100, 0x1p100, 0x1p-45, 0x1p60
			if got := f(x); got != 0x1.234568p15 {
				t.Errorf("%d apart: got %x", apart, got)
			}
		}
	}
	eachVariant(t, ProductVariants(), test)
	test(t, ProductParallel)

	x, got := slices.Repeat([]float32{0x1p-100, 0x1p100, 0x1p100, 0x1p-100, 1}, 40), make([]float32, 200)
	if RunningProduct(got, x); !slices.Equal(got, slices.Repeat([]float32{0x1p-100, 1, 0x1p100, 1, 1}, 40)) {
		t.Errorf("got %v", got)
	}
}

func testNeverFalls[T float32 | float64](t *testing.T, f func(dst, x []T) []T) {
	r, x := rand.New(rand.NewSource(1)), make([]T, 10_000)
	for range 20 {
		for i := range x {
			x[i] = T(r.Float64() * []float64{0, 1e-7, 1}[r.Intn(3)])
		}
		if !slices.IsSorted(f(make([]T, len(x)), x)) {
			t.Fatal("a running sum of non-negative numbers falls")
		}
	}
}

func TestRunningSumsNeverFall(t *testing.T) {
	eachVariant(t, append(RunningVariants(), RunningInPairsVariants()...), func(t *testing.T, f func(dst, x []float32)) {
		testNeverFalls(t, func(dst, x []float32) []float32 { f(dst, x); return dst })
	})
	eachVariant(t, RunningDoublesVariants(), func(t *testing.T, f func(dst, x []float64)) {
		testNeverFalls(t, func(dst, x []float64) []float64 { f(dst, x); return dst })
	})
	eachVariant(t, RunningWhereNotZeroVariants(), func(t *testing.T, f func(dst, x []float32) int) {
		testNeverFalls(t, func(dst, x []float32) []float32 { return dst[:f(dst, x)] })
	})
}

func TestEqualProductsCancel(t *testing.T) {
	x, squares := make([]float64, 1024), make([]float64, 1024)
	for i := range x {
		x[i] = 0.1 * float64(i+1)
		squares[i] = x[i] * x[i]
	}
	zeros := func(first []float64) func(t *testing.T, f func(dst, x, y []float64)) {
		return func(t *testing.T, f func(dst, x, y []float64)) {
			got := make([]float64, len(x))
			if f(got, first, x); slices.ContainsFunc(got, func(v float64) bool { return v != 0 }) {
				t.Errorf("got %v, want zeros", got[:8])
			}
		}
	}
	// The source itself is left out, since Go may fuse it.
	eachVariant(t, slices.Concat(LegVariants()[1:], CrossVariants()[1:], LessPreviousVariants()[1:], HingeVariants()[1:],
		LessLargestVariants()[1:]), zeros(x))
	eachVariant(t, append(DeviationVariants()[1:], RemainingLegVariants()[1:]...), zeros(squares))
}

func TestComplexProducts(t *testing.T) {
	eachVariant(t, MultiplyVariants(), func(t *testing.T, f func(dst, x, y []complex64)) {
		for at := range 70 {
			x, y, got := slices.Repeat([]complex64{0.1 + 0.7i}, 70), slices.Repeat([]complex64{0.1 - 0.7i}, 70), make([]complex64, 70)
			x[at], y[at] = 0x1p64+0x1p62i, 0x1p64+0x1p62i
			if f(got, x, y); got[at] != 0xfp124+0x1p127i || imag(got[(at+1)%70]) != 0 {
				t.Fatalf("at %d: got %v, and %v for a number times its conjugate", at, got[at], got[(at+1)%70])
			}
		}
	})
}

func TestPowerWithinOneULP(t *testing.T) {
	x, got, want := make([]float32, 5000), make([]float32, 5000), make([]float32, 5000)
	for i := range x {
		x[i] = 1 + float32(i)/5000
	}
	power16(want, x)
	Power16(got, x)
	for i := range x {
		if d := int(math.Float32bits(got[i])) - int(math.Float32bits(want[i])); max(d, -d) > 1 {
			t.Fatalf("Pow(%v, 16): got %v, want %v", x[i], got[i], want[i])
		}
	}
}

func TestAddProductsOutOfRange(t *testing.T) {
	eachVariant(t, AddProductsAndCopyVariants(), func(t *testing.T, f func(out, x, y []float32, s float32) float32) {
		// The first sum is finite where Go fuses, and the second must not become a NaN.
		for _, factors := range [][2]float32{{0x1p64, 0x1p64}, {0x1p-140, float32(math.Inf(1))}} {
			for range 2 {
				out, x, y := make([]float32, 256), make([]float32, 256), make([]float32, 256)
				x[5], y[5] = factors[0], factors[1]
				got, want := f(out, x, y, -huge), addProductsAndCopy(out, x, y, -huge)
				if got != want && got != huge {
					t.Errorf("%v: got %v, want %v", factors, got, want)
				}
				slices.Reverse(factors[:])
			}
		}
	})
}
