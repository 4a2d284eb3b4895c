package nest

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/plan"
)

// Grid maps a site onto the threads of a GPU, or calls diag.Refuse with the reason that it cannot.
func Grid(site *form.Site, options plan.Options) (grid *form.Grid) {
	c := &compiler{site: site, options: options}
	tryReordered := func() {
		v, _ := c.reorder(c.run(c.prepare(site.Func), assumeFixedStops))
		if v.Func = c.run(v.Func, c.promote); v.reordered {
			v.Func = c.run(v.Func, c.promote, join)
		}
		v.Func = c.run(v.Func, sinkStores, c.simplifyCarried)
		if lanes := innerGridLoop(v); lanes != nil {
			grid = c.buildGrid(v, lanes)
		}
	}
	if diag.Catch(tryReordered) == nil && grid != nil {
		return grid
	}
	return c.buildGrid(version{Func: c.cureGrid(c.prepareSplit())}, nil)
}

// innerGridLoop returns the columns of a nest that suits a grid of two
// dimensions, or the outermost loop if interchange put it there, or else nil.
func innerGridLoop(v version) *ir.Value {
	root := v.Root()
	lanes, loops := root, root.Body.Each(ir.OpLoop)
	if !v.whole && len(loops) == 1 && !root.Body.Has(ir.OpStore) {
		lanes = loops[0]
	}
	unchecked := func(loop *ir.Value) bool { return loop.Body.Role == ir.Vectorised && loop != lanes }
	if lanes == root && !v.whole || !plain(root) || !plain(lanes) || v.Body.Has(ir.OpStore) || slices.ContainsFunc(v.Body.Loops(), unchecked) {
		return nil
	}
	if lanes != root && rowsReadOwnStores(lanes) {
		return nil
	}
	return lanes
}

// rowsReadOwnStores reports whether all the columns of a row load the same element
// of an array that they store to. One thread could load it after another has stored it.
func rowsReadOwnStores(columns *ir.Value) bool {
	polys := analysis.Polys{}
	return columns.Block.Find(func(load *ir.Value) bool {
		return load.Op == ir.OpLoad && !slices.Contains(polys.Of(load.Args[1]).Factors(), columns.Counter()) &&
			columns.Body.Find(func(v *ir.Value) bool { return v.Writes() && v.Args[0] == load.Args[0] }) != nil
	}) != nil
}

// buildGrid makes the driver and the body. If lanes is not nil, accesses have
// been moved on the assumption that its iterations are independent too.
func (c *compiler) buildGrid(v version, lanes *ir.Value) *form.Grid {
	if c.fuses() {
		v.Func, lanes = c.rewriteKeeping(v.Func, lanes, fuse)
	}
	root := v.Root()
	if row := v.Body.Find(func(u *ir.Value) bool { return u.Op == ir.OpLoad && u.Kind() == ir.Ptr }); row != nil {
		diag.Refuse(row.Pos, "the rows of a slice of slices lie apart in the host's memory; use one flat slice")
	}
	g := c.newGuard(v, schedule{lanes: ir.Vectorised})
	g.count = g.value(g.Polys.Of(root.Limit()))
	g.shorten(root, g.Int(maxCount))
	columns := g.Int(1)
	if lanes != nil {
		if lanes != root {
			columns = g.trips(lanes)
		}
		g.checkLanes(lanes)
	}
	g.requireIndependent(c.newState(v.Func).allowsInPlace() && !v.reordered)

	o, nest := newOutliner(g), &form.Nest{}
	o.limits[root] = o.pass(g.count, "count")
	o.keepAssumptions()
	extents := map[*ir.Value][]*ir.Value{}
	for _, s := range g.findStreams() {
		ptr := g.Of(s.ptr)
		extents[ptr] = g.addStream(extents[ptr], s)
	}
	results := o.call(nest)
	grid := &form.Grid{Names: nest.Names, Guards: g.checks}
	if grid.Body, grid.Merge = threadBody(nest.Body); !grid.Body.Body.Has(ir.OpLoop) {
		diag.Refuse(root.Pos, "the loop only counts, which leaves threads nothing to do")
	}
	call := results[0].Args[0]
	call.Args = append(call.Args, g.count, columns)
	for _, arg := range call.Args {
		call.Args = append(call.Args, extents[arg]...)
	}
	g.Effect(ir.OpStop, g.OpImm(ir.OpEq, results[0], 0))
	g.SetResults(root, results)
	for _, after := range v.Body.Values[slices.Index(v.Body.Values, root)+1 : len(v.Body.Values)-1] {
		if after.Pure() {
			g.Visit(after)
		}
	}
	grid.Driver = g.Return(g.OfAll(v.Body.Last().Args[1:])...)
	if lanes != nil && lanes != root {
		grid.Columns = grid.Body.Root().Body.Each(ir.OpLoop)[0]
		grid.Shared = sharedLoads(grid)
	}
	return grid
}

