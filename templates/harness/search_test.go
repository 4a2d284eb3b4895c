package harness

import (
	"strings"
	"testing"
)

// reaches checks that the harness finds inputs for a kernel unaided, and that
// they take the loop that calls skip to an index of 17: there a broken variant
// leaves out one iteration.
func reaches[F any](t *testing.T, name string, depth int, kernel func(skip func(i int) bool) F) {
	source := kernel(func(int) bool { return false })
	passes(t, name, kerngenTraits{depth: depth}, source, source)
	broken := kernel(func(i int) bool { return i == 17 })
	fails(t, name+" broken", "variant v0", kerngenTraits{depth: depth}, source, broken)
}

// each calls body for the indices in [from, to) that are not skipped.
func each(from, to int, skip func(int) bool, body func(i int)) {
	for i := from; i < to; i++ {
		if !skip(i) {
			body(i)
		}
	}
}

func TestSearchFindsShapes(t *testing.T) {
	reaches(t, "matrix product", 3, func(skip func(int) bool) func(c, a, b []int32, rows, cols, depth int) {
		return func(c, a, b []int32, rows, cols, depth int) {
			for i := range rows {
				for j := range cols {
					each(0, depth, skip, func(k int) { c[i*cols+j] += a[i*depth+k] * b[k*cols+j] })
				}
			}
		}
	})
	reaches(t, "sparse rows", 2, func(skip func(int) bool) func(y, x, values []float64, cols, starts []int32) {
		return func(y, x, values []float64, cols, starts []int32) {
			for r := range y {
				each(int(starts[r]), int(starts[r+1]), skip, func(k int) { y[r] += values[k] * x[cols[k]] })
			}
		}
	})
	reaches(t, "checked lengths and range", 1, func(skip func(int) bool) func(gray, rgb []float32, lo, hi float32) {
		return func(gray, rgb []float32, lo, hi float32) {
			if len(rgb) != 3*len(gray) || hi <= lo {
				panic("bad arguments")
			}
			each(0, len(gray), skip, func(i int) { gray[i] = (rgb[3*i+2] - lo) / (hi - lo) })
		}
	})
	reaches(t, "bounds and step", 1, func(skip func(int) bool) func(x []int64, lo, hi, step int) {
		return func(x []int64, lo, hi, step int) {
			for i := lo; i < hi; i += step {
				each(i, i+1, skip, func(i int) { x[i] += x[i-1] })
			}
		}
	})
	reaches(t, "early exit", 1, func(skip func(int) bool) func(a, b []uint8) int {
		return func(a, b []uint8) int {
			for i := range a {
				if a[i] != b[i] && !skip(i/2) && !skip(i/3) {
					return i
				}
			}
			return -1
		}
	})
	reaches(t, "only NaN matters", 1, func(skip func(int) bool) func(x []float64) {
		return func(x []float64) {
			each(0, len(x), func(i int) bool { return skip(i % 32) }, func(i int) {
				if !(x[i] <= 0 || x[i] > 0) {
					x[i] = 0
				}
			})
		}
	})
}

func TestSearchBuildsEveryKindOfParameter(t *testing.T) {
	type pixel struct {
		on    bool
		phase complex64
		tint  [2]uint16
	}
	type image struct {
		rows  [][]pixel
		_     *image // recursive types must end
		count int
	}
	reaches(t, "nested", 2, func(skip func(int) bool) func(*image, string, *[256]uint16, ...complex128) string {
		return func(im *image, text string, table *[256]uint16, turns ...complex128) string {
			for r, row := range im.rows {
				each(0, len(row), skip, func(c int) {
					row[c] = pixel{!row[c].on, complex64(turns[r]), [2]uint16{table[text[c]], row[c].tint[0]}}
					im.count++
				})
			}
			return text[len(text)/2:]
		}
	})
}

func tagged(x []int32, tag string) {
	if tag != "v2" {
		panic("unknown tag")
	}
	triple(x, x)
}

func TestIdleKernelsFail(t *testing.T) {
	const remedy = `kerngenInputs("K", func(n int) (a []int32, b string) { ... })`
	traits := kerngenTraits{name: "K", depth: 1}
	fails(t, "always panics", remedy, traits, tagged)
	fails(t, "returns early", remedy, traits, func(x []int32, tag string) int {
		if tag != "v2" {
			return len(x)
		}
		return int(x[0])
	})
}

func TestSuppliedInputs(t *testing.T) {
	traits := kerngenTraits{name: "Tagged", depth: 1}
	defer delete(kerngenSuppliers, "Tagged")

	kerngenInputs("Tagged", func(n int) ([]int32, string) { return make([]int32, n), "v2" })
	passes(t, "good", traits, tagged, tagged)
	fails(t, "broken variant", "variant v0", traits, tagged, func(x []int32, tag string) { tagged(x[:len(x)&^1], tag) })

	kerngenInputs("Tagged", func(n int) ([]int32, string) { return make([]int32, n), "v1" })
	fails(t, "useless", "every input from kerngenInputs", traits, tagged)

	kerngenInputs("Tagged", func(n int) []int32 { return make([]int32, n) })
	fails(t, "wrong type", "was given a func(int) []int32", traits, tagged)
}

func TestSuppliedOverlapsSurviveCopying(t *testing.T) {
	defer delete(kerngenSuppliers, "Shifted")
	kerngenInputs("Shifted", func(n int) (dst, src []int32) {
		shared := make([]int32, n+5)
		return shared[5:], shared[:n]
	})
	r := record(t, row(kerngenTraits{name: "Shifted", depth: 1}, triple, func(dst, src []int32) {
		triple(dst, append([]int32{}, src...))
	}))
	if len(r.errors) == 0 || !strings.Contains(r.errors[0], "supplied values") {
		t.Errorf("errors = %q, want one on the supplied values", r.errors)
	}
}
