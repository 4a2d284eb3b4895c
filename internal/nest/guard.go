package nest

import (
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/plan"
)

// The guard bounds counts and strides by these, so that no extent overflows.
const (
	maxStride     = 1 << 29
	maxCount      = 1 << 30
	maxWholeCount = 1 << 38
)

// guard builds the checks that a driver makes before it runs a nest by a schedule.
type guard struct {
	*opt.Rewriter // into the driver
	*ir.Func
	analysis.Offsets
	site    *form.Site
	options plan.Options
	roles   depend.Schedule
	ranges  *analysis.Ranges

	count  *ir.Value   // of the outermost loop
	counts []*ir.Value // all that count has been shortened to
	ok     *ir.Value
	signs  *ir.Value // negative if any value that must not be is
	checks []string  // what is checked, for the user

	// pinned holds the loads that an earlier run of their window may have stored to, so that they cannot leave it.
	pinned map[*ir.Value]bool
	// inside holds the conditional stores whose cells exist in the iterations that skip them too.
	inside map[*ir.Value]bool
}

// newGuard starts a driver with what precedes the outermost loop.
func newGuard(f *ir.Func, site *form.Site, options plan.Options, roles depend.Schedule) *guard {
	g := &guard{Rewriter: opt.NewRewriter(f), Func: f, Offsets: analysis.NewOffsets(f), ranges: analysis.NewRanges()}
	g.site, g.options, g.roles = site, options, roles
	g.pinned, g.inside = map[*ir.Value]bool{}, map[*ir.Value]bool{}
	g.CopyPrelude(f)
	g.ok, g.signs = g.True(), g.Int(0)
	return g
}

// finish ends the checks with a Stop for when one fails, or fewer than least iterations are left.
func (g *guard) finish(least int64) {
	g.require(g.Op(ir.OpLe, g.Int(0), g.signs))
	if least > 0 {
		g.require(g.Op(ir.OpLe, g.Int(least), g.count))
	}
	if g.ok.Is(0) {
		diag.Refuse(g.Root().Pos, "the loop's accesses always overlap or go out of range")
	}
	g.Effect(ir.OpStop, g.Op(ir.OpNot, g.ok))
}

// outputs returns what the function returns, given the results of its outermost loop.
func (g *guard) outputs(results []*ir.Value) []*ir.Value {
	g.SetResults(g.Root(), results)
	for _, after := range g.Epilogue() {
		if after.Pure() {
			g.Visit(after)
		}
	}
	return g.OfAll(g.Body.Last().Args)
}

// require makes the guard fail unless a condition holds.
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

func (g *guard) describe(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(g.checks, text) {
		g.checks = append(g.checks, text)
	}
}

// name returns what the user calls the array of a pointer.
func (g *guard) name(ptr *ir.Value) string { return g.site.Inputs[ptr.Array().Imm].Name }

// value computes a polynomial of what precedes the nest.
func (g *guard) value(p analysis.Poly) *ir.Value { return p.Build(g, g.Of) }

// limit returns how many iterations of the outermost loop remain.
func (g *guard) limit() *ir.Value { return g.value(g.Polys.Of(g.Root().Limit())) }

// extent returns the input that holds the size of an array in bytes.
func (g *guard) extent(ptr *ir.Value) *ir.Value { return g.Inputs[g.site.Inputs[ptr.Imm].Extent] }

// shorten lets a loop run at most most iterations. The outermost is cut short
// if the plain loop can go on from there. For any other, the guard fails.
func (g *guard) shorten(loop, most *ir.Value) {
	if loop == g.Root() && !loop.Body.Independent {
		g.setCount(g.Op(ir.OpMin, g.count, most))
	} else {
		g.require(g.Op(ir.OpLe, g.trips(loop), most))
	}
}

// setCount makes a run of the outermost loop shorter.
func (g *guard) setCount(count *ir.Value) { g.count, g.counts = count, append(g.counts, count) }

// trips returns the most iterations that a loop runs.
func (g *guard) trips(loop *ir.Value) *ir.Value {
	switch full := analysis.FullLimit(loop); {
	case loop == g.Root():
		return g.count
	case loop.Limit().Block.Depth == 0:
		return g.Of(loop.Limit())
	case full.Block.Depth == 0:
		return g.OpImm(ir.OpMax, g.OpImm(ir.OpMin, g.Of(full), ir.MaxTrips), 1)
	}
	return g.Int(ir.MaxTrips)
}
