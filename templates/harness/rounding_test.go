package harness

import (
	"math"
	"testing"
)

// regrouped checks a kernel written for any number of lanes against one lane.
func regrouped[F any](t *testing.T, name string, traits kerngenTraits, kernel func(lanes int) F) {
	passes(t, name, traits, kernel(1), kernel(3), kernel(8), kernel(64))
}

func TestRegroupingPasses(t *testing.T) {
	passes(t, "dot", summing, dot, dotIn(1), dotIn(8), dotIn(96))
	regrouped(t, "inexact terms", summing, func(lanes int) func([]float32) float32 {
		return func(x []float32) float32 { return total(lanes, len(x), func(i int) float32 { return 0.1*x[i] + 0.7 }) }
	})
	regrouped(t, "cancelling variance", summing, func(lanes int) func([]float32) float32 {
		return func(x []float32) float32 {
			sum := total(lanes, len(x), func(i int) float32 { return x[i] + 100.1 })
			squares := total(lanes, len(x), func(i int) float32 { return (x[i] + 100.1) * (x[i] + 100.1) })
			return squares - sum*sum/float32(len(x))
		}
	})
	regrouped(t, "count above the mean", summing, func(lanes int) func([]float32) int {
		return func(x []float32) (count int) {
			mean := total(lanes, len(x), func(i int) float32 { return x[i] * 0.1 }) / float32(len(x))
			for _, v := range x {
				if v*0.1 > mean {
					count++
				}
			}
			return count
		}
	})
	regrouped(t, "integer input", kerngenTraits{depth: 1, regroups: true, single: true}, func(lanes int) func([]int32) float64 {
		return func(x []int32) float64 {
			return float64(total(lanes, len(x), func(i int) float32 { return float32(x[i]) / 3 }))
		}
	})
	regrouped(t, "no input", summing, func(lanes int) func(int) float64 {
		return func(n int) float64 {
			return total(lanes, n, func(i int) float64 { return float64(1-i%2*2) / float64(2*i+1) })
		}
	})
	regrouped(t, "product", kerngenTraits{depth: 1, regroups: true, products: true}, func(lanes int) func([]float32) float32 {
		return func(x []float32) float32 {
			return fold(lanes, len(x), 1, func(a, b float32) float32 { return a * b }, func(acc float32, i int) float32 { return acc * (2.7 * x[i]) })
		}
	})
	regrouped(t, "softmax", kerngenTraits{depth: 1, regroups: true, math: true}, func(lanes int) func(dst, x []float32) {
		return func(dst, x []float32) {
			sum := total(lanes, len(x), func(i int) float32 {
				dst[i] = float32(math.Exp(float64(x[i])))
				return dst[i]
			})
			for i := range x {
				dst[i] /= sum
			}
		}
	})
	regrouped(t, "all pairs", kerngenTraits{depth: 2, regroups: true}, func(lanes int) func([]float32) float32 {
		return func(x []float32) float32 {
			return total(lanes, len(x)*len(x), func(i int) float32 { return 0.1 + x[i/len(x)]*x[i%len(x)] })
		}
	})
}

type mulAdd func(a, b, c float32) float32

// fused checks a kernel that fuses against the same kernel rounding twice.
func fused[F any](t *testing.T, name string, traits kerngenTraits, kernel func(mulAdd) F) {
	passes(t, name, traits, kernel(func(a, b, c float32) float32 { return float32(a*b) + c }), kernel(fma32))
}

func TestFusingPassesAtJumps(t *testing.T) {
	fused(t, "threshold", fusing, func(f mulAdd) func(x, y []float32) float32 {
		return func(x, y []float32) (s float32) {
			for i, v := range x {
				if f(v, 0.1, -0.3) < 0 {
					s += y[i]
				}
			}
			return s
		}
	})
	fused(t, "truncation", fusing, func(f mulAdd) func(dst, r, g []uint8) {
		return func(dst, r, g []uint8) {
			for i := range dst {
				dst[i] = uint8(f(0.3, float32(r[i]), 0.7*float32(g[i])))
			}
		}
	})
	fused(t, "root of a difference", fusing, func(f mulAdd) func(dst, x, y []float32) {
		return func(dst, x, y []float32) {
			for i := range dst {
				dst[i] = float32(math.Sqrt(float64(f(x[i]/3, x[i]/3, -(y[i]/3)*(y[i]/3)))))
			}
		}
	})
	fused(t, "escape counts", kerngenTraits{depth: 2, roundings: 6, fuses: true}, func(f mulAdd) func([]int32, []float32, []float32) {
		return func(counts []int32, re, im []float32) {
			for i := range counts {
				var x, y float32
				var count int32
				for ; count < 300 && f(x, x, y*y) <= 4; count++ {
					x, y = f(x, x, f(-y, y, re[i])), f(2*x, y, im[i])
				}
				counts[i] = count
			}
		}
	})
}

// The haversine formula loses digits near the antipode, which overlaps reach.
func TestApproximationPassesWhereAFormulaAmplifiesIt(t *testing.T) {
	kernel := func(off float32) func(km, lats []float32) {
		return func(km, lats []float32) {
			for i := range km {
				s := float32(math.Sin(float64(lats[i]*math.Pi/2))) * (1 - off)
				km[i] = 12742 * float32(math.Atan2(math.Abs(float64(s)), math.Sqrt(float64(1-s*s))))
			}
		}
	}
	passes(t, "haversine", kerngenTraits{depth: 1, roundings: 6, math: true}, kernel(0), kernel(0x1p-22))
}

func TestBoundCatchesOneElement(t *testing.T) {
	// miscount gives element at the given weight in slices at least that long.
	miscount := func(at int, weight float32) func(x, y []float32) float32 {
		return func(x, y []float32) float32 {
			s := dotIn(8)(x, y)
			if at < len(x) {
				s += (weight - 1) * x[at] * y[at]
			}
			return s
		}
	}
	for _, at := range []int{0, 64, 1000, 1 << 16} {
		fails(t, "dropped", "result 0 =", summing, dot, miscount(at, 0))
		fails(t, "doubled", "result 0 =", summing, dot, miscount(at, 2))
	}
}

func TestLibertiesAreOnlyThoseDeclared(t *testing.T) {
	fails(t, "none", "result 0 =", flat, dot, dotIn(8))
	reproducible := summing
	reproducible.reproducible = true
	passes(t, "reproducible", reproducible, dot, dotIn(8), dotIn(8))
	fails(t, "not reproducible", "not reproducible", reproducible, dot, dotIn(8), dotIn(16))
}
