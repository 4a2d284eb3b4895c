package suite

import (
	"flag"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
)

var full = flag.Bool("full", false, "run BenchmarkSuite and BenchmarkBalance at full size")

// size returns the full size of a workload, or the one for everyday use.
func size(whole, everyday int) int {
	if *full {
		return whole
	}
	return everyday
}

// filled returns n values, the same on every run.
func filled[E any](n int, value func(r *rand.Rand) E) []E {
	r, all := rand.New(rand.NewPCG(uint64(n), 1)), make([]E, n)
	for i := range all {
		all[i] = value(r)
	}
	return all
}

func between[F float32 | float64](n int, least, most F) []F {
	return filled(n, func(r *rand.Rand) F { return least + (most-least)*F(r.Float64()) })
}

// compare times call with each form of one kernel.
func compare[F any](b *testing.B, plain, vectors, threads F, call func(kernel F)) {
	timeAs(b, "plain", func() { call(plain) })
	timeAs(b, "vectors", func() { call(vectors) })
	timeAs(b, "threads", func() { call(threads) })
	timeOnGPU(b, call)
}

func timeAs(b *testing.B, name string, call func()) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			call()
		}
	})
}

type options struct{ call, put, spot, strike, years []float64 }

func newOptions(n int) options {
	spot, strike, years := between(n, 5, 30.0), between(n+1, 1, 100.0), between(n+2, 0.25, 10.0)
	return options{make([]float64, n), make([]float64, n), spot, strike, years}
}

type sparse struct {
	y, x, values   []float64
	cols, rowStart []int32
}

// newSparse returns a square matrix with as many entries in each row as length says.
func newSparse(rows int, length func(row int) int) sparse {
	m := sparse{y: make([]float64, rows), x: between(rows, -1, 1.0), rowStart: make([]int32, rows+1)}
	for row := range rows {
		m.rowStart[row+1] = m.rowStart[row] + int32(length(row))
	}
	m.values = between(int(m.rowStart[rows]), -1, 1.0)
	m.cols = filled(len(m.values), func(r *rand.Rand) int32 { return r.Int32N(int32(rows)) })
	return m
}

func newTriangles(n int) []Triangle {
	return filled(n, func(r *rand.Rand) Triangle {
		at := Point{r.Float32(), r.Float32(), 1 + r.Float32()}
		near := func() Point { return Point{at.X + r.Float32()/64, at.Y + r.Float32()/64, at.Z + r.Float32()/64} }
		return Triangle{at, near(), near()}
	})
}

// sortWith sorts a power of two of keys by bitonic passes.
func sortWith(pass func(keys []uint32, run, gap int), keys []uint32) {
	for run := 2; run <= len(keys); run *= 2 {
		for gap := run / 2; gap > 0; gap /= 2 {
			pass(keys, run, gap)
		}
	}
}

// BenchmarkSuite times each workload as plain Go, with vectors, and with threads as well.
func BenchmarkSuite(b *testing.B) {
	b.Run("BlackScholes", func(b *testing.B) {
		o := newOptions(size(4194304, 1<<17))
		price := func(f func(_, _, _, _, _ []float64, _, _ float64)) {
			f(o.call, o.put, o.spot, o.strike, o.years, 0.02, 0.3)
		}
		compare(b, blackScholes, BlackScholes, BlackScholesParallel, price)
	})
	b.Run("MatMul", func(b *testing.B) {
		n := size(1024, 256)
		c, x, y := make([]float64, n*n), between(n*n, -1, 1.0), between(n*n+1, -1, 1.0)
		compare(b, matMul, MatMul, MatMulParallel, func(f func(_, _, _ []float64, _ int)) { f(c, x, y, n) })
	})
	b.Run("Gemm", func(b *testing.B) {
		n := size(1024, 256)
		c, x, y := make([]int32, n*n), filled(n*n, (*rand.Rand).Int32), filled(n*n+1, (*rand.Rand).Int32)
		compare(b, gemm, Gemm, GemmParallel, func(f func(_, _, _ []int32, _, _, _ int, _, _ int32)) {
			f(c, x, y, n, n, n, 3, 5)
		})
	})
	b.Run("Crypt", func(b *testing.B) {
		src := filled(size(50_000_000, 1_000_000), func(r *rand.Rand) byte { return byte(r.Uint32()) })
		dst, key := make([]byte, len(src)), filled(52, func(r *rand.Rand) uint16 { return uint16(r.Uint32()) })
		compare(b, crypt, Crypt, CryptParallel, func(f func(_, _ []byte, _ []uint16)) { f(dst, src, key) })
	})
	b.Run("Series", func(b *testing.B) {
		n, samples := size(1_000_000, 2000), make([]float64, 1001)
		for i := range samples {
			x := float64(i) / 500
			samples[i] = math.Pow(x+1, x)
		}
		cosines, sines := make([]float64, n), make([]float64, n)
		compare(b, series, Series, SeriesParallel, func(f func(_, _, _ []float64)) { f(cosines, sines, samples) })
	})
	b.Run("SparseMul", func(b *testing.B) {
		m := newSparse(size(500_000, 50_000), func(row int) int { return 1 + row*7%9 })
		compare(b, sparseMul, SparseMul, SparseMulParallel, func(f func(_, _, _ []float64, _, _ []int32)) {
			f(m.y, m.x, m.values, m.cols, m.rowStart)
		})
	})
	b.Run("MRIQ", func(b *testing.B) {
		n := size(64*64*64, 16*16*16)
		re, im := make([]float32, n), make([]float32, n)
		x, y, z := between[float32](n, -0.5, 0.5), between[float32](n+1, -0.5, 0.5), between[float32](n+2, -0.5, 0.5)
		samples := filled(size(2048, 512), func(r *rand.Rand) Sample {
			return Sample{64*r.Float32() - 32, 64*r.Float32() - 32, 64*r.Float32() - 32, r.Float32()}
		})
		compare(b, mriQ, MRIQ, MRIQParallel, func(f func(_, _, _, _, _ []float32, _ []Sample)) {
			f(re, im, x, y, z, samples)
		})
	})
	b.Run("Gesummv", func(b *testing.B) {
		n := size(4096, 1024)
		y, x := make([]int32, n), filled(n, (*rand.Rand).Int32)
		p, q := filled(n*n, (*rand.Rand).Int32), filled(n*n+1, (*rand.Rand).Int32)
		compare(b, gesummv, Gesummv, GesummvParallel, func(f func(_, _, _, _ []int32, _, _ int32)) {
			f(y, p, q, x, 3, 5)
		})
	})
	benchmarkHierarchy(b, size(1048576, 1<<16))
}

