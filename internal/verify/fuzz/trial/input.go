package trial

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"strings"
	"unsafe"
)

// An input is the arguments of one trial. Every call gets the same addresses.
type input struct {
	trial   int
	views   []*view
	values  []reflect.Value
	buffers []*buffer
	overlap string // says what overlaps, if anything does
}

// A view is one argument's part of a buffer.
type view struct {
	Arg
	filler         filler
	typ, element   reflect.Type
	length, rowLen int // rowLen is 1 except in a [][]T
	buffer         *buffer
	start          int
}

func newInput(c Case, trial int) *input {
	r := rand.New(rand.NewPCG(c.Seed, uint64(trial)))
	dims := newDimensions(r, c.Depth, trial)
	spoil, overlap := r.IntN(7) == 0, r.IntN(6) == 0
	in := &input{trial: trial}
	for i, arg := range c.Args {
		// Seeding by name keeps an argument's values when shrinking drops others.
		own := rand.New(rand.NewPCG(c.Seed+uint64(crc32.ChecksumIEEE([]byte(arg.Name))), uint64(trial)))
		f := filler{r: own, fill: arg.Fill, spoil: own.IntN(3) == 0 && spoil}
		if arg.Bound != "" {
			f.bound = dims.evaluate(arg.Bound)
		}
		in.views = append(in.views, newView(arg, reflect.TypeOf(c.Plain).In(i), dims, f))
	}
	if overlap {
		in.overlapTwo(r)
	}
	for _, v := range in.views {
		if v.buffer == nil {
			in.allocate(v, v.count())
		}
		in.values = append(in.values, v.value())
	}
	return in
}

func newView(arg Arg, t reflect.Type, dims dimensions, f filler) *view {
	v := &view{Arg: arg, filler: f, typ: t, element: t, length: 1, rowLen: 1}
	switch t.Kind() {
	case reflect.Pointer:
		v.element, v.length = t.Elem().Elem(), t.Elem().Len()
	case reflect.Array:
		v.element, v.length = t.Elem(), t.Len()
	case reflect.String:
		v.element = reflect.TypeFor[byte]()
	case reflect.Slice:
		v.element = t.Elem()
	}
	if arg.RowLen != "" {
		v.element, v.rowLen = v.element.Elem(), dims.evaluate(arg.RowLen)
	}
	if arg.Len != "" {
		v.length = dims.evaluate(arg.Len)
		if f.spoil && f.r.IntN(2) == 0 {
			v.length -= min(v.length, pick(f.r, 1, 1+f.r.IntN(v.length+1)))
		}
	}
	return v
}

func (v *view) count() int { return v.length * v.rowLen }

func (in *input) allocate(v *view, count int) {
	v.buffer = newBuffer(len(in.buffers), v.Arg, v.element, count, v.filler)
	in.buffers = append(in.buffers, v.buffer)
}

// mayOverlap reports whether the kernel stays comparable and finite when its
// writes through one argument show through the other.
func mayOverlap(written, other *view) bool {
	kind := other.typ.Kind()
	return written != other && written.Written && written.element == other.element &&
		written.Fill == Any && (other.Fill == Any || other.Fill == Index || other.Fill == Rare) &&
		(kind == reflect.Slice || kind == reflect.Pointer)
}

func (in *input) overlapTwo(r *rand.Rand) {
	var pairs [][2]*view
	for _, written := range in.views {
		for _, other := range in.views {
			if mayOverlap(written, other) {
				pairs = append(pairs, [2]*view{written, other})
			}
		}
	}
	if len(pairs) == 0 {
		return
	}
	pair := pick(r, pairs...)
	written, other := pair[0], pair[1]
	shift := pick(r, 0, 0, 1, -1, r.IntN(19)-9, r.IntN(141)-70, other.count()-1, 1-written.count())
	written.start, other.start = max(shift, 0), max(-shift, 0)
	in.allocate(other, max(written.start+written.count(), other.start+other.count()))
	written.buffer = other.buffer
	in.overlap = fmt.Sprintf("%s starts at element %d of %s", written.Name, shift, other.Name)
}

func (v *view) value() reflect.Value {
	pointer := v.buffer.pointer(v.start)
	switch {
	case v.RowLen != "":
		return v.rows()
	case v.typ.Kind() == reflect.String:
		return reflect.ValueOf(unsafe.String((*byte)(pointer), v.length))
	case v.typ.Kind() == reflect.Pointer:
		return reflect.NewAt(v.typ.Elem(), pointer)
	case v.typ.Kind() == reflect.Slice:
		spare := min(v.buffer.spare, pick(v.filler.r, 0, 0, 2))
		return v.buffer.slice(v.start, v.length+spare).Slice(0, v.length)
	}
	return reflect.NewAt(v.typ, pointer).Elem()
}

// rows builds a [][]T. A spoilt one has a short row, or one row twice.
func (v *view) rows() reflect.Value {
	rows, r := reflect.MakeSlice(v.typ, v.length, v.length), v.filler.r
	for i := range v.length {
		rows.Index(i).Set(v.buffer.slice(v.start+i*v.rowLen, v.rowLen))
	}
	if v.filler.spoil && v.count() > 0 {
		row := rows.Index(r.IntN(v.length))
		row.Set(pick(r, row.Slice(0, r.IntN(v.rowLen)), rows.Index(r.IntN(v.length))))
	}
	return rows
}

// String describes the arguments as they were before the call.
func (in *input) String() string {
	const shown = 400
	in.restore()
	lines := []string{fmt.Sprintf("trial %d:", in.trial)}
	for i, v := range in.views {
		text := fmt.Sprint(in.values[i])
		if v.typ.Kind() == reflect.String {
			text = fmt.Sprintf("%d", []byte(text))
		}
		if len(text) > shown {
			text = text[:shown] + "..."
		}
		if v.Len != "" {
			text = fmt.Sprintf("(length %d, %s, address%%64 = %d) %s",
				v.length, v.buffer.place, uintptr(v.buffer.pointer(v.start))%64, text)
		}
		lines = append(lines, v.Name+" = "+text)
	}
	if in.overlap != "" {
		lines = append(lines, in.overlap)
	}
	return strings.Join(lines, "\n  ")
}

func (in *input) restore() {
	for _, b := range in.buffers {
		b.restore()
	}
}
