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
		r := record(t, row(traits, source, variants...))
		if len(r.errors) == 0 || !strings.Contains(r.errors[0], want) {
			t.Errorf("errors = %q, want one with %q", r.errors, want)
		}
	})
}

var (
	flat    = kerngenTraits{depth: 1}
	summing = kerngenTraits{depth: 1, regroups: true, fuses: true, instrumented: instrumentedDot}
)

func dot(x, y []float32) (s float32) {
	for i := range x {
		s += x[i] * y[i]
	}
	return s
}

// instrumentedDot is the copy that kerngen would write.
func instrumentedDot(x, y []float32) (s float32) {
	for i := range x {
		kerngenStep()
		s = kerngenAdd(1|kerngenCarried, s, kerngenMul(2|kerngenFusable, kerngenLoad(&x[i]), kerngenLoad(&y[i])))
	}
	return s
}

// dotIn fuses and regroups as vector code does.
func dotIn(lanes int) func(x, y []float32) float32 {
	return func(x, y []float32) (s float32) {
		partial := make([]float32, lanes)
		for i := range x {
			partial[i%lanes] = float32(math.FMA(float64(x[i]), float64(y[i]), float64(partial[i%lanes])))
		}
		for _, v := range partial {
			s += v
		}
		if s-s != 0 || s == 0 {
			return dot(x, y)
		}
		return s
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
