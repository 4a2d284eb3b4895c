package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// An access that goes down a column along the lanes may go along a row from one row of a tile to the next.
// The rows that fill a segment then share one access, which transposes the block that they cover.

// transposes reports whether some rows of a tile can share a regular access in that way.
func (w *widener) transposes(l *layout, v *ir.Value, rows int) bool {
	outer, size := l.loop.Block.Owner, v.AccessKind().Size()
	if outer == nil || outer.Body.Role != ir.Jammed || w.shape.Has == nil {
		return false
	}
	fillsSegments := size >= 4 && rows*size%ir.Segment == 0 && l.width*size >= ir.Segment
	always := v.Args[2].Is(1) && !w.diverges(l, v) && !v.Args[0].In(outer)
	return fillsSegments && always && analysis.RowStep(v, outer, w.polys) != 0
}

// blockOf returns the instances that share an access with instance i, in the order of their addresses.
func (w *widener) blockOf(s *scope, v *ir.Value, i int) (instances []int) {
	n, chains := ir.Segment/v.AccessKind().Size(), s.strip.chains
	for row := range n {
		instances = append(instances, (i/chains/n*n+row)*chains+i%chains)
	}
	if analysis.RowStep(v, s.strip.loop.Block.Owner, w.polys) < 0 {
		slices.Reverse(instances)
	}
	return instances
}

// inColumns returns an access to the block that starts with an instance.
func (w *widener) inColumns(s *scope, v *ir.Value, i int, op ir.Op, t ir.Type, columns ...*ir.Value) ir.Value {
	pitch, _, _ := w.along(s, v.Args[1])
	offset := w.scalar(s, w.polys.Of(v.Args[1]), i, w.OpImm(ir.OpAdd, s.strip.at, s.strip.offset(i)))
	rest := append([]*ir.Value{w.scalar(s, pitch, i, nil)}, columns...)
	return w.access(op, t, v, address{w.get(s, v.Args[0])[i], offset, 0}, rest...)
}

func (w *widener) loadColumn(s *scope, v *ir.Value, i int) *ir.Value {
	block, t := w.blockOf(s, v, i), ir.Type{Kind: v.Kind(), Lanes: s.strip.lanes}
	key := groupKey{stream: v, instance: block[0]}
	if s.groups[key] == nil {
		load := w.inColumns(s, v, block[0], ir.OpLoadColumns, t)
		load.Imm = int64(len(block))
		columns := w.Make(load)
		s.groups[key] = each(len(block), func(column int) *ir.Value { return w.Result(columns, column, t) })
	}
	return s.groups[key][slices.Index(block, i)]
}

// storeColumn stores a whole block when instance i is its first.
func (w *widener) storeColumn(s *scope, v *ir.Value, i int, values []*ir.Value) {
	if block := w.blockOf(s, v, i); i == block[0] {
		columns := each(len(block), func(column int) *ir.Value { return values[block[column]] })
		w.put(s.strip, w.inColumns(s, v, i, ir.OpStoreColumns, ir.Type{}, columns...))
	}
}
