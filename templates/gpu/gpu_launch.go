//go:build kerngen_gpu

package gpu

import (
	"bytes"
	"fmt"
	"math"
	"math/bits"
	"runtime"
	"unsafe"
)

const (
	kerngenGroupSize = 256
	kerngenTileShift = 4 // a tile is a square group
	// A reduction has at most this many groups on any device, which fixes its order.
	kerngenReducingGroups = 2048
)

// kerngenProgram is the code of one loop.
type kerngenProgram struct {
	headers      *kerngenHeaders
	source       string
	words        int // in the state of a thread
	stops, tiled bool
	compiled     map[GPUOptions]kerngenCompiled
}

type kerngenHeaders struct{ openCL, cuda, shared string }

type kerngenCompiled struct {
	kernels []uintptr
	err     error
}

// text returns the whole source for a back end.
func (p *kerngenProgram) text(backend string, o GPUOptions) string {
	text := fmt.Sprintf("#define THREADS_IN_GROUP %d\n#define TILE %d\n", kerngenGroupSize, 1<<kerngenTileShift)
	define := func(name string, wanted bool) {
		if wanted {
			text += "#define " + name + "\n"
		}
	}
	define("X86_HOST", runtime.GOARCH == "amd64")
	define("CHECK_ON_DEVICE", o.CheckOnDevice)
	define("NO_READ_ONLY_CACHE", o.NoReadOnlyCache)
	define("NO_TILES", o.NoTiles)
	return text + map[string]string{"cuda": p.headers.cuda, "opencl": p.headers.openCL}[backend] + p.headers.shared + p.source
}

// kernels compiles the program at its first use. It remembers a failure too.
func (p *kerngenProgram) kernels(d *kerngenDevice) ([]uintptr, error) {
	key := d.options
	key.CopyWhole, key.Misalign = false, false
	c, known := p.compiled[key]
	if !known {
		defer kerngenTime(&d.report.Compile)()
		names := []string{"run"}
		if p.words > 0 {
			names = append(names, "finish")
		}
		c.kernels = d.compile(p.text(d.report.Backend, key), names...)
		if c.err = d.failure(); p.compiled == nil {
			p.compiled = map[GPUOptions]kerngenCompiled{}
		}
		p.compiled[key] = c
	}
	return c.kernels, c.err
}

// kerngenArg is a number or an array that a loop uses.
type kerngenArg struct {
	word  uint64
	array *kerngenArray
}

func kerngenWord[T any](x T) (arg kerngenArg) {
	*(*T)(unsafe.Pointer(&arg.word)) = x
	return arg
}

func kerngenFromWord[T any](word uint64) T { return *(*T)(unsafe.Pointer(&word)) }

// kerngenLaunch is one run of a loop on the device.
type kerngenLaunch struct {
	*kerngenDevice
	*kerngenProgram
	arrays []*kerngenArray
	slots  int // of scratch space in use
}

func (l *kerngenLaunch) borrow(size int64) kerngenPlace {
	l.slots++
	return l.reserve(l.slots-1, size)
}

// launch runs a loop, and returns how many of its rows were done and the state
// after them. If that is none, no memory of the caller's has changed that the CPU will not write again.
func (c *kerngenGPUCall) launch(p *kerngenProgram, rows, columns int64, args ...kerngenArg) (done int64, state []uint64) {
	l, status := kerngenLaunch{kerngenDevice: &kerngenGPU, kerngenProgram: p}, make([]uint64, 1+p.words)
	err := l.do(func() {
		kernels, err := p.kernels(l.kerngenDevice)
		if err != nil {
			l.fail(err)
			return
		}
		place := l.borrow(8 * int64(1+p.words*(1+kerngenReducingGroups)))
		words, writes := l.stage(c.mirrors, args)
		done = l.run(kernels, place, status, rows, columns, words)
		if done < rows {
			c.reason = fmt.Sprintf("iteration %d exits, panics or has an argument out of range", done)
		}
		switch {
		case done == rows:
			l.commit()
		case writes:
			done = 0
			l.rollBack()
		case done > 0 && p.words > 0:
			l.run(kernels, place, status, done, columns, words)
		}
		if done > 0 && !l.failed() {
			l.report.Launches++
		}
	})
	if c.fail(err); err != nil {
		done, c.reason = 0, err.Error()
	}
	c.refreshHost()
	return done, status[1:]
}

// run returns the first row that stopped, or else rows.
func (l *kerngenLaunch) run(kernels []uintptr, place kerngenPlace, status []uint64, rows, columns int64, words []uint64) int64 {
	shift := bits.Len64(uint64(columns - 1))
	if l.tiled {
		shift = kerngenTileShift
	} else if 1<<shift > kerngenGroupSize {
		shift = bits.Len(kerngenGroupSize - 1)
	}
	groups := ((rows-1)/(kerngenGroupSize>>shift) + 1) * ((columns-1)>>shift + 1)
	if l.words > 0 && groups > kerngenReducingGroups {
		groups = kerngenReducingGroups
	} else if groups > math.MaxInt32 {
		l.fail(fmt.Errorf("%d by %d iterations are too many for one launch", rows, columns))
	}
	status[0] = uint64(rows)
	raw := unsafe.Slice((*byte)(unsafe.Pointer(&status[0])), 8*len(status))
	if l.stops {
		l.send(place, raw[:8])
	}
	stop := kerngenTime(&l.report.Kernel)
	l.launch(kernels[0], groups, append([]uint64{uint64(place.memory), uint64(shift), uint64(rows)}, words...))
	if l.words > 0 {
		l.launch(kernels[1], 1, []uint64{uint64(place.memory), uint64(groups)})
	}
	l.wait()
	stop()
	if l.stops {
		l.fetch(raw, place)
	} else {
		l.fetch(raw[8:], place.plus(8))
	}
	return int64(status[0])
}

// commit copies back what was written. Whatever the CPU would need, to run the
// loop after a failure, stays as it is until all has arrived.
func (l *kerngenLaunch) commit() {
	arrived := make([][]byte, len(l.arrays))
	for i, a := range l.arrays {
		if a.mirror == nil {
			arrived[i] = a.part(a.write)
			if !a.filled || l.meets(a, func(b *kerngenArray) kerngenSpan { return b.read }) {
				arrived[i] = make([]byte, len(arrived[i]))
			}
			l.fetch(arrived[i], a.origin.plus(a.write.low))
		}
	}
	if l.failed() {
		return
	}
	defer kerngenTime(&l.report.Download)()
	for i, a := range l.arrays {
		if host := a.part(a.write); a.filled {
			copy(host, arrived[i])
		} else {
			kerngenCopyChanged(host, arrived[i], a.before)
		}
	}
}

// kerngenCopyChanged stores the bytes that differ between before and after. The
// others may be read-only, or in use by another goroutine.
func kerngenCopyChanged(dst, after, before []byte) {
	const run = 64
	for at := 0; at < len(after); at += run {
		end := at + run
		if end > len(after) {
			end = len(after)
		}
		if bytes.Equal(after[at:end], before[at:end]) {
			continue
		}
		for i := at; i < end; i++ {
			if after[i] != before[i] {
				dst[i] = after[i]
			}
		}
	}
}

// rollBack undoes the stores to buffers.
func (l *kerngenLaunch) rollBack() {
	for _, a := range l.arrays {
		if a.mirror != nil && a.write.size() > 0 {
			l.copy(a.origin.plus(a.write.low), a.backup, a.write.size())
		}
	}
}
