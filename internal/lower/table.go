package lower

import (
	"math/bits"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// lookUp reads a small table without touching memory for each lane. It looks
// the index up in each segment of the table, and chooses among the results by
// the index's upper bits. It returns nil where loading lane by lane costs less.
func (s *splitter) lookUp(v *ir.Value) registers {
	k, segments := ir.Signed(v.Kind().Size()), (int(v.Reach)+segment-1)/segment
	if v.Reach == 0 || 2*segments > s.full(k).Lanes || k.Size() == 1 && v.Reach > 1<<8 {
		return nil
	}
	table := each(segments, func(i int) *ir.Value {
		at := place{ir.Access{Disp: v.Disp + int64(i*segment), ReadOnly: v.ReadOnly}, s.integer(v.Args[0]), s.Int(0)}
		if v.Reach < segment {
			return s.Bitcast(ir.I8, s.accessAt(at, ir.OpLoadSplat, s.full(ir.Signed(int(v.Reach))), 0))
		}
		return s.loadSegments(ir.I8, slices.Repeat([]place{at}, s.target.VectorBytes/segment))
	})
	size := int64(k.Size())
	return apply(s.convertOrKeep(v.Args[3], k), func(index *ir.Value) *ir.Value {
		within := index
		if segments > 1 {
			within = s.OpImm(ir.OpAnd, index, segment/size-1)
		}
		within = s.Bitcast(ir.I8, s.OpImm(ir.OpShl, within, int64(bits.TrailingZeros64(uint64(size)))))
		within = s.shuffle(within, 1, func(i int) int { return i &^ int(size-1) })
		within = s.Op(ir.OpOr, within, s.Vector(within.Type, func(i int64) int64 { return i % size }))
		found := apply(table, func(part *ir.Value) *ir.Value { return s.Bitcast(k, s.Op(ir.OpLookup, part, within)) })
		for bit := int64(bits.TrailingZeros64(uint64(segment / size))); len(found) > 1; bit++ {
			// Bytes shift in pairs, which spoils only bits that are not the sign.
			upper := s.OpImm(ir.OpLt, s.shift(ir.Signed(max(k.Size(), 2)), ir.OpShl, index, k.Bits()-1-bit), 0)
			found = pairs(found, func(x, y *ir.Value) *ir.Value { return s.Op(ir.OpSelect, upper, y, x) })
		}
		return s.Bitcast(v.Kind(), found[0])
	})
}
