package trial

import (
	"bytes"
	"fmt"
	"reflect"
	"unsafe"
)

// A behaviour is all that a caller can see of one call.
type behaviour struct {
	results   []reflect.Value
	panicText string
	memory    [][]byte
}

func (in *input) call(function reflect.Value) (b behaviour) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			b.panicText = fmt.Sprintf("fault at address %#x", p.Addr())
		default:
			b.panicText = fmt.Sprint(p)
		}
	}()
	in.restore()
	return behaviour{results: function.Call(in.values)}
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
		g, w := bytesOf(result), bytesOf(want.results[i])
		for _, c := range cellsOf(result.Type(), 0) {
			if !c.agree(g, w, Any) {
				return fmt.Sprintf("result %d is %v, want %v", i, result, want.results[i])
			}
		}
	}
	for i, b := range in.buffers {
		if difference := b.compare(want.memory[i]); difference != "" {
			return difference
		}
	}
	return ""
}

func bytesOf(v reflect.Value) []byte {
	p := reflect.New(v.Type())
	p.Elem().Set(v)
	return unsafe.Slice((*byte)(p.UnsafePointer()), v.Type().Size())
}

func (b *buffer) compare(want []byte) string {
	if bytes.Equal(b.memory, want) {
		return ""
	}
	size := int(b.element.Size())
	for at := 0; at < len(want); at += size {
		for _, c := range b.cells {
			if g, w := b.memory[at:], want[at:]; !c.agree(g, w, b.arg.Fill) {
				return fmt.Sprintf("%s[%d] holds %v, want %v (it was %v)",
					b.arg.Name, at/size-b.margin, c.value(g), c.value(w), c.value(b.initial[at:]))
			}
		}
	}
	return ""
}
