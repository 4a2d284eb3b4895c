package guard

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// mostRowsApart is how many rows of a wavefront may lie between a store and another access to its array.
const mostRowsApart = 2

// requireWavefront makes sure that skewing keeps every dependence within a stored array. All its accesses must
// move as its first store does, and lie whole rows and under ir.Skew columns from one another.
// One in front of the inner loop counts as part of its first iteration. The rows must not overlap.
func (g *Guard) requireWavefront(array, rows *ir.Value) {
	columns := rows.Body.Each(ir.OpLoop)[0]
	store := columns.Body.Find(func(v *ir.Value) bool { return v.Writes() && v.Args[0] == array })
	if store == nil {
		diag.Refuse(rows.Pos, "a row stores outside its inner loop")
	}
	place := g.Polys.Of(store.Args[1])
	step, _, fixed := place.SmallStep(columns, analysis.MaxFixedStride)
	pitch, _ := place.Divide(rows.Counter())
	refuse := func(v *ir.Value) { diag.Refuse(v.Pos, "this is no near neighbour of the element that the loop stores") }
	if !fixed || len(pitch) == 0 || !analysis.Affine(place) {
		refuse(store)
	}
	var low, high int64
	for v := range rows.Body.All() {
		if !v.HasCell() || v.Args[0] != store.Args[0] {
			continue
		}
		apart := g.Polys.Of(v.Args[1]).Sub(place)
		if v.Block != columns.Body {
			apart = apart.Replace(columns.Counter(), nil)
		}
		column, near := columnOf(apart, pitch, ir.Skew*ir.Magnitude(step))
		if !near || v.Block != columns.Body && v.ID > columns.ID {
			refuse(v)
		}
		low, high = min(low, column), max(high, column+int64(v.AccessKind().Size()))
	}
	if high-low > ir.Skew*ir.Magnitude(step) {
		refuse(store)
	}
	g.dimensions(place, rows) // for its bounds on strides and counts
	width := g.OpImm(ir.OpAdd, g.OpImm(ir.OpMul, g.OpImm(ir.OpSub, g.Trips(columns), 1), ir.Magnitude(step)), high-low)
	g.Require(g.Op(ir.OpLe, width, g.abs(g.Value(pitch))))
	g.describe("rows of %s apart", g.Name(store.Args[0]))
}

// columnOf returns the bytes that are left of a distance when some rows are taken away, if they are at most a limit.
func columnOf(apart, pitch analysis.Poly, limit int64) (bytes int64, near bool) {
	for rows := int64(-mostRowsApart); rows <= mostRowsApart; rows++ {
		bytes, fixed := apart.Add(pitch.Mul(analysis.Constant(rows))).Const()
		if fixed && -limit <= bytes && bytes <= limit {
			return bytes, true
		}
	}
	return 0, false
}
