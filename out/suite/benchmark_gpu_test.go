//go:build kerngen_gpu

package suite

import (
	"errors"
	"flag"
	"math/rand/v2"
	"path"
	"testing"
)

var switches = flag.Bool("switches", false, "also time the GPU with each optimisation off")

// gpuForms holds the kernel of each workload of BenchmarkSuite.
var gpuForms = map[string]any{
	"BlackScholes": BlackScholesGPU, "MatMul": MatMulGPU, "Gemm": GemmGPU, "Crypt": CryptGPU, "Series": SeriesGPU,
	"SparseMul": SparseMulGPU, "MRIQ": MRIQGPU, "Gesummv": GesummvGPU,
	"TriangleBounds": TriangleBoundsGPU, "BitonicSort": BitonicPassGPU, "NearestBox": NearestBoxGPU,
}

func timeOnGPU[F any](b *testing.B, call func(kernel F)) {
	kernel := gpuForms[path.Base(b.Name())].(F)
	with := func(name string, options GPUOptions) {
		SetGPUOptions(options)
		defer SetGPUOptions(GPUOptions{})
		b.Run(name, func(b *testing.B) { timeDevice(b, func() { call(kernel) }) })
	}
	if with("gpu", GPUOptions{}); *switches {
		with("gpu-checks", GPUOptions{CheckOnDevice: true})
		with("gpu-whole", GPUOptions{CopyWhole: true})
		with("gpu-misaligned", GPUOptions{Misalign: true})
		with("gpu-uncached", GPUOptions{NoReadOnlyCache: true})
		with("gpu-untiled", GPUOptions{NoTiles: true})
	}
}

// timeDevice reports the kernels and the transfers apart, and fails if the CPU did any of the work.
func timeDevice(b *testing.B, call func()) {
	if status := GPUStatus(); status.Backend == "" {
		b.Skip(status.Err)
	}
	call() // compiles
	before := GPUStatus()
	for b.Loop() {
		call()
	}
	after := GPUStatus()
	if after.Fallbacks != before.Fallbacks {
		b.Fatal(after.LastFallback)
	}
	b.ReportMetric(float64(after.Kernel-before.Kernel)/float64(b.N), "kernel-ns/op")
	b.ReportMetric(float64(after.Upload-before.Upload)/float64(b.N), "upload-ns/op")
	b.ReportMetric(float64(after.Download-before.Download)/float64(b.N), "download-ns/op")
}

// BenchmarkBuffers is the sort of BenchmarkSuite, with its keys on the device from the first pass to the last.
func BenchmarkBuffers(b *testing.B) {
	unsorted := filled(size(1048576, 1<<16), (*rand.Rand).Uint32)
	sorted := make([]uint32, len(unsorted))
	timeDevice(b, func() {
		keys, err := NewGPUBuffer(unsorted)
		if err != nil {
			b.Fatal(err)
		}
		sortWith(func(_ []uint32, run, gap int) { err = errors.Join(err, BitonicPassOnGPU(keys, run, gap)) }, unsorted)
		if err = errors.Join(err, keys.Read(sorted), keys.Free()); err != nil {
			b.Fatal(err)
		}
	})
}
