package lower

import "github.com/kerngen/kerngen/internal/ir"

// Columns are the fields of groups that fill a segment each, and lie a pitch apart.
// Separating and interleaving them transposes a square block within each segment.

// rowsOf returns where the segments of register j lie, of the registers that hold the rth of each column.
func (s *splitter) rowsOf(v *ir.Value, t ir.Type, r, j int) (places []place) {
	pitch, n, per := s.integer(v.Args[2]), segment/t.Kind.Size(), min(t.Bytes(), s.target.VectorBytes)/segment
	// A base for each block and an offset for each row of one take fewer registers than an offset for every lane.
	at := place{v.Access, s.address(s.integer(v.Args[0]), s.integer(v.Args[1]), 0), s.times(pitch, j)}
	for block := range (r + 1) * per {
		if block >= r*per {
			places = append(places, at)
		}
		at.base = s.Op(ir.OpAdd, at.base, s.times(pitch, n))
	}
	return places
}

// loadColumns returns the rth register of each column.
func (s *splitter) loadColumns(v *ir.Value, r int) registers {
	rows := each(int(v.Imm), func(j int) *ir.Value { return s.loadSegments(v.Kind(), s.rowsOf(v, v.Type, r, j)) })
	return s.separate(rows)
}

func (s *splitter) storeColumns(v *ir.Value) {
	columns := v.Args[3:]
	for r := range s.vector(columns[0]) {
		for j, x := range s.interleave(s.across(columns, r)) {
			s.storeSegments(x, s.rowsOf(v, columns[0].Type, r, j))
		}
	}
}
