package report

import (
	"bytes"
	"encoding/xml"
	"io"
	"math"
	"strings"
	"testing"

	"golang.org/x/tools/benchmark/parse"

	"github.com/kerngen/kerngen/internal/tuning/timing"
	"github.com/kerngen/kerngen/internal/tuning/tunefile"
)

// ideal is a sum whose fast variant costs 10 ns a call, and does 20 flops a nanosecond in cache and 2 beyond it.
func ideal(name string) timing.Profile {
	p := timing.Profile{Package: name, Kernel: name, CPU: name, Caches: []timing.Cache{{Level: 1, Bytes: 32 << 10}},
		Usual: "avx2", Ranges: []tunefile.Range{{Variant: "avx2"}}}
	for n := 2; n < 1<<16; n *= 2 {
		flops, rate := float64(n), 20.0
		if n > 4096 {
			rate = 2
		}
		p.Points = append(p.Points, timing.Point{N: n, Length: int64(n), Footprint: 8 * n,
			Work: timing.Work{Flops: flops, Bytes: 8 * flops},
			Timings: []timing.Timing{{Variant: "avx2", Placement: timing.Aligned, Calls: 1, Nanos: 10 + flops/rate},
				{Variant: "source", Placement: timing.Aligned, Calls: 1, Nanos: flops}}})
	}
	return p
}

func TestAnalysisRecoversTheModel(t *testing.T) {
	p := ideal("Sum")
	k := kernel{p, measureMachine([]timing.Profile{p})}
	k.machine.peak = 50
	if pmax, overhead, ok := k.fit("avx2"); !ok || math.Abs(pmax-20) > 1e-6 || math.Abs(overhead-200) > 1e-6 {
		t.Errorf("Pmax = %v and I = %v, want 20 and 200", pmax, overhead)
	}
	if first, _ := k.overtakes("avx2"); first.N != 16 {
		t.Errorf("it overtakes at %d, want 16", first.N)
	}
	for i, want := range map[int]string{3: "the call", 10: "L1", 14: "memory"} {
		if got := k.bound(p.Points[i]); got != want {
			t.Errorf("n=%d is bound by %s, want %s", p.Points[i].N, got, want)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `../<script>&"é`
	short := ideal(name)
	short.Points = short.Points[:1]
	r, err := New(Data{Limits: []timing.Profile{ideal(name)}, Kernels: []timing.Profile{ideal(name), short}})
	if err != nil {
		t.Fatal(err)
	}
	files, err := r.Files()
	if err != nil || len(files) != 6 {
		t.Fatalf("%d files: %v", len(files), err)
	}
	if results, err := parse.ParseSet(bytes.NewReader(files[DataName])); err != nil || len(results) != 30 {
		t.Errorf("the raw data holds %d benchmarks: %v", len(results), err)
	}
	for file, text := range files {
		if strings.Contains(file, "/") || !IsOwn(text) || file != DataName && bytes.Contains(text, []byte("<script")) {
			t.Errorf("%s has a bad name, no mark, or markup from a kernel's name", file)
		}
		for d := xml.NewDecoder(bytes.NewReader(text)); strings.HasSuffix(file, ".svg"); {
			if _, err := d.Token(); err == io.EOF {
				break
			} else if err != nil {
				t.Fatalf("%s: %v", file, err)
			}
		}
	}
}

func TestEntryPointsShowTransfersApart(t *testing.T) {
	p := ideal("Sum")
	p.Entries = timing.Entries{Threads: 2, Device: "Abacus"}
	for _, point := range p.Points {
		n := float64(point.N)
		// The device beats one thread from n=8192, but two only from n=16384.
		point.Timings = []timing.Timing{{Variant: timing.Dispatch, Nanos: n},
			{Variant: timing.Parallel, Nanos: 100 + n/2}, {Variant: timing.GPU, Nanos: 6000}}
		for i := range point.Timings {
			point.Timings[i].Placement = timing.Aligned
		}
		point.Device = timing.DeviceWork{Upload: 3000, Kernel: 2000, Download: 500, UploadBytes: 64, DownloadBytes: 8}
		p.Entries.Points = append(p.Entries.Points, point)
	}
	r, err := New(Data{Limits: []timing.Profile{ideal("Sum")}, Kernels: []timing.Profile{p}})
	if err != nil {
		t.Fatal(err)
	}
	files, err := r.Files()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range [][2]string{
		{PageName, "ahead of one from n=256."},
		{PageName, "ahead of the CPU from n=16384."},
		{PageName, "<td>32768</td><td>64 B</td><td>8 B</td>" +
			"<td>3.00</td><td>2.00</td><td>0.50</td><td>6.00</td><td>2.75×</td>"},
		{DataName, "3000 upload-ns/op 2000 kernel-ns/op 500 download-ns/op\n"},
		{"sum-entries.svg", "GPU, kernel alone"},
	} {
		if !bytes.Contains(files[want[0]], []byte(want[1])) {
			t.Errorf("%s lacks %q", want[0], want[1])
		}
	}
}
