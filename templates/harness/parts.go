package harness

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// kerngenPart is a stretch of pointer-free memory in an argument or a result.
type kerngenPart struct {
	name   string
	layout *kerngenLayout
	data   []byte        // for a slice argument, up to its capacity
	length int           // of a slice or string
	holder reflect.Value // the slice, string or pointer that leads here, if any
	result bool
}

func (p *kerngenPart) isBuffer() bool { return p.holder.IsValid() }

func (p *kerngenPart) cells() int             { return p.layout.Count(p.data) }
func (p *kerngenPart) cell(i int) kerngenCell { return p.layout.At(p.data, i) }

func (p *kerngenPart) cellName(i int) string {
	name, count := p.name, len(p.layout.Slots)
	if p.isBuffer() && p.holder.Kind() != reflect.Pointer {
		name += fmt.Sprintf("[%d]", i/count)
	}
	if count > 1 {
		name += fmt.Sprintf(" (number %d within it)", i%count)
	}
	return name
}

// kerngenParts lists the parts of addressable values, without copying them.
func kerngenParts(names []string, values []reflect.Value) []kerngenPart {
	w := kerngenWalker{parts: make([]kerngenPart, 0, len(values)+2)}
	for i, v := range values {
		w.walk(names[i], v)
	}
	return w.parts
}

type kerngenWalker struct {
	parts  []kerngenPart
	result bool
}

var kerngenByteLayout = kerngenLayoutOf(reflect.TypeFor[byte]())

func (w *kerngenWalker) add(part kerngenPart, at unsafe.Pointer, count int) {
	part.data, part.result = unsafe.Slice((*byte)(at), count*part.layout.Size), w.result
	w.parts = append(w.parts, part)
}

func (w *kerngenWalker) walk(name string, v reflect.Value) {
	if layout := kerngenLayoutOf(v.Type()); layout != nil {
		w.add(kerngenPart{name: name, layout: layout}, v.Addr().UnsafePointer(), 1)
		return
	}
	switch layout := kerngenBufferLayout(v.Type()); {
	case layout == nil && (v.Kind() == reflect.Interface || v.Kind() == reflect.Map):
		text := fmt.Sprint(v)
		w.add(kerngenPart{name: name, layout: kerngenByteLayout}, unsafe.Pointer(unsafe.StringData(text)), len(text))
	case layout == nil:
		kerngenEachChild(v, func(step string, child reflect.Value) { w.walk(name+step, child) })
	case v.Kind() != reflect.Pointer:
		count := v.Len()
		if v.Kind() == reflect.Slice && !w.result {
			count = v.Cap()
		}
		w.add(kerngenPart{name: name, layout: layout, length: v.Len(), holder: v}, *kerngenDataWord(v), count)
	case !v.IsNil():
		w.add(kerngenPart{name: name, layout: layout, holder: v}, v.UnsafePointer(), 1)
	}
}

// kerngenBufferLayout returns the layout of what a slice, string or pointer
// leads to. It is nil for other types, and where that holds pointers itself.
func kerngenBufferLayout(t reflect.Type) *kerngenLayout {
	switch t.Kind() {
	case reflect.String:
		return kerngenByteLayout
	case reflect.Slice, reflect.Pointer:
		return kerngenLayoutOf(t.Elem())
	}
	return nil
}

// kerngenDataWord locates the address in a slice, string or pointer.
func kerngenDataWord(v reflect.Value) *unsafe.Pointer {
	return (*unsafe.Pointer)(v.Addr().UnsafePointer())
}

// kerngenDescribe summarises arguments by their lengths and scalar values.
func kerngenDescribe(names []string, args []reflect.Value) string {
	const most = 20
	var words []string
	for _, p := range kerngenParts(names, args) {
		switch {
		case len(words) == most:
			return strings.Join(words, " ") + " ..."
		case p.isBuffer() && p.holder.Kind() != reflect.Pointer:
			words = append(words, fmt.Sprintf("len(%s)=%d", p.name, p.length))
		case p.cells() == 1:
			words = append(words, fmt.Sprintf("%s=%v", p.name, p.cell(0)))
		}
	}
	return strings.Join(words, " ")
}
