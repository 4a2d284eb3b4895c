package harness

import (
	"fmt"
	"reflect"
	"testing"
)

// kerngenBenchmarkBytes bounds the arguments of one benchmark.
const kerngenBenchmarkBytes = 256 << 20

func (t kerngenTraits) benchmarkSizes() []int {
	switch {
	case t.depth > 2:
		return []int{16, 64, 256}
	case t.depth == 2:
		return []int{16, 128, 1024}
	}
	return []int{16, 1024, 1 << 20}
}

// kerngenBenchmark times the source and every runnable variant on aligned
// buffers. repeat calls f count times, with no reflection between calls.
func kerngenBenchmark[F any](b *testing.B, k kerngenKernel[F], repeat func(f F, args []any, count int)) {
	oracle := k.oracle()
	inputs, err := kerngenFindInputs(oracle)
	if err != nil {
		b.Fatal(err)
	}
	var memory kerngenMemory
	defer memory.release()
	list, _ := k.runnable()
	list = append([]kerngenNamed[F]{{"source", k.source}}, list...)
	for _, n := range oracle.benchmarkSizes() {
		if !inputs.fits(0, n, kerngenBenchmarkBytes) {
			continue
		}
		input, outcome := oracle.run(inputs.typical(n))
		if outcome == nil || outcome.panicked() {
			b.Logf("skipping n=%d, at which the source panics or is too slow", n)
			continue
		}
		for _, f := range list {
			call := f.call
			b.Run(fmt.Sprintf("variant=%s/n=%d", f.name, n), func(b *testing.B) {
				args := kerngenUnwrap(input.clone(memory.allocator(kerngenAligned, 0)))
				b.SetBytes(int64(input.bytes()))
				b.ResetTimer()
				repeat(call, args, b.N)
			})
		}
	}
}

func kerngenUnwrap(values []reflect.Value) (args []any) {
	for _, v := range values {
		args = append(args, v.Interface())
	}
	return args
}
