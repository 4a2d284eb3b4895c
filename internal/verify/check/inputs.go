package check

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/verify/interp"
)

// inputs is a sketch made real.
type inputs struct {
	sketch
	values []int64
	memory *interp.Memory
	used   []int64 // how many elements of each array the source gets to
}

func (s sketch) build() *inputs {
	in := &inputs{sketch: s, values: slices.Clone(s.scalars), memory: &interp.Memory{}}
	bytes := make([]int64, len(s.arrays))
	for i, a := range s.arrays {
		bytes[i] = a.Array.Element
		if a.Array.Length >= 0 {
			length := min(s.slices[i].length, longest/max(a.Array.Element, 1))
			in.values[a.Array.Capacity] = length + s.slices[i].spare
			in.values[a.Array.Length] = length // a string's is the same input
			if bytes[i] *= length; a.Array.Resliced {
				bytes[i] = a.Array.Element * in.values[a.Array.Capacity]
			}
		}
		in.values[a.Extent] = bytes[i]
	}
	for i, a := range s.arrays {
		switch o := s.overlap; {
		case o == nil || i != o.first && i != o.second:
			in.values[a.input] = in.allocate(a.Name, a.layout, bytes[i], s.slices[i])
		case i == o.first:
			second := s.arrays[o.second]
			shift := o.shift * int64(a.cells[0].step)
			shift -= shift % int64(second.alignment())
			both := layout{cells: slices.Concat(second.cells, a.cells)}
			size := max(bytes[i], shift+bytes[o.second])
			in.values[a.input] = in.allocate(a.Name+" and "+second.Name, both, size, s.slices[i])
			in.values[second.input] = in.values[a.input] + shift
		}
	}
	return in
}

// allocate fills a new region, and returns its address. It often touches the edge of a page.
func (in *inputs) allocate(name string, l layout, bytes int64, e extent) int64 {
	r, data := rand.New(rand.NewPCG(e.seed, 0)), make([]byte, bytes)
	offset := pick(r, 0, -len(data), -len(data), r.IntN(interp.PageSize)) & (interp.PageSize - 1) &^ (l.alignment() - 1)
	address := in.memory.Add(name, data, offset).Address
	for _, c := range l.cells {
		next := in.numbers(c.kind, r)
		for at := c.offset; c.row == nil && at+c.kind.Size() <= len(data); at += c.step {
			interp.Encode(data[at:][:c.kind.Size()], next())
		}
	}
	for _, c := range l.cells {
		if c.row != nil {
			in.fillRows(name, data, c, e, r)
		}
	}
	return address
}

// fillRows writes headers of slices. Now and then one is short, or repeats another.
func (in *inputs) fillRows(name string, data []byte, c cell, e extent, r *rand.Rand) {
	count, stride := int64(len(data)/c.step), e.rowLength*int64(c.rowElement)
	rows := min(count, max(longest/stride, 1)) // those past that many go round again
	e.seed++
	start, odd := in.allocate("the rows of "+name, *c.row, rows*stride, e), r.Int64N(4*count+1)
	for i := range count {
		row, length := i%rows, e.rowLength
		if i == odd {
			row, length = pick(r, row, r.Int64N(rows)), pick(r, length, r.Int64N(length))
		}
		for word, x := range []int64{start + row*stride, length} { // no capacity is ever read
			interp.Encode(data[int(i)*c.step+c.offset+8*word:][:8], x)
		}
	}
}

// noteUses records how far into each array the source has gone.
func (in *inputs) noteUses(after *interp.Memory) {
	in.used = make([]int64, len(in.arrays))
	for i, a := range in.arrays {
		address, size := in.values[a.input], in.values[a.Extent]
		for _, region := range after.Regions {
			if start := address - region.Address; start >= 0 && start+size <= int64(len(region.Uses)) {
				for at, use := range region.Uses[start:][:size] {
					if use != 0 {
						in.used[i] = int64(at)/max(a.Array.Element, 1) + 1
					}
				}
			}
		}
	}
}

// String lists the inputs, and the first cells of each region.
func (in *inputs) String() string {
	var text strings.Builder
	for i, v := range in.site.Func.Inputs {
		value := show(v.Kind(), in.values[i])
		if v.Kind() == ir.Ptr {
			value = fmt.Sprintf("%#x", in.values[i])
		}
		fmt.Fprintf(&text, "  %s = %s\n", in.site.Inputs[i].Expr, value)
	}
	for _, r := range in.memory.Regions {
		fmt.Fprintf(&text, "  %d bytes of %s at %#x: % .48x\n", len(r.Data), r.Name, r.Address, r.Data)
	}
	return text.String()
}
