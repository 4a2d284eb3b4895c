package gen_test

import (
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kerngen/kerngen/out/classic"
	"github.com/kerngen/kerngen/out/suite"
)

// BenchmarkStopTheWorld reports how long the runtime waits for a goroutine in a
// very long call, as it must before the collector runs. It needs two idle cores.
func BenchmarkStopTheWorld(b *testing.B) {
	const side = 2048
	x, y, z := make([]float64, 16*side*side), make([]float64, side*side), make([]float64, side*side)
	for i := range x {
		x[i] = 0.5 // so that no page faults during a call
	}
	for _, call := range []struct {
		name string
		run  func()
	}{
		{"flat", func() { classic.Sum(x) }},
		{"long-inner-loop", func() { classic.HornerDataFirst(y[:1<<17], x[:1<<17], x[:1<<14]) }},
		{"matrix", func() { suite.MatMul(z, x, x, side) }},
	} {
		b.Run(call.name, func(b *testing.B) {
			defer debug.SetGCPercent(debug.SetGCPercent(-1))
			call.run()
			var waits []float64
			for b.Loop() {
				var done atomic.Bool
				go func() { call.run(); done.Store(true) }()
				for stats := new(runtime.MemStats); !done.Load(); {
					time.Sleep(time.Millisecond)
					start := time.Now()
					runtime.ReadMemStats(stats) // stops the world
					waits = append(waits, time.Since(start).Seconds()*1000)
				}
			}
			slices.Sort(waits)
			b.ReportMetric(waits[len(waits)/2], "median-ms")
			b.ReportMetric(slices.Max(waits), "worst-ms")
		})
	}
}
