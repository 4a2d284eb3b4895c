package vmath

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

var (
	samples    = flag.Int("samples", 1024, "random arguments from each domain of each function")
	exhaustive = flag.Bool("exhaustive", false, "try every input of the unary float32 functions")
)

// maxULP is the published bound.
const maxULP = 4

// parts is how many goroutines share a measurement.
const parts = 256

// A miss is an error in ULP and the arguments that gave it.
type miss struct{ ulp, x, y float64 }

func (m *miss) keepWorse(other miss) {
	if other.ulp > m.ulp {
		*m = other
	}
}

// measure runs every part, then logs and checks the largest error.
func measure(t *testing.T, f *function, run func(part int) miss) {
	var worst miss
	var misses [parts]miss
	var group sync.WaitGroup
	for part := range parts {
		group.Go(func() { misses[part] = run(part) })
	}
	group.Wait()
	for _, m := range misses {
		worst.keepWorse(m)
	}
	t.Logf("%s %.2f ULP at (%v, %v)", f, worst.ulp, worst.x, worst.y)
	if worst.ulp > maxULP {
		t.Fail()
	}
}

func (f *function) String() string { return fmt.Sprintf("%s/%d", f.name, f.width) }

// bounded reports whether the function's results lie between -1 and 1.
func (f *function) bounded() bool {
	return slices.Contains([]string{"Sin", "Cos", "Sincos.sin", "Sincos.cos", "Tanh", "Erf"}, f.name)
}

// fromStd returns the distance in ULP from package math's result. It is infinite
// where the signs differ, or only one of them is finite or a number.
func (f *function) fromStd(got, want float64) float64 {
	switch {
	case math.IsNaN(got) && math.IsNaN(want), math.Float64bits(got) == math.Float64bits(want):
		return 0
	case math.IsNaN(got - want), math.IsInf(want, 0), math.Signbit(got) != math.Signbit(want):
		return math.Inf(1)
	}
	return math.Ldexp(math.Abs(got-want), -f.lastPlace(want))
}

// fromExact returns the distance in ULP from the true value.
func (f *function) fromExact(got, x, y float64) float64 {
	if math.IsNaN(got) || f.bounded() && math.Abs(got) > 1 {
		return math.Inf(1)
	}
	want := f.exact(num(x), num(y))
	return math.Abs(nearest(num(0).SetMantExp(sub(num(got), want), -f.lastPlace(nearest(want)))))
}

// TestSampled compares with math/big. An argument that is not ok counts as an
// infinite error.
func TestSampled(t *testing.T) {
	for _, f := range functions() {
		t.Run(f.String(), func(t *testing.T) {
			measure(t, &f, func(part int) (worst miss) {
				r := rand.New(rand.NewPCG(1, uint64(part)))
				for i := part; i < *samples; i += parts {
					for _, draw := range f.domains {
						x, y := draw(r)
						x, y = f.narrow(x), f.narrow(y)
						got, ok := f.call(x, y)
						if !ok {
							return miss{math.Inf(1), x, y}
						}
						worst.keepWorse(miss{f.fromExact(got, x, y), x, y})
					}
				}
				return worst
			})
		})
	}
}

// TestFloat32Inputs compares the unary float32 functions with package math's
// float64 results, on evenly spaced bit patterns or, with -exhaustive, all of them.
func TestFloat32Inputs(t *testing.T) {
	step := 16411
	if *exhaustive {
		step = 1
	}
	for _, f := range functions() {
		if f.width != 32 || !f.unary {
			continue
		}
		t.Run(f.name, func(t *testing.T) {
			bounded := f.bounded()
			measure(t, &f, func(part int) (worst miss) {
				for i := 0; i < 1<<32/parts; i += step {
					x := float64(math.Float32frombits(uint32(part)*(1<<32/parts) + uint32(i)))
					got, ok := f.call(x, 0)
					if !ok {
						continue
					}
					if bounded && math.Abs(got) > 1 {
						return miss{math.Inf(1), x, 0}
					}
					worst.keepWorse(miss{f.fromStd(got, f.std(x, 0)), x, 0})
				}
				return worst
			})
		})
	}
}
