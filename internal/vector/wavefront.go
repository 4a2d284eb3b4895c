package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// skew emits a loop as wavefronts of several rows, and what is left one row at a time. A row's
// inner loop is serial, so the rows take turns, each ir.Skew iterations behind the one before.
func (w *widener) skew(s *scope, loop *ir.Value, p progress) progress {
	limit, left, rows := w.get(s, loop.Limit())[0], loop.Body.Trips, w.plan.Rows
	if rows > 1 {
		columns := loop.Body.Each(ir.OpLoop)[0]
		wide := w.Op(ir.OpLe, w.Int(int64(rows*ir.Skew)), w.get(s, columns.Limit())[0])
		info := profile{expectTrips(&left, rows, 1), "a wavefront of " + plural(rows, "row")}
		p = w.repeat(w.Op(ir.OpSelect, wide, limit, w.Int(0)), rows, info, p, func(p progress) []*ir.Value {
			w.wavefront(s, loop, columns, p.at)
			return nil
		})
	}
	return w.sequential(s, loop, limit, profile{left, "1 row"}, p)
}

// wavefront emits the rows from first on: the triangle in which they start one after
// another, the loop in which all take part, and the triangle in which they end.
func (w *widener) wavefront(s *scope, loop, columns, first *ir.Value) {
	values := loop.Body.Values[:len(loop.Body.Values)-1]
	at := slices.Index(values, columns)
	carried, limit := len(columns.Body.Params)-1, w.get(s, columns.Limit())[0]
	lead := func(row int) int64 { return int64((w.plan.Rows - 1 - row) * ir.Skew) }

	var rows []*scope
	all := progress{at: w.Int(0)}
	for r := range w.plan.Rows {
		row := w.enter(s, loop, progress{at: w.OpImm(ir.OpAdd, first, int64(r))})
		w.evaluateAll(row, values[:at])
		own := progress{w.Int(0), each(carried, func(i int) *ir.Value { return w.get(row, columns.Args[2+i])[0] })}
		if lead(r) > 0 {
			own = w.sequential(row, columns, w.Int(lead(r)), profile{float64(lead(r)), "a row gets ahead"}, own)
		}
		rows, all.state = append(rows, row), append(all.state, own.state...)
	}
	info := profile{columns.Body.Trips - float64(lead(0)), "an iteration of each row"}
	all = w.repeat(w.OpImm(ir.OpSub, limit, lead(0)), 1, info, all, func(p progress) (state []*ir.Value) {
		for r, row := range rows {
			inner := w.enter(row, columns, progress{w.OpImm(ir.OpAdd, p.at, lead(r)), p.state[r*carried:]})
			w.block(inner)
			state = append(state, w.nexts(inner)...)
		}
		return state
	})
	for r, row := range rows {
		own := progress{w.OpImm(ir.OpAdd, all.at, lead(r)), all.state[r*carried:][:carried]}
		if r > 0 {
			own = w.sequential(row, columns, limit, profile{float64(r * ir.Skew), "a row catches up"}, own)
		}
		row.results[columns] = slices.Collect(slices.Chunk(append([]*ir.Value{own.at}, own.state...), 1))
		row.values[columns] = nil
		for _, v := range values[at+1:] {
			w.get(row, v)
		}
	}
}
