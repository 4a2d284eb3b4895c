package check

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
)

// layout is what a site's accesses show of the elements of an array.
type layout struct {
	cells  []cell
	stored bool
}

// cell is a number or a slice that recurs in an array.
type cell struct {
	kind         ir.Kind
	offset, step int
	row          *layout // of the slice's elements, if the kind is Ptr
	rowElement   int
}

// array is an input of a site that is an address.
type array struct {
	form.Binding
	layout
	input int
}

func arraysOf(site *form.Site) (arrays []array) {
	for i, in := range site.Func.Inputs {
		if in.Kind() == ir.Ptr {
			binding := site.Inputs[i]
			arrays = append(arrays, array{binding, layoutOf(site.Func, []*ir.Value{in}, int(binding.Array.Element)), i})
		}
	}
	return arrays
}

// layoutOf returns the layout of the arrays that some values point to, whose elements have a given size.
func layoutOf(f *ir.Func, bases []*ir.Value, element int) (l layout) {
	rows := map[cell][]*ir.Value{}
	for v := range f.Body.All() {
		if v.Op != ir.OpLoad && v.Op != ir.OpStore || !slices.Contains(bases, v.Args[0]) {
			continue
		}
		c := cell{kind: v.Kind(), offset: int(v.Before), rowElement: int(v.RowElement)}
		if v.Op == ir.OpStore {
			c.kind, l.stored = v.Args[3].Kind(), true
		}
		if c.step = cmp.Or(int(v.Element), c.kind.Size()); c.kind == ir.Ptr {
			if element%c.step != 0 { // an access through a pointer to a field knows the field alone
				c.step = element
			}
			rows[c] = append(rows[c], v)
		}
		if (c.rowElement == 0 || c.kind == ir.Ptr) && !slices.Contains(l.cells, c) {
			l.cells = append(l.cells, c)
		}
	}
	for i, c := range l.cells {
		if c.kind == ir.Ptr {
			row := layoutOf(f, rows[c], c.rowElement)
			l.cells[i].row = &row
		}
	}
	return l
}

// alignment returns what the address of an array must be a multiple of.
func (l layout) alignment() int {
	size := 1
	for _, c := range l.cells {
		size = max(size, c.kind.Size())
	}
	return size
}

// mayShare reports whether two arrays could be parts of one in a program without package unsafe.
func (l layout) mayShare(other layout) bool {
	isRow := func(c cell) bool { return c.row != nil }
	all := slices.Concat(l.cells, other.cells)
	return len(l.cells) > 0 && len(other.cells) > 0 && !slices.ContainsFunc(all, isRow) &&
		l.cells[0].kind == other.cells[0].kind
}
