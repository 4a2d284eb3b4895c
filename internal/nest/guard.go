package nest

import (
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// The guard bounds counts and strides by these, so that no extent overflows.
const (
	maxStride      = 1 << 29
	maxCount       = 1 << 30
	maxFixedStride = 1 << 20
	maxWholeCount  = 1 << 38
)

// guard builds the checks that the driver makes in Go. Where a check depends on
// how far the outermost loop runs, it shortens the run instead of failing.
type guard struct {
	*ir.Rewriter // into the driver
	*compiler
	version
	offsets
	roles  schedule
	ranges *analysis.Ranges

	count  *ir.Value   // of the outermost loop
	counts []*ir.Value // all that count has been shortened to
	ok     *ir.Value
	signs  *ir.Value // negative if any value that must not be is
	checks []string
}

func (g *guard) require(cond *ir.Value) { g.ok = g.Op(ir.OpAnd, g.ok, cond) }

func (g *guard) requireNonNegative(v *ir.Value) {
	if g.ranges.Of(v).Lo < 0 {
		g.signs = g.Op(ir.OpOr, g.signs, v)
	}
}

// requireBetween requires least <= v <= most.
func (g *guard) requireBetween(v *ir.Value, least, most int64) {
	if r := g.ranges.Of(v); r.Lo < least || r.Hi > most {
		g.require(g.Op(ir.OpInRange, g.OpImm(ir.OpSub, v, least), g.Int(most-least+1)))
	}
}

func (g *guard) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(g.checks, text) {
		g.checks = append(g.checks, text)
	}
}

func (g *guard) value(p analysis.Poly) *ir.Value { return p.Build(g.Builder, g.Of) }

// shorten lets a loop run at most most iterations.
func (g *guard) shorten(loop, most *ir.Value) {
	if loop == g.Root() && !g.whole {
		g.setCount(g.Op(ir.OpMin, g.count, most))
	} else {
		g.require(g.Op(ir.OpLe, g.trips(loop), most))
	}
}

func (g *guard) setCount(count *ir.Value) { g.count, g.counts = count, append(g.counts, count) }

// trips returns the most iterations that a loop runs.
func (g *guard) trips(loop *ir.Value) *ir.Value {
	switch {
	case loop == g.Root():
		return g.count
	case loop.Limit().Block.Depth == 0:
		return g.Of(loop.Limit())
	case fullLimit(loop).Block.Depth == 0:
		return g.OpImm(ir.OpMax, g.OpImm(ir.OpMin, g.Of(fullLimit(loop)), ir.MaxTrips), 1)
	}
	return g.Int(ir.MaxTrips)
}

// dimension is how an offset moves with one loop.
type dimension struct {
	loop   *ir.Value
	stride *ir.Value
}

// dimensions takes from p the terms of the loops that among selects.
func (g *guard) dimensions(p analysis.Poly, among func(loop *ir.Value) bool) (dims []dimension, rest analysis.Poly) {
	for _, f := range slices.Backward(p.Factors()) {
		if !f.IsCounter() || !among(f.Block.Owner) {
			continue
		}
		var stride analysis.Poly
		stride, p = p.Divide(f)
		d := dimension{f.Block.Owner, g.value(stride)}
		if c, ok := d.stride.Const(); !ok || max(c, -c) > maxFixedStride {
			g.requireBetween(d.stride, -maxStride, maxStride)
			g.shorten(d.loop, g.Int(maxCount))
		}
		dims = append(dims, d)
	}
	return dims, p
}

// reach returns how far below and above its start an offset goes.
func (g *guard) reach(dims []dimension) (below, above *ir.Value) {
	below, above = g.Int(0), g.Int(0)
	for _, d := range dims {
		steps := g.OpImm(ir.OpSub, g.trips(d.loop), 1)
		below = g.Op(ir.OpAdd, below, g.Op(ir.OpMul, steps, g.OpImm(ir.OpMin, d.stride, 0)))
		above = g.Op(ir.OpAdd, above, g.Op(ir.OpMul, steps, g.OpImm(ir.OpMax, d.stride, 0)))
	}
	return below, above
}

func anyLoop(*ir.Value) bool { return true }

