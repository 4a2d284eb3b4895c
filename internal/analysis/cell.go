package analysis

import "github.com/kerngen/kerngen/internal/ir"

// Cell is the memory that one access covers.
type Cell struct {
	Ptr  *ir.Value
	Base string // the offset without its constant
	Disp int64
	Kind ir.Kind
}

// CellOf returns the cell of a load, a store or an OpFlow.
func CellOf(v *ir.Value, polys Polys) Cell {
	disp, base := polys.Of(v.Args[1]).Split()
	return Cell{v.Args[0], base.Key(), disp, v.AccessKind()}
}

// Clashes reports whether c and d surely share bytes without being the same cell.
func (c Cell) Clashes(d Cell) bool {
	overlap := c.Disp < d.Disp+int64(d.Kind.Size()) && d.Disp < c.Disp+int64(c.Kind.Size())
	return c != d && c.Ptr == d.Ptr && c.Base == d.Base && overlap
}