// benchmarkHierarchy times the steps of a bounding volume hierarchy over n triangles.
func benchmarkHierarchy(b *testing.B, n int) {
	triangles, boxes := newTriangles(n), make([]Box, n)
	triangleBounds(boxes, triangles)
	b.Run("TriangleBounds", func(b *testing.B) {
		compare(b, triangleBounds, TriangleBounds, TriangleBoundsParallel, func(f func([]Box, []Triangle)) {
			f(boxes, triangles)
		})
	})
	b.Run("BitonicSort", func(b *testing.B) {
		unsorted, keys := filled(n, (*rand.Rand).Uint32), make([]uint32, n)
		compare(b, bitonicPass, BitonicPass, BitonicPassParallel, func(f func([]uint32, int, int)) {
			copy(keys, unsorted)
			sortWith(f, keys)
		})
	})
	// One ray for each triangle meets as many boxes as a search of the hierarchy would show it.
	b.Run("NearestBox", func(b *testing.B) {
		hit := make([]int32, n)
		x, y, z := between[float32](n, 1, 50), between[float32](n+1, 1, 50), between[float32](n+2, 1, 2)
		compare(b, nearestBox, NearestBox, NearestBoxParallel, func(f func(_ []int32, _, _, _ []float32, _ []Box)) {
			f(hit, x, y, z, boxes[:64])
		})
	})
}

// inEqualParts is the static split: one goroutine and one range for each thread.
func inEqualParts(n int, part func(from, to int)) {
	var parts sync.WaitGroup
	for i, threads := 0, runtime.GOMAXPROCS(0); i < threads; i++ {
		parts.Go(func() { part(i*n/threads, (i+1)*n/threads) })
	}
	parts.Wait()
}

// BenchmarkBalance compares NameParallel, whose workers take blocks from each other, with a static split.
func BenchmarkBalance(b *testing.B) {
	b.Run("even", func(b *testing.B) {
		o := newOptions(size(4194304, 1<<17))
		part := func(i, j int) {
			BlackScholes(o.call[i:j], o.put[i:j], o.spot[i:j], o.strike[i:j], o.years[i:j], 0.02, 0.3)
		}
		timeAs(b, "one", func() { part(0, len(o.spot)) })
		timeAs(b, "static", func() { inEqualParts(len(o.spot), part) })
		timeAs(b, "dynamic", func() { BlackScholesParallel(o.call, o.put, o.spot, o.strike, o.years, 0.02, 0.3) })
	})
	// The first tenth of the rows holds nine tenths of the entries.
	b.Run("uneven", func(b *testing.B) {
		rows := size(500_000, 50_000)
		m := newSparse(rows, func(row int) int {
			if row < rows/10 {
				return 162
			}
			return 2
		})
		part := func(i, j int) { SparseMul(m.y[i:j], m.x, m.values, m.cols, m.rowStart[i:]) }
		timeAs(b, "one", func() { part(0, rows) })
		timeAs(b, "static", func() { inEqualParts(rows, part) })
		timeAs(b, "dynamic", func() { SparseMulParallel(m.y, m.x, m.values, m.cols, m.rowStart) })
	})
}
