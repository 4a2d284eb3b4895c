package harness

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
)

type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func failureOf[F any](t *testing.T, inGo, inC F, roles ...Role) string {
	return recorded(t, func(r *recorder) { Compare(r, inGo, inC, roles...) })
}

func recorded(t *testing.T, run func(*recorder)) string {
	r, done := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		run(r)
	}()
	<-done
	return r.failure
}

func TestCompareFindsDifferences(t *testing.T) {
	type pair struct{ a, b int32 }
	for _, test := range []struct{ got, want string }{
		{failureOf(t, func(x int8) int8 { return x / 2 }, func(x int8) int8 { return x >> 1 }, Data), "result: Go has"},
		{failureOf(t, func(x float32) float32 { return x }, func(x float32) float32 { return x * 1.001 }, Data),
			"result: Go has"},
		{failureOf(t, func() float64 { return 1 }, func() float64 { return math.Inf(1) }), "C has +Inf"},
		{failureOf(t, func(x []pair, n int) {}, func(x []pair, n int) { x[n].b += x[n].a | 1 }, Data, Size),
			"argument 1[1][1]: Go has"},
		{failureOf(t, func(p *bool) { panic("always") }, func(p *bool) {}, Data), "the last panic was: always"},
	} {
		if !strings.Contains(test.got, test.want) {
			t.Errorf("got failure %q, want %q", test.got, test.want)
		}
	}
}

func TestCompareExactly(t *testing.T) {
	for _, test := range []struct {
		inGo, inC float64
		agree     bool
	}{
		{0, 0x1p-60, false},
		{0, math.Copysign(0, -1), false},
		{1, math.Nextafter(1, 2), false},
		{math.Inf(1), math.NaN(), false},
		{math.NaN(), math.Copysign(math.NaN(), -1), true},
	} {
		failure := recorded(t, func(r *recorder) {
			CompareExactly(r, func() float64 { return test.inGo }, func() float64 { return test.inC })
		})
		if (failure == "") != test.agree {
			t.Errorf("%v against %v gives the failure %q", test.inGo, test.inC, failure)
		}
	}
}
