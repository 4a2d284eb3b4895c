package harness

import (
	"bytes"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"reflect"
	"testing"
)

// A Role says which values suit a parameter, or the integers that it points to.
type Role int

// The roles.
const (
	Data Role = iota // anything
	Size             // small: it bounds a loop, or is an index or a shift count
	Step             // small and not zero: a loop advances by it
)

const (
	trials        = 60
	sliceLength   = 2048
	benchmarkSize = 16
)

// A generator makes the arguments of one trial.
type generator struct {
	*rand.Rand
	limit    int  // on sizes
	atLimit  bool // every size is the limit, for functions that need theirs equal
	small    bool // data is small too, in case it has a role that was not seen
	positive bool // floats stay in the domain of sqrt and log
}

func newGenerator(trial int) *generator {
	return &generator{
		Rand:  rand.New(rand.NewPCG(1, uint64(trial))),
		limit: []int{1, 3, 9, 21, 30}[trial%5], atLimit: trial%3 == 0, small: trial%4 == 3, positive: trial%2 == 1,
	}
}

func (g *generator) arguments(fn reflect.Type, roles []Role) (args []reflect.Value) {
	for i, role := range roles {
		args = append(args, reflect.New(fn.In(i)).Elem())
		g.fill(args[i], role, 0)
	}
	return args
}

// fill sets v, which is reached through depth slices.
func (g *generator) fill(v reflect.Value, role Role, depth int) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(g.IntN(2) == 0)
	case reflect.Float32, reflect.Float64:
		v.SetFloat(g.float())
	case reflect.Complex64, reflect.Complex128:
		v.SetComplex(complex(g.float(), g.float()))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		g.fill(v.Elem(), role, depth)
	case reflect.Slice:
		length := sliceLength
		if depth > 0 || hasSlices(v.Type().Elem()) {
			length = 2 * g.limit
		}
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		depth++
		fallthrough
	case reflect.Array, reflect.Struct:
		for _, part := range parts(v) {
			g.fill(part, role, depth)
		}
	default:
		v.Set(reflect.ValueOf(g.integer(role, depth > 0, v.Type().Size())).Convert(v.Type()))
	}
}

func (g *generator) float() float64 {
	if g.positive {
		return 1 - g.Float64()
	}
	return 4*g.Float64() - 2
}

func (g *generator) integer(role Role, inSlice bool, size uintptr) uint64 {
	switch anyValue := role == Data || role == Size && inSlice && size == 1 && !g.atLimit; {
	case anyValue && !g.small:
		return g.Uint64() >> (g.UintN(2) * g.UintN(64))
	case g.atLimit && !inSlice:
		return uint64(g.limit)
	case role == Step:
		return uint64(1 + g.IntN(g.limit))
	}
	return uint64(g.IntN(g.limit + 1))
}

// Compare calls both functions on the same random arguments, and compares their
// results and all that the arguments point to. Arguments on which the Go
// panics are passed over, since the C would be undefined.
func Compare[F any](t testing.TB, inGo, inC F, roles ...Role) {
	t.Helper()
	runTrials(t, inGo, inC, roles, near)
}

// CompareExactly is Compare for functions whose floats may not differ at all.
func CompareExactly[F any](t testing.TB, inGo, inC F, roles ...Role) {
	t.Helper()
	runTrials(t, inGo, inC, roles, identical)
}

// An agreement compares two real or complex numbers, in single precision or in double.
type agreement func(a, b complex128, single bool) bool

func runTrials(t testing.TB, inGo, inC any, roles []Role, agree agreement) {
	t.Helper()
	compared, goFunc := 0, reflect.ValueOf(inGo)
	var lastPanic any
	for trial := range trials {
		goArgs := newGenerator(trial).arguments(goFunc.Type(), roles)
		got, failure, _ := kerngenInvoke(goFunc, goArgs)
		if failure != nil {
			lastPanic = failure
			continue
		}
		cArgs := newGenerator(trial).arguments(goFunc.Type(), roles)
		want := reflect.ValueOf(inC).Call(cArgs)
		compared++
		for i := range got {
			if diff := agree.difference(got[i], want[i]); diff != "" {
				t.Fatalf("trial %d: result%s", trial, diff)
			}
		}
		for i := range goArgs {
			if diff := agree.difference(goArgs[i], cArgs[i]); diff != "" {
				t.Fatalf("trial %d: argument %d%s", trial, i+1, diff)
			}
		}
	}
	if compared == 0 {
		t.Fatalf("no random arguments suit this function, so it needs a test of its own; "+
			"the last panic was: %v", lastPanic)
	}
	t.Logf("compared %d of %d trials", compared, trials)
}

// difference describes the first place where the values differ, if any.
func (agree agreement) difference(got, want reflect.Value) string {
	equal := true
	switch got.Kind() {
	case reflect.Pointer:
		return agree.difference(got.Elem(), want.Elem())
	case reflect.Slice, reflect.Array, reflect.Struct:
		if got.Kind() == reflect.Slice && got.Len() != want.Len() {
			return fmt.Sprintf(": Go has %d elements left, C has %d", got.Len(), want.Len())
		}
		if got.Kind() == reflect.Slice && bytes.Equal(memory(got), memory(want)) {
			break
		}
		wanted := parts(want)
		for i, part := range parts(got) {
			if diff := agree.difference(part, wanted[i]); diff != "" {
				return fmt.Sprintf("[%d]%s", i, diff)
			}
		}
	case reflect.Float32, reflect.Float64:
		equal = agree(complex(got.Float(), 0), complex(want.Float(), 0), got.Kind() == reflect.Float32)
	case reflect.Complex64, reflect.Complex128:
		equal = agree(got.Complex(), want.Complex(), got.Kind() == reflect.Complex64)
	default:
		equal = got.Equal(want)
	}
	if !equal {
		return fmt.Sprintf(": Go has %v, C has %v", got, want)
	}
	return ""
}

// identical tells the two zeros apart, but not two NaNs.
func identical(a, b complex128, _ bool) bool {
	return kerngenSameFloat(real(a), real(b)) && kerngenSameFloat(imag(a), imag(b))
}

// near allows for two math libraries, and for Go's fusing on some CPUs.
func near(a, b complex128, single bool) bool {
	tolerance := 1e-10
	if single {
		tolerance = 1e-4
	}
	distance := cmplx.Abs(a - b)
	return a == b || cmplx.IsNaN(a) && cmplx.IsNaN(b) ||
		!math.IsInf(distance, 0) && distance <= tolerance*max(1, cmplx.Abs(b))
}

// BenchmarkArguments returns arguments for fn in which every size is 16.
func BenchmarkArguments[F any](b testing.TB, fn F, roles ...Role) (args []any) {
	g := newGenerator(0)
	g.limit, g.atLimit, g.positive = benchmarkSize, true, true
	values := g.arguments(reflect.TypeOf(fn), roles)
	if _, failure, _ := kerngenInvoke(reflect.ValueOf(fn), values); failure != nil {
		b.Skipf("sizes of %d do not suit this function: %v", benchmarkSize, failure)
	}
	for _, v := range values {
		args = append(args, v.Interface())
	}
	return args
}