// checkAssumptions proves every Assume, as the two conditions index >= 0 and
// length-1-index >= 0. Of those that differ by a constant it keeps the tightest.
func (g *guard) checkAssumptions() {
	var forms []analysis.Poly
	found, highest := map[string]int{}, map[int]int64{} // of the indices of each form, the greatest constant
	add := func(p analysis.Poly) int {
		c, rest := p.Split()
		key := rest.Key()
		if max(c, -c) > 1<<40 {
			key = p.Key()
		}
		if i, ok := found[key]; !ok {
			found[key], forms = len(forms), append(forms, p)
		} else if old, _ := forms[i].Split(); c < old {
			forms[i] = p
		}
		return found[key]
	}
	addCheck := func(index, length analysis.Poly) {
		c, _ := index.Split()
		form := add(index)
		if old, ok := highest[form]; !ok || old < c {
			highest[form] = c
		}
		add(length.Sub(index).Sub(analysis.Constant(1)))
	}
	stopping := stops(g.Root())
	for v := range g.Body.All() {
		if v.Op == ir.OpLoad && v.Reach > 0 && v.Args[0].Op == ir.OpInput && !isAffine(g.Polys.Of(v.Args[1])) {
			// A small table may be read whole.
			g.require(g.Op(ir.OpLe, g.Int(int64(v.Origin+v.Reach)), g.Of(g.extent(v.Args[0]))))
		}
		switch {
		case v.Op == ir.OpStop && v.Block.Depth == 0:
			g.require(g.Op(ir.OpNot, g.Of(v.Args[0])))
		case v.Op == ir.OpLoad && v.Block.Depth > 0 && !v.Args[2].Is(1) && v.Args[0].Op == ir.OpInput:
			// Lanes that must not load may read the first element instead.
			g.require(g.Op(ir.OpLe, g.Int(int64(v.Element)), g.Of(g.extent(v.Args[0]))))
		case v.Op == ir.OpAssume:
			if length := v.Args[1]; isRowLength(length, g.Polys) {
				g.Set(length, g.shortestRow(length, nil, nil))
			}
			addCheck(g.Polys.Of(v.Args[0]), g.Polys.Of(v.Args[1]))
		case v.Op == ir.OpStore && stopping:
			// A filter needs room for every iteration, also if its own check has stayed a Stop.
			if offset, lagging := g.bounding(v.Args[1]); lagging && isAffine(offset) {
				addCheck(offset, g.Polys.Of(g.extent(v.Args[0])).Sub(analysis.Constant(int64(accessKind(v).Size()-1))))
			}
		}
	}
	for i, form := range forms {
		g.checkNonNegative(form)
		least, _ := form.Split()
		if most, isIndex := highest[i]; isIndex && most > least {
			// The highest index must not have wrapped either.
			_, start := g.dimensions(form, anyLoop)
			g.requireNonNegative(g.OpImm(ir.OpAdd, g.value(start), most-least))
		}
	}
	if len(forms) > 0 {
		g.note("bounds")
	}
}

// checkNonNegative requires p >= 0 throughout the nest. The value at the first
// iteration is checked too, since the least one could come from wrapping.
func (g *guard) checkNonNegative(p analysis.Poly) {
	dims, start := g.dimensions(p, anyLoop)
	var outermost *ir.Value
	dims = slices.DeleteFunc(dims, func(d dimension) bool {
		if d.loop == g.Root() {
			outermost = d.stride
		}
		return d.loop == g.Root()
	})
	first := g.value(start)
	below, _ := g.reach(dims)
	least := g.Op(ir.OpAdd, first, below)
	if outermost == nil || !outermost.Is(-1) || len(dims) > 0 {
		g.requireNonNegative(first)
		g.requireNonNegative(least)
	}
	if outermost == nil || g.ranges.Of(outermost).Lo >= 0 {
		return
	}
	if outermost.Op == ir.OpConst {
		g.shorten(g.Root(), g.OpImm(ir.OpAdd, g.Op(ir.OpDiv, least, g.Op(ir.OpNeg, outermost)), 1))
		return
	}
	// Dividing is slow, so it is done only when the last iteration is out of range.
	last := g.Op(ir.OpAdd, least, g.Op(ir.OpMul, g.OpImm(ir.OpSub, g.count, 1), g.OpImm(ir.OpMin, outermost, 0)))
	g.shorten(g.Root(), g.If(g.OpImm(ir.OpLt, last, 0), []*ir.Value{g.count}, func() []*ir.Value {
		return []*ir.Value{g.OpImm(ir.OpAdd, g.Op(ir.OpDiv, least, g.Op(ir.OpNeg, outermost)), 1)}
	})[0])
}

// shortestRow returns the least length among the rows whose headers a load
// reads, or -1 if one of them meets the bytes from low to high.
func (g *guard) shortestRow(header, low, high *ir.Value) *ir.Value {
	if header.Args[0].Op != ir.OpInput || !isAffine(g.Polys.Of(header.Args[1])) || header.Element != 24 {
		ir.Refuse(header.Pos, "which rows of this slice of slices the loop uses is not known in advance")
	}
	dims, start := g.dimensions(g.Polys.Of(header.Args[1]), anyLoop)
	below, above := g.reach(dims)
	first := g.OpImm(ir.OpSub, g.value(start), int64(header.Before))
	args := []*ir.Value{g.Of(header.Args[0]), g.Of(g.extent(header.Args[0])), g.Op(ir.OpAdd, first, below), g.Op(ir.OpAdd, first, above)}
	if low == nil {
		low, high = g.Int(0), g.Int(0)
	}
	return g.Make(ir.Value{Op: ir.OpRows, Type: ir.Scalar(ir.I64), Args: append(args, low, high), Imm: int64(header.RowElement)})
}

// extent returns the input that holds the size of an array in bytes.
func (g *guard) extent(ptr *ir.Value) *ir.Value { return g.Inputs[g.site.Inputs[ptr.Imm].Extent] }