// rewriteKeeping runs a pass that leaves the loops as they are, and finds one of them again.
func (c *compiler) rewriteKeeping(f *ir.Func, loop *ir.Value, p pass) (*ir.Func, *ir.Value) {
	made := c.run(f, p)
	if i := slices.Index(f.Body.Loops(), loop); i >= 0 {
		return made, made.Body.Loops()[i]
	}
	return made, nil
}

// checkLanes makes sure that the iterations of a loop can run in any order. The
// vectoriser's checks alone would let one read what a later one stores.
func (g *guard) checkLanes(lanes *ir.Value) {
	g.checkDependences()
	for _, s := range g.findStreams() {
		if s.stored && isAffine(s.base) {
			g.require(g.nested(s, func(d dimension) bool { return d.loop == lanes }))
		}
	}
}

// keepAssumptions leaves in the body the checks that the guard has made, so that a benchmark can turn them back on.
func (o *outliner) keepAssumptions() {
	for v := range o.g.Root().Body.All() {
		if v.Op == ir.OpAssume {
			o.bring(v.Args[0])
			o.bring(v.Args[1])
		}
	}
	o.Hook = func(v *ir.Value) *ir.Value {
		if v.Op == ir.OpAssume && v.Block.Depth > 0 {
			return nil
		}
		return o.rewrite(v)
	}
}

// addStream widens the form.ArrayArgs of an array, which are nil at first, to cover a stream.
func (g *guard) addStream(args []*ir.Value, s *stream) []*ir.Value {
	if args == nil {
		args = []*ir.Value{g.Of(g.extent(s.ptr)), g.Int(math.MaxInt64), g.Int(0), g.Int(math.MaxInt64), g.Int(0), g.False()}
	}
	low, high := g.span(s)
	widen := func(part []*ir.Value) {
		if part[1].Is(0) {
			part[0], part[1] = low, high
		} else {
			part[0], part[1] = g.Op(ir.OpMin, part[0], low), g.Op(ir.OpMax, part[1], high)
		}
	}
	if slices.ContainsFunc(s.accesses, (*ir.Value).Reads) {
		widen(args[1:3])
	}
	if s.stored {
		if args[5] = g.False(); args[4].Is(0) && !slices.ContainsFunc(s.accesses, isGuardedLoad) {
			args[5] = g.fills(s)
		}
		widen(args[3:5])
	}
	return args
}

func isGuardedLoad(v *ir.Value) bool { return v.Op == ir.OpLoad && !v.Args[2].Is(1) }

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
		case !load.ReadOnly || !load.Args[2].Is(1) || !isAffine(offset) || !uses(loops[0]) || row == column:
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

// fills reports whether a stream stores every byte of its span.
func (g *guard) fills(s *stream) *ir.Value {
	stored := map[int64]bool{}
	for _, v := range s.accesses {
		always := v.Writes() && v.Args[2].Is(1)
		for b := v.Block; b.Depth > 1; b = b.Parent {
			always = always && analysis.Rectangular(b.Owner)
		}
		disp, _ := g.Polys.Of(v.Args[1]).Split()
		for i := 0; always && i < accessKind(v).Size(); i++ {
			stored[disp+int64(i)] = true
		}
	}
	if int64(len(stored)) != s.hi-s.lo {
		return g.False()
	}
	dims, _ := g.dimensions(s.base, anyLoop)
	sortByStride(dims)
	full, covered := g.True(), g.Int(s.hi-s.lo)
	for _, d := range dims {
		full = g.Op(ir.OpAnd, full, g.Op(ir.OpEq, covered, g.Op(ir.OpMax, d.stride, g.Op(ir.OpNeg, d.stride))))
		covered = g.Op(ir.OpMul, covered, g.trips(d.loop))
	}
	return full
}
