package report

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot"

	"github.com/kerngen/kerngen/internal/tuning/timing"
)

// entryTables compares Name with NameParallel and NameGPU, where those were timed.
func (k kernel) entryTables() (tables []table) {
	threads := table{Title: fmt.Sprintf("Threads, up to %d", k.Entries.Threads),
		Head: []string{"n", "Bytes", "One thread, µs", "Threads, µs", "Speed"},
		Note: k.verdict(timing.Parallel, "Threads stay ahead of one")}
	gpu := table{Title: "GPU, " + k.Entries.Device,
		Head: []string{"n", "Sent", "Fetched", "Upload, µs", "Kernel, µs", "Download, µs", "Call, µs", "Speed"},
		Note: k.verdict(timing.GPU, "With transfers, the device stays ahead of the CPU") + " Speed is that of the " +
			"whole call over the CPU's best, with any threads."}
	micros := func(nanos float64) string { return number(nanos / 1000) }
	for _, p := range k.entryRows() {
		best := p.Nanos(timing.Dispatch, timing.Aligned)
		if nanos := p.Nanos(timing.Parallel, timing.Aligned); nanos > 0 {
			size := byteSize(float64(p.Footprint))
			threads.add(fmt.Sprint(p.N), size, micros(best), micros(nanos), speedUp(best, nanos))
			best = min(best, nanos)
		}
		if nanos, d := p.Nanos(timing.GPU, timing.Aligned), p.Device; nanos > 0 {
			gpu.add(fmt.Sprint(p.N), byteSize(float64(d.UploadBytes)), byteSize(float64(d.DownloadBytes)),
				micros(float64(d.Upload)), micros(float64(d.Kernel)), micros(float64(d.Download)), micros(nanos),
				speedUp(best, nanos))
		}
	}
	return slices.DeleteFunc([]table{threads, gpu}, func(t table) bool { return t.Rows == nil })
}

// entryRows thins the sizes out, from the largest down, to steps of four times the work.
func (k kernel) entryRows() (rows []timing.Point) {
	for _, p := range slices.Backward(k.Entries.Points) {
		if rows == nil || 4*k.work(p) <= k.work(rows[0]) {
			rows = slices.Insert(rows, 0, p)
		}
	}
	return rows
}

func (k kernel) verdict(entry, claim string) string {
	if p, pays := k.Entries.PaysFrom(entry); pays {
		return fmt.Sprintf("%s from n=%d.", claim, p.N)
	}
	return claim + " at no size measured."
}

// entries has a logarithmic scale, since a launch takes thousands of times as long as a short call.
func (k kernel) entries() *chart {
	c := k.bySize(k.Kernel + " on one thread and beyond")
	c.Y.Scale, c.Y.Tick.Marker = plot.LogScale{}, powers(10, plain)
	for i, curve := range []struct {
		name  string
		nanos func(timing.Point) float64
	}{
		{"one thread", aligned(timing.Dispatch)},
		{"threads", aligned(timing.Parallel)},
		{"GPU, with transfers", aligned(timing.GPU)},
		{"GPU, kernel alone", func(p timing.Point) float64 { return float64(p.Device.Kernel) }},
	} {
		c.line(curve.name, palette[i], 1.8, k.rates(k.Entries.Points, curve.nanos))
	}
	c.X.Max, c.Y.Min, c.Y.Max = max(c.X.Max, 2*c.X.Min), c.Y.Min/2, 2*c.Y.Max
	return c
}
