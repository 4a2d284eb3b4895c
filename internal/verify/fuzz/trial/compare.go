package trial

import (
	"bytes"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/kerngen/kerngen/templates/compare"
)

// A behaviour is all that a caller can see of one call.
type behaviour struct {
	results   []reflect.Value
	panicText string
	memory    [][]byte
}

func (in *input) call(function reflect.Value) behaviour {
	in.restore()
	results, cause, fault := compare.Invoke(function, in.values)
	b := behaviour{results: results}
	if fault != 0 {
		b.panicText = fmt.Sprintf("fault at address %#x", fault)
	} else if cause != nil {
		b.panicText = fmt.Sprint(cause)
	}
	return b
}

// observe calls function and keeps a copy of the memory it leaves.
func (in *input) observe(function reflect.Value) behaviour {
	b := in.call(function)
	for _, buffer := range in.buffers {
		b.memory = append(b.memory, bytes.Clone(buffer.memory))
	}
	return b
}

// compare calls function and describes how it departs from want, if it does.
func (in *input) compare(function reflect.Value, want behaviour) string {
	got := in.call(function)
	if got.panicText != want.panicText {
		return fmt.Sprintf("panic is %q, want %q", got.panicText, want.panicText)
	}
	for i, result := range got.results {
		if !same(result, want.results[i]) {
			return fmt.Sprintf("result %d is %v, want %v", i, result, want.results[i])
		}
	}
	for i, b := range in.buffers {
		if difference := b.compare(want.memory[i]); difference != "" {
			return difference
		}
	}
	return ""
}

func same(got, want reflect.Value) bool {
	layout := compare.LayoutOf(got.Type())
	if layout == nil {
		return got.Equal(want)
	}
	bytesOf := func(v reflect.Value) []byte {
		return unsafe.Slice((*byte)(compare.Variable(v.Type(), v).Addr().UnsafePointer()), layout.Size)
	}
	return layout.Mismatch(bytesOf(got), bytesOf(want), func(int) bool { return false }) < 0
}

func (b *buffer) compare(want []byte) string {
	at := b.layout.At
	i := b.layout.Mismatch(b.memory, want, func(i int) bool { return b.arg.Fill.excuses(at(b.memory, i), at(want, i)) })
	if i < 0 {
		return ""
	}
	return fmt.Sprintf("%s[%d] holds %v, want %v (it was %v)",
		b.arg.Name, i/len(b.layout.Slots)-b.margin, at(b.memory, i), at(want, i), at(b.initial, i))
}
