package trial

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

type mapping = func(out, x []float64)

func double(out, x []float64) {
	for i := range x {
		out[i] = 2 * x[i]
	}
}

// adjusted is double with each result passed through change.
func adjusted(change func(float64) float64) mapping {
	return func(out, x []float64) {
		for i := range x {
			out[i] = change(2 * x[i])
		}
	}
}

func nextFloat(v float64) float64 { return math.Nextafter(v, 2*v) }

func offBy(distance float64) func(float64) float64 {
	return func(v float64) float64 { return v + math.Copysign(min(distance, math.Abs(v)), v) }
}

var sink float64

func TestCheck(t *testing.T) {
	type variant struct {
		Name      string
		Available bool
		Func      mapping
	}
	for _, test := range []struct {
		name    string
		output  Fill
		variant mapping
		want    string // in the error, if there should be one
	}{
		{"the same", Any, double, ""},
		{"another NaN", Any, adjusted(func(v float64) float64 {
			if math.IsNaN(v) {
				return math.Copysign(math.NaN(), -1)
			}
			return v
		}), ""},
		{"no negative zero", Any, adjusted(func(v float64) float64 { return math.FMA(v, 1, 0) }), "holds 0, want -0"},
		{"one ULP in an exact output", Any, adjusted(nextFloat), "out["},
		{"one ULP in an approximate output", Approx, adjusted(nextFloat), ""},
		{"many ULP in an approximate output", Approx, adjusted(func(v float64) float64 { return float64(float32(v)) }),
			"out["},
		{"a small absolute error in an approximate output", Approx, adjusted(offBy(1e-16)), "out["},
		{"a small absolute error in a periodic output", Periodic, adjusted(offBy(1e-16)), ""},
		{"a larger absolute error in a periodic output", Periodic, adjusted(offBy(1e-15)), "out["},
		{"ignores overlap", Any, func(out, x []float64) { double(out, slices.Clone(x)) }, "out starts at element"},
		{"panics early", Any, func(out, x []float64) { double(out[:len(x):len(out)], x) }, "panic is"},
		{"reads past the end", Any, func(out, x []float64) {
			if len(x) > 0 {
				sink = *(*float64)(unsafe.Add(unsafe.Pointer(&x[0]), 8*len(x)))
			}
			double(out, x)
		}, "fault at address"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.want == "fault at address" && runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
				t.Skip("no guard pages on this system")
			}
			var err error
			for seed := uint64(0); seed < 4 && err == nil; seed++ {
				_, err = Case{
					Seed: seed, Depth: 1, Plain: double, Generated: double,
					Args: []Arg{{Name: "out", Fill: test.output, Len: "n", Written: true}, {Name: "x", Len: "n"}},
					Variants: func() []variant {
						return []variant{{"source", true, double}, {"absent", false, nil},
							{"tested", true, test.variant}}
					},
				}.Check()
			}
			if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}
