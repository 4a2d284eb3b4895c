package limits

import (
	"fmt"
	"testing"
)

var (
	sink64 float64
	sink32 float32
)

// BenchmarkClock gives the time of one cycle, from a chain of dependent operations.
func BenchmarkClock(b *testing.B) {
	x := uint64(b.N)
	for range b.N {
		x = x*x ^ 5 // three cycles and one
	}
	sink64 = float64(x)
	b.ReportMetric(4*float64(b.N)/float64(b.Elapsed()), "GHz")
}

// ones returns n elements that start skip past an aligned address. Pages that
// were never written would all be one physical page, which caches handle badly.
func ones[T float32 | float64](n, skip int) []T {
	s := MakeAligned[T](n + skip)[skip:]
	for i := range s {
		s[i] = 1
	}
	return s
}

func BenchmarkLoads(b *testing.B) {
	for _, bytes := range []int{16 << 10, 28 << 10} {
		for _, skew := range []int{0, 8} {
			x, u, v := ones[float64](bytes/8, skew/8), ones[float32](bytes/8, skew/4), ones[float32](bytes/8, skew/4)
			b.Run(fmt.Sprintf("sum/bytes=%d/skew=%d", bytes, skew), func(b *testing.B) {
				for range b.N {
					sink64 = Sum(x)
				}
			})
			b.Run(fmt.Sprintf("dot/bytes=%d/skew=%d", bytes, skew), func(b *testing.B) {
				for range b.N {
					sink32 = Dot(u, v)
				}
			})
		}
	}
}

func BenchmarkHorner(b *testing.B) {
	coef := make([]float64, 65)
	for _, n := range []int{2048, 1 << 24} {
		y, x := make([]float64, n), make([]float64, n)
		for i := range x {
			x[i], y[i] = 0.5, 1
		}
		orders := map[string]func(y, x, coef []float64){"points": PointsFirst, "coefficients": CoefficientsFirst}
		for name, horner := range orders {
			b.Run(fmt.Sprintf("%s/n=%d", name, n), func(b *testing.B) {
				for range b.N {
					horner(y, x, coef)
				}
				b.ReportMetric(float64(2*len(coef)*n*b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
	}
}

func BenchmarkShort(b *testing.B) {
	for _, n := range []int{1, 4, 8, 15, 16} {
		x, y, u := make([]float64, n), make([]float64, n), make([]float32, n)
		for _, c := range []struct {
			name string
			call func()
		}{
			{"sum/plain", func() { sink64 = sum(x) }}, {"sum/kerngen", func() { sink64 = Sum(x) }},
			{"dot/plain", func() { sink32 = dot(u, u) }}, {"dot/kerngen", func() { sink32 = Dot(u, u) }},
			{"add/plain", func() { add(x, y) }}, {"add/kerngen", func() { Add(x, y) }},
		} {
			b.Run(fmt.Sprintf("%s/n=%d", c.name, n), func(b *testing.B) {
				for range b.N {
					c.call()
				}
			})
		}
	}
}
