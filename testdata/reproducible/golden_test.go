package reproducible

import (
	"fmt"
	"hash/fnv"
	"testing"
)

// inputs returns numbers between -8 and 8 that use every bit of their type.
func inputs[T float32 | float64](n int, state uint64) []T {
	x := make([]T, n)
	for i := range x {
		state = state*6364136223846793005 + 1442695040888963407
		x[i] = T(float64(int64(state)) / (1 << 60))
	}
	return x
}

// check hashes what each variant gives at many lengths and alignments. The
// source function rounds in its own way, so it is left out.
func check[F any](t *testing.T, golden uint64, variants KernelVariants[F], call func(f F, n, skip int) any) {
	ran := 0
	for _, v := range variants[1:] {
		if !v.Available {
			continue
		}
		ran++
		hash := fnv.New64a()
		for n := 0; n < 3000; n += 1 + n/40 {
			fmt.Fprintf(hash, "%x", call(v.Func, n, n%5))
		}
		if t.Log(v.Name); hash.Sum64() != golden {
			t.Errorf("%s gives %#x, not %#x", v.Name, hash.Sum64(), golden)
		}
	}
	if ran == 0 {
		t.Error("no variant can run")
	}
}

func TestGoldenSum(t *testing.T) {
	check(t, 0x52803094d3b9b4ca, SumVariants(), func(f func([]float64) float64, n, skip int) any {
		return f(inputs[float64](n+skip, 1)[skip:])
	})
}

func TestGoldenDot(t *testing.T) {
	check(t, 0x5df0d793cead1b81, DotVariants(), func(f func(x, y []float32) float32, n, skip int) any {
		return f(inputs[float32](n+skip, 2)[skip:], inputs[float32](n, 3))
	})
}

func TestGoldenExp(t *testing.T) {
	check(t, 0x690051e91ba10954, ExpVariants(), func(f func(dst, x []float64), n, skip int) any {
		dst := make([]float64, n+skip)[skip:]
		f(dst, inputs[float64](n, 4))
		return dst
	})
}

func TestGoldenSumExp(t *testing.T) {
	check(t, 0x712e351d99c91f55, SumExpVariants(), func(f func([]float32) float32, n, skip int) any {
		return f(inputs[float32](n+skip, 5)[skip:])
	})
}

func TestGoldenSumEven(t *testing.T) {
	check(t, 0x4c0b9986a1c97b3e, SumEvenVariants(), func(f func([]float32) float32, n, skip int) any {
		return f(inputs[float32](n+skip, 6)[skip:])
	})
}

func TestGoldenSumAndKeep(t *testing.T) {
	check(t, 0x4b74fe5d3a364c5c, SumAndKeepVariants(), func(f func(kept, x []float32) float32, n, skip int) any {
		return f(make([]float32, n), inputs[float32](n+skip, 7)[skip:])
	})
}
