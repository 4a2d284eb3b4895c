//go:build kerngen_probe

package harness

import (
	"errors"
	"fmt"
	"os"
	"testing"

	kerngentiming "github.com/kerngen/kerngen/internal/tuning/timing"
	kerngentuner "github.com/kerngen/kerngen/internal/tuning/tuner"
)

// kerngenProbeArgs takes the command line away from package testing, and has it run only the probe.
var kerngenProbeArgs = func() []string {
	args := os.Args[1:]
	os.Args = []string{os.Args[0], "-test.run=^TestKerngenProbe$"}
	return args
}()

// kerngenProbe lets the tuner call one kernel.
type kerngenProbe[F any] struct {
	kerngenKernel[F]
	repeat   func(f F, args []any, count int)
	inlined  func(args []any, count int) // calls the source by name
	counted  F                           // the source, counting iterations in trips
	trips    []int64
	best     *int   // the variant with which the dispatcher starts
	usual    *int   // the one that it picks on an untuned CPU
	pickedAt *int64 // the length by which it last picked

	inputs   *kerngenSupply
	memories map[kerngentiming.Placement]*kerngenMemory
	funcs    map[string]F
}

// kerngenFaults collects what a test would report.
type kerngenFaults struct {
	testing.TB
	errs []error
}

func (f *kerngenFaults) Logf(string, ...any) {}
func (f *kerngenFaults) Error(args ...any)   { f.Errorf("%s", fmt.Sprint(args...)) }
func (f *kerngenFaults) Errorf(format string, args ...any) {
	f.errs = append(f.errs, fmt.Errorf(format, args...))
}

// kerngenProbed completes what the tuner is told of a kernel. entries are its forms for threads and the GPU.
func kerngenProbed[F any](t testing.TB, k kerngenKernel[F], repeat func(F, []any, int), inlined func([]any, int),
	counted F, trips []int64, best, usual *int, pickedAt *int64,
	told kerngentuner.Kernel, entries ...kerngenNamed[F]) kerngentuner.Kernel {
	p := &kerngenProbe[F]{k, repeat, inlined, counted, trips, best, usual, pickedAt, nil,
		map[kerngentiming.Placement]*kerngenMemory{}, map[string]F{kerngentiming.Dispatch: k.entry}}
	for _, v := range append(k.variants()[1:], k.variants()[0]) {
		if v.Available {
			told.Variants, p.funcs[v.Name] = append(told.Variants, v.Name), v.Func
		}
	}
	for _, entry := range entries {
		if p.funcs[entry.name] = entry.call; entry.name == kerngentiming.GPU {
			k.extras = append(k.extras, entry) // the row itself must build without the GPU's tag
		}
	}
	told.Input = p.input
	told.Prepare = func() (err error) {
		faults := &kerngenFaults{TB: t}
		if kerngenTest(faults, k); faults.errs != nil {
			return errors.Join(faults.errs...)
		}
		p.inputs, err = kerngenFindInputs(k.oracle())
		return err
	}
	told.Release = func() {
		for _, m := range p.memories {
			m.release()
		}
	}
	return told
}

func (p *kerngenProbe[F]) input(n, limit int) *kerngentuner.Input {
	if !p.inputs.fits(0, n, limit) {
		return nil
	}
	image := kerngenNewImage(p.traits.params, p.inputs.typical(n))
	once := func(f F) { p.repeat(f, kerngenUnwrap(image.clone(p.allocator(kerngentiming.Aligned))), 1) }
	return &kerngentuner.Input{Bytes: image.bytes(),
		Place: func(where kerngentiming.Placement) func(string, int) { return p.place(image, where) },
		Length: func() int64 {
			*p.pickedAt = 0
			p.picking(*p.usual, func() { once(p.entry) })
			return *p.pickedAt
		},
		Trips: func() []int64 {
			copy(p.trips, make([]int64, len(p.trips)))
			once(p.counted)
			return p.trips
		}}
}

// picking has the dispatcher's first long loop pick some variant during calls.
func (p *kerngenProbe[F]) picking(variant int, calls func()) {
	const noCPU = -1 << 30
	defer func(best, usual int) { *p.best, *p.usual = best, usual }(*p.best, *p.usual)
	*p.best, *p.usual = noCPU, variant
	calls()
}

func (p *kerngenProbe[F]) allocator(where kerngentiming.Placement) kerngenAllocator {
	if p.memories[where] == nil {
		p.memories[where] = new(kerngenMemory)
	}
	switch where {
	case kerngentiming.OnHeap:
		return kerngenOnHeap
	case kerngentiming.Misaligned:
		return p.memories[where].allocator(kerngenSkewed, 0)
	}
	return p.memories[where].allocator(kerngenAligned, 0)
}

func (p *kerngenProbe[F]) place(image *kerngenImage, where kerngentiming.Placement) func(variant string, times int) {
	var homes, originals [][]byte
	allocate := p.allocator(where)
	args := kerngenUnwrap(image.clone(func(index int, block kerngenBlock) []byte {
		if homes = append(homes, allocate(index, block)); where == kerngentiming.Copied {
			originals = append(originals, append([]byte(nil), block.data...))
		}
		return homes[index]
	}))
	return func(variant string, times int) {
		switch f := p.funcs[variant]; {
		case variant == kerngentiming.Inlined:
			p.inlined(args, times)
		case variant == kerngentiming.Unhelped:
			p.picking(0, func() { p.repeat(p.entry, args, times) })
		case where != kerngentiming.Copied:
			p.repeat(f, args, times)
		default:
			for ; times > 0; times-- {
				kerngenCopyAll(homes, originals)
				p.repeat(f, args, 1)
				kerngenCopyAll(originals, homes)
			}
		}
	}
}

func kerngenCopyAll(to, from [][]byte) {
	for i := range to {
		copy(to[i], from[i])
	}
}
