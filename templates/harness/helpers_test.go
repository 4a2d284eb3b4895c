package harness

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"unsafe"
)

// recorder collects what the harness reports.
type recorder struct {
	testing.TB
	errors, logs []string
}

func (r *recorder) Error(args ...any) { r.errors = append(r.errors, fmt.Sprint(args...)) }
func (r *recorder) Errorf(f string, args ...any) {
	r.errors = append(r.errors, fmt.Sprintf(f, args...))
}
func (r *recorder) Logf(f string, args ...any) { r.logs = append(r.logs, fmt.Sprintf(f, args...)) }

// row makes a kernel whose variants are v0, v1 and so on, and whose dispatcher
// is the last of them.
func row[F any](traits kerngenTraits, source F, variants ...F) kerngenKernel[F] {
	for i := range reflect.TypeFor[F]().NumIn() {
		traits.params = append(traits.params, string(rune('a'+i)))
	}
	if traits.name == "" {
		traits.name = "K"
	}
	entry := source
	list := KernelVariants[F]{{Name: "source", Available: true, Func: source}}
	for i, f := range variants {
		list = append(list, list[0])
		list[i+1].Name, list[i+1].Func, entry = fmt.Sprint("v", i), f, f
	}
	return kerngenRow(source, entry, func() KernelVariants[F] { return list }, traits)
}

func record[F any](t *testing.T, k kerngenKernel[F]) *recorder {
	r := &recorder{TB: t}
	kerngenTest(r, k)
	return r
}

func passes[F any](t *testing.T, name string, traits kerngenTraits, source F, variants ...F) {
	t.Run(name, func(t *testing.T) { kerngenTest(t, row(traits, source, variants...)) })
}

// fails checks that the first error mentions want.
func fails[F any](t *testing.T, name, want string, traits kerngenTraits, source F, variants ...F) {
	t.Run(name, func(t *testing.T) {
		if r := record(t, row(traits, source, variants...)); len(r.errors) == 0 || !strings.Contains(r.errors[0], want) {
			t.Errorf("errors = %q, want one with %q", r.errors, want)
		}
	})
}

var (
	flat    = kerngenTraits{depth: 1}
	summing = kerngenTraits{depth: 1, roundings: 2, regroups: true, fuses: true}
	fusing  = kerngenTraits{depth: 1, roundings: 6, fuses: true}
)

func fma32(a, b, c float32) float32 { return float32(math.FMA(float64(a), float64(b), float64(c))) }

// fold combines n terms in the given number of lanes, as vector code does.
// One lane is the plain loop.
func fold[T any](lanes, n int, identity T, combine func(a, b T) T, step func(acc T, i int) T) T {
	acc := make([]T, lanes)
	for i := range acc {
		acc[i] = identity
	}
	for i := range n {
		acc[i%lanes] = step(acc[i%lanes], i)
	}
	for _, v := range acc[1:] {
		acc[0] = combine(acc[0], v)
	}
	return acc[0]
}

func total[T float32 | float64](lanes, n int, term func(i int) T) T {
	return fold(lanes, n, 0, func(a, b T) T { return a + b }, func(acc T, i int) T { return acc + T(term(i)) })
}

func dot(x, y []float32) (s float32) {
	for i := range x {
		s += float32(x[i] * y[i])
	}
	return s
}

func dotIn(lanes int) func(x, y []float32) float32 {
	return func(x, y []float32) float32 {
		return fold(lanes, len(x), 0, func(a, b float32) float32 { return a + b },
			func(acc float32, i int) float32 { return fma32(x[i], y[i], acc) })
	}
}

func triple(dst, src []int32) {
	for i, v := range src {
		dst[i] = 3*v + 1
	}
}

// beyond is the element after the last that x may hold.
func beyond[T any](x []T) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(x)), uintptr(cap(x))*unsafe.Sizeof(x[0])))
}
