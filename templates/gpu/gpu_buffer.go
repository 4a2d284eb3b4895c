//go:build kerngen_gpu

package gpu

import (
	"errors"
	"fmt"
	"unsafe"
)

// GPUBuffer is a slice that stays on the device between calls of the functions
// whose names end in OnGPU. It keeps a copy on the host, for the statements and
// iterations that run there. Like a slice, it must not be used by one goroutine
// while another writes to it. A nil buffer stands for an empty slice.
type GPUBuffer[E any] struct {
	host []E
	kerngenMirror
}

// kerngenMirror is the same bytes on the host and on the device. At most one side is stale.
type kerngenMirror struct {
	bytes                  []byte
	memory                 uintptr // zero once freed
	hostStale, deviceStale bool
}

//nolint:staticcheck // the prefix is reserved for generated code
var kerngenErrFreed = errors.New("GPUBuffer has been freed")

// NewGPUBuffer copies data to the device.
func NewGPUBuffer[E any](data []E) (*GPUBuffer[E], error) {
	b := &GPUBuffer[E]{host: make([]E, len(data))}
	copy(b.host, data)
	size := uintptr(len(data)) * unsafe.Sizeof(data[0])
	b.bytes, b.deviceStale = unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(b.host))), size), true
	if err := kerngenGPU.do(func() { b.memory = kerngenGPU.allocate(int64(size) + 1) }); err != nil {
		return nil, err
	}
	if err := kerngenGPU.do(b.toDevice); err != nil {
		return nil, errors.Join(err, b.Free())
	}
	return b, nil
}

// Len returns the number of elements.
func (b *GPUBuffer[E]) Len() int {
	if b == nil {
		return 0
	}
	return len(b.host)
}

func (b *GPUBuffer[E]) check(other []E) error {
	if b != nil && b.memory == 0 {
		return kerngenErrFreed
	}
	if len(other) != b.Len() {
		return fmt.Errorf("GPUBuffer has %d elements, but the slice has %d", b.Len(), len(other))
	}
	return nil
}

// Write replaces the contents with src, which must have the same length.
func (b *GPUBuffer[E]) Write(src []E) error {
	if err := b.check(src); err != nil || b == nil {
		return err
	}
	b.hostStale, b.deviceStale = false, true // first, so that the two sides agree even if src faults
	copy(b.host, src)
	return kerngenGPU.do(b.toDevice)
}

// Read copies the contents to dst, which must have the same length.
func (b *GPUBuffer[E]) Read(dst []E) error {
	if err := b.check(dst); err != nil || b == nil {
		return err
	}
	err := kerngenGPU.do(b.toHost)
	if err == nil {
		copy(dst, b.host)
	}
	return err
}

// Free releases the memory, which the garbage collector does not do.
func (b *GPUBuffer[E]) Free() error {
	if b == nil {
		return nil
	}
	memory := b.memory
	if *b = (GPUBuffer[E]{}); memory == 0 {
		return kerngenErrFreed
	}
	return kerngenGPU.do(func() { kerngenGPU.free(memory) })
}

func (m *kerngenMirror) toHost() {
	if m.hostStale {
		kerngenGPU.fetch(m.bytes, kerngenPlace{memory: m.memory})
		m.hostStale = kerngenGPU.failed()
	}
}

func (m *kerngenMirror) toDevice() {
	if m.deviceStale {
		kerngenGPU.send(kerngenPlace{memory: m.memory}, m.bytes)
		m.deviceStale = kerngenGPU.failed()
	}
}

// kerngenBind makes a buffer part of a call, and returns its copy on the host.
func kerngenBind[E any](c *kerngenGPUCall, b *GPUBuffer[E]) []E {
	if b == nil {
		return nil
	}
	if b.memory == 0 {
		c.fail(kerngenErrFreed)
	}
	c.mirrors = append(c.mirrors, &b.kerngenMirror)
	return b.host
}
