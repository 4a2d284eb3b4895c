package nest

import (
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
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
	*opt.Rewriter // into the driver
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

	// overwritten holds the loads that may be in place, in a loop that runs more than once.
	overwritten []*ir.Value
	// inside holds the conditional stores whose cells exist in the iterations that skip them too.
	inside []*ir.Value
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

// extent returns the input that holds the size of an array in bytes.
func (g *guard) extent(ptr *ir.Value) *ir.Value { return g.Inputs[g.site.Inputs[ptr.Imm].Extent] }
