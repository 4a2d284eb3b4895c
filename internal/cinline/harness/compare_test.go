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
	r, done := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		Compare(r, inGo, inC, roles...)
	}()
	<-done
	return r.failure
}

func TestCompareFindsDifferences(t *testing.T) {
	type pair struct{ a, b int32 }
	for _, test := range []struct{ got, want string }{
		{failureOf(t, func(x int8) int8 { return x / 2 }, func(x int8) int8 { return x >> 1 }, Data), "result: Go has"},
		{failureOf(t, func(x float32) float32 { return x }, func(x float32) float32 { return x * 1.001 }, Data), "result: Go has"},
		{failureOf(t, func() float64 { return 1 }, func() float64 { return math.Inf(1) }), "C has +Inf"},
		{failureOf(t, func(x []pair, n int) {}, func(x []pair, n int) { x[n].b += x[n].a | 1 }, Data, Size), "argument 1[1][1]: Go has"},
		{failureOf(t, func(p *bool) { panic("always") }, func(p *bool) {}, Data), "the last panic was: always"},
	} {
		if !strings.Contains(test.got, test.want) {
			t.Errorf("got failure %q, want %q", test.got, test.want)
		}
	}
}
