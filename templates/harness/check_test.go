package harness

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

var sink int32

func TestBrokenVariantsAreCaught(t *testing.T) {
	passes(t, "unbroken", flat, triple, triple)
	fails(t, "dropped tail", "variant v0: a[", flat, triple, func(dst, src []int32) { triple(dst, src[:len(src)&^7]) })
	fails(t, "write into slack", "variant v0: a[", flat, triple, func(dst, src []int32) {
		triple(dst, src)
		clear(dst[len(dst):cap(dst)])
	})
	fails(t, "overrun", "outside its arguments", flat, triple, func(dst, src []int32) {
		if triple(dst, src); len(dst) > 40 {
			*beyond(dst) = 0
		}
	})
	fails(t, "loads before stores", "starts at", flat, triple, func(dst, src []int32) {
		for start := 0; start < len(src); start += 32 {
			for i, v := range slices.Clone(src[start:min(start+32, len(src))]) {
				dst[start+i] = 3*v + 1
			}
		}
	})
}

func TestPanicsMustMatch(t *testing.T) {
	fails(t, "missed", "it returned, want that it panicked", flat, triple, func(dst, src []int32) {
		triple(dst, src[:min(len(dst), len(src))])
	})
	fails(t, "too early", "variant v0: a[", flat, triple, func(dst, src []int32) {
		if len(dst) < len(src) {
			dst[len(dst)] = 0
		}
		triple(dst, src)
	})
}

func TestGuardPagesCatchReads(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("no guard pages")
	}
	fails(t, "past the end", "touched memory outside", flat, triple, func(dst, src []int32) {
		if triple(dst, src); len(src) > 0 {
			sink = *beyond(src)
		}
	})
}

func TestAddressesMustNotMatter(t *testing.T) {
	fails(t, "scalar peel", "depends on addresses", summing, dot, func(x, y []float32) float32 {
		head := int(-uintptr(unsafe.Pointer(unsafe.SliceData(x))) % 32 / 4)
		if len(x) < head || len(y) < len(x) {
			return dot(x, y)
		}
		return dot(x[:head], y) + dot(x[head:], y[head:])
	})
	fails(t, "wrong only when aligned", "variant v0", flat, triple, func(dst, src []int32) {
		aligned := func(x []int32) bool { return uintptr(unsafe.Pointer(&x[0]))%64 == 0 }
		if triple(dst, src); len(src)%16 == 5 && aligned(dst) && aligned(src) {
			dst[0]++
		}
	})
}

func TestSpecialValuesAreTried(t *testing.T) {
	fails(t, "NaN in max", "special values", flat, func(dst, x []float64) {
		for i, v := range x {
			dst[i] = max(v, 0.25)
		}
	}, func(dst, x []float64) {
		for i, v := range x {
			if !(v > 0.25) {
				v = 0.25
			}
			dst[i] = v
		}
	})
}

func TestEveryEntryPointIsRunOrNamed(t *testing.T) {
	k := row(flat, triple)
	k.variants = func() KernelVariants[func(dst, src []int32)] {
		return KernelVariants[func(dst, src []int32)]{{Name: "avx512"}}
	}
	k.entry = func(_, _ []int32) {}
	k.extras = append(k.extras, kerngenExtra("TripleParallel", k.entry))
	r := record(t, k)
	if len(r.errors) != 2 || !strings.Contains(r.errors[0], "dispatch") ||
		!strings.Contains(r.errors[1], "TripleParallel") {
		t.Errorf("errors = %q, want one for the dispatcher and one for the extra", r.errors)
	}
	if !strings.Contains(r.logs[0], "avx512") {
		t.Errorf("logs = %q, want the unavailable variant named", r.logs)
	}
}

func BenchmarkTriple(b *testing.B) {
	kerngenBenchmark(b, row(flat, triple), func(f func(dst, src []int32), args []any, count int) {
		dst, src := args[0].([]int32), args[1].([]int32)
		for range count {
			f(dst, src)
		}
	})
}

func TestOnlyReplacesTheVariants(t *testing.T) {
	row := kerngenKernel[func()]{extras: []kerngenNamed[func()]{{"other", nil}}}
	if list, _ := row.only("one", nil).runnable(); len(list) != 1 || list[0].name != "one" {
		t.Errorf("got %v", list)
	}
}
