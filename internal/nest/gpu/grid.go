// Package gpu maps a nest onto a grid of GPU threads, one for each iteration of its outermost loop
// or, where that only holds a second loop and neither carries a value, of its outermost two.
//
// The loops of the grid are Parallel, and are proved independent as for package threads. The driver
// also computes which part of each array is read and written, so that only those are copied. Each
// thread has a private state, and states merge in any order, since a pick keeps its position.
// Loads that a whole row or column of threads repeats are listed for tiling in shared memory.
//
// A body makes no unaligned access, and follows no pointer that it has loaded.
package gpu

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/guard"
	"github.com/kerngen/kerngen/internal/nest/outline"
	"github.com/kerngen/kerngen/internal/nest/regroup"
	"github.com/kerngen/kerngen/internal/nest/threads"
	"github.com/kerngen/kerngen/internal/plan"
)

// Columns returns the columns of a nest that suits a grid of two
// dimensions, or the outermost loop if interchange put it there, or else nil.
func Columns(f *ir.Func) *ir.Value {
	root := f.Root()
	columns, inner := root, root.Body.Each(ir.OpLoop)
	if !root.Body.Independent {
		if len(inner) != 1 || root.Body.Has(ir.OpStore) || rowsReadOwnStores(inner[0]) {
			return nil
		}
		columns = inner[0]
	}
	// A loop that has moved must be given a role, which has that checked.
	deeperMoved := slices.ContainsFunc(columns.Body.Each(ir.OpLoop), depend.Moved)
	if !analysis.Stateless(root) || !analysis.Stateless(columns) || f.Body.Has(ir.OpStore) || deeperMoved {
		return nil
	}
	return columns
}

// rowsReadOwnStores reports whether all the columns of a row load the same element
// of an array that they store to. One thread could load it after another has stored it.
func rowsReadOwnStores(columns *ir.Value) bool {
	polys := analysis.Polys{}
	return columns.Block.Any(func(load *ir.Value) bool {
		return load.Op == ir.OpLoad && !slices.Contains(polys.Of(load.Args[1]).Factors(), columns.Counter()) &&
			columns.Body.Any(func(v *ir.Value) bool { return v.Writes() && v.Args[0] == load.Args[0] })
	})

}

// ShadowSums shadows the sums of a nest, which costs a GPU nothing beside the time of memory.
func ShadowSums(f *ir.Func, site *form.Site, options plan.Options) *ir.Func {
	carried := threads.NewState(f, site, options).Carried
	for _, c := range carried {
		if c.Regroups() && c.Op == ir.OpMul {
			diag.KeepOrder(c.Param.Next().Pos, "a float product stays on the CPU, "+
				"since that of a thread may overflow or underflow")
		}
	}
	return regroup.ShadowSums(f, regroup.Params(carried), guard.MaxCount*guard.MaxCount, options)
}

// Build makes the driver and the body. The columns are the outermost loop, or the one inside it.
func Build(f *ir.Func, columns *ir.Value, site *form.Site, options plan.Options) *form.Grid {
	root := f.Root()
	if row := f.Body.Find(func(u *ir.Value) bool { return u.Op == ir.OpLoad && u.Kind() == ir.Ptr }); row != nil {
		diag.Refuse(row.Pos, "the rows of a slice of slices lie apart in the host's memory; use one flat slice")
	}
	g := guard.New(f, site, options, depend.Schedule{root: ir.Parallel, columns: ir.Parallel})
	g.Count = g.Limit()
	g.Shorten(root, g.Int(guard.MaxCount))
	width := g.Int(1)
	if columns != root {
		width = g.Trips(columns)
	}
	threads.RequireIndependent(g, threads.NewState(f, site, options).Rereads())

	o, nest := outline.New(g), &form.Nest{}
	o.Limits[root], o.KeepsChecks = o.Pass(g.Count, "count"), true
	extents := map[*ir.Value][]*ir.Value{}
	for _, s := range depend.Streams(f, g.Offsets) {
		ptr := g.Of(s.Ptr)
		extents[ptr] = addStream(g, extents[ptr], s)
	}
	results := o.Call(nest)
	grid := &form.Grid{Names: nest.Names, Guards: g.Checks}
	grid.Body, grid.Merge = threadBody(nest.Body)
	if !grid.Body.Body.Has(ir.OpLoop) {
		diag.Refuse(root.Pos, "the loop only counts, which leaves threads nothing to do")
	}
	call := results[0].Args[0]
	call.Args = append(call.Args, g.Count, width)
	for _, arg := range call.Args {
		call.Args = append(call.Args, extents[arg]...)
	}
	g.Effect(ir.OpStop, g.OpImm(ir.OpEq, results[0], 0))
	grid.Driver = ir.MustVerify(g.Return(g.Outputs(results)[1:]...), "building the guard")
	if columns != root {
		grid.Columns = grid.Body.Root().Body.Each(ir.OpLoop)[0]
		grid.Shared = sharedLoads(grid)
	}
	return grid
}

// addStream widens the form.ArrayArgs of an array, which are nil at first, to cover a stream.
func addStream(g *guard.Guard, args []*ir.Value, s *depend.Stream) []*ir.Value {
	if args == nil {
		none, zero := g.Int(math.MaxInt64), g.Int(0)
		args = []*ir.Value{g.Of(g.Extent(s.Ptr)), none, zero, none, zero, g.False()}
	}
	low, high := g.Span(s)
	widen := func(part []*ir.Value) {
		if part[1].Is(0) {
			part[0], part[1] = low, high
		} else {
			part[0], part[1] = g.Op(ir.OpMin, part[0], low), g.Op(ir.OpMax, part[1], high)
		}
	}
	if slices.ContainsFunc(s.Accesses, (*ir.Value).Reads) {
		widen(args[1:3])
	}
	if s.Stored {
		args[5] = g.False()
		if args[4].Is(0) {
			args[5] = g.Fills(s)
		}
		widen(args[3:5])
	}
	return args
}

// sharedLoads returns the operands of a product: in one loop, loads that depend
// on the row but not the column, and others the other way round. Threads that
// share them wait for one another, so all must run every loop equally often.
func sharedLoads(grid *form.Grid) []*ir.Value {
	const maxShared = 8
	loops, polys := grid.Columns.Body.Loops(), analysis.Polys{}
	if len(loops) != 1 || grid.Stops() || !analysis.Rectangular(loops[0]) || loops[0].Body.Has(ir.OpStore) {
		return nil
	}
	var across, down []*ir.Value
	for _, load := range loops[0].Body.Each(ir.OpLoad) {
		offset := polys.Of(load.Args[1])
		uses := func(loop *ir.Value) bool { return slices.Contains(offset.Factors(), loop.Counter()) }
		switch row, column := uses(grid.Body.Root()), uses(grid.Columns); {
		case !load.ReadOnly || !load.Args[2].Is(1) || !analysis.Affine(offset) || !uses(loops[0]) || row == column:
		case row:
			across = append(across, load)
		default:
			down = append(down, load)
		}
	}
	if len(across) == 0 || len(down) == 0 || len(across)+len(down) > maxShared {
		return nil
	}
	return append(across, down...)
}
