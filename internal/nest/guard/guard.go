// Package guard does loop versioning: it builds, as IR, the run-time checks under which a nest may
// run by a schedule. Where they fail the plain loop runs, so a check may be too strict but never lax.
//
// The fast version is safe for these reasons:
//
//  1. Passes leave all that they rely on in the IR, as OpAssume, OpStop or the dependence graph.
//  2. An assumed index is affine in the counters, so it is extreme at a corner of the iteration space.
//     RequireAssumptions tests those corners, and that whatever lanes touch speculatively exists.
//  3. Accesses change places only within one run of a window, or a block whose stores have sunk. For each
//     edge RequireLegal shows that the order is kept, or requires the two ranges of addresses to be
//     disjoint (Banerjee's test) or the dependence distance to be no shorter than the run.
//  4. Strides are bounded here and trip counts by the caller, so no extent in those tests overflows.
//  5. A check that depends on the outermost trip count may shorten the run instead of failing. Count
//     only falls, a check that holds for a run holds for its prefixes, and the plain loop does the rest.
//
// The guard stores nothing, and its Stops precede the call, so failing has no effect.
package guard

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
	maxStride     = 1 << 29 // of a stride that is not a small constant
	MaxCount      = 1 << 30 // of a loop that has such a stride
	MaxWholeCount = 1 << 38 // of an outermost loop whose strides are all within analysis.MaxFixedStride
)

// Guard builds the checks that a driver makes before it runs a nest by a schedule.
type Guard struct {
	*opt.Rewriter // into the driver
	*ir.Func
	analysis.Offsets
	Site    *form.Site
	Options plan.Options
	Roles   depend.Schedule
	Ranges  *analysis.Ranges

	Count  *ir.Value   // of the outermost loop
	Counts []*ir.Value // all that Count has been shortened to
	ok     *ir.Value
	signs  *ir.Value // negative if any value that must not be is
	Checks []string  // what is checked, for the user

	withinArrays []*ir.Value // the conditions on two places in one array

	longest map[*ir.Value]*ir.Value // the most iterations of each triangular loop
	lengths map[*ir.Value]bool      // the values that RequireRuns has shown to be positive and modest

	// Pinned holds the loads that an earlier run of their window may have stored to, so that they cannot leave it.
	Pinned map[*ir.Value]bool
	// Apart is the shortest distance of a flow within one array, in iterations of a flat outermost loop; or nil.
	Apart *ir.Value
	// Stutters says that an overlap may cut every run short, and not only one.
	Stutters bool
	// Inside holds the conditional stores whose elements exist in the iterations that skip them too.
	Inside map[*ir.Value]bool
}

// New starts a driver with what precedes the outermost loop.
func New(f *ir.Func, site *form.Site, options plan.Options, roles depend.Schedule) *Guard {
	g := &Guard{Rewriter: opt.NewRewriter(f), Func: f, Offsets: analysis.NewOffsets(f), Ranges: analysis.NewRanges()}
	g.Site, g.Options, g.Roles = site, options, roles
	g.Pinned, g.Inside = map[*ir.Value]bool{}, map[*ir.Value]bool{}
	g.longest, g.lengths = map[*ir.Value]*ir.Value{}, map[*ir.Value]bool{}
	g.CopyPrelude(f)
	g.ok, g.signs = g.True(), g.Int(0)
	return g
}

// Finish ends the checks with a Stop for when one fails, or fewer than least iterations are left.
func (g *Guard) Finish(least int64) { g.StopIfFailed(least, 0) }

// StopIfFailed is Finish for the checks so far, with the Imm of their Stop.
func (g *Guard) StopIfFailed(least, outlook int64) {
	g.Require(g.Op(ir.OpLe, g.Int(0), g.signs))
	if least > 0 {
		g.Require(g.Op(ir.OpLe, g.Int(least), g.Count))
	}
	if g.ok.Is(0) {
		diag.Refuse(g.Root().Pos, "the loop's accesses always overlap or go out of range")
	}
	g.Make(ir.Value{Op: ir.OpStop, Imm: outlook, Args: []*ir.Value{g.Op(ir.OpNot, g.ok)}})
	g.ok, g.signs = g.True(), g.Int(0)
}

// Tested returns the values of the driver on which its checks so far, and the count, depend.
func (g *Guard) Tested() map[*ir.Value]bool {
	tested := map[*ir.Value]bool{}
	var mark func(values ...*ir.Value)
	mark = func(values ...*ir.Value) {
		for _, v := range values {
			if v == nil || tested[v] {
				continue
			}
			tested[v] = true
			if mark(v.Args...); v.Body != nil {
				mark(v.Body.Values...)
			}
		}
	}
	mark(g.ok, g.signs, g.Count)
	for b := g.Block(); b != nil; b = b.Parent {
		mark(b.Each(ir.OpStop)...)
	}
	return tested
}

// Outputs returns what the function returns, given the results of its outermost loop.
func (g *Guard) Outputs(results []*ir.Value) []*ir.Value {
	g.SetResults(g.Root(), results)
	for _, after := range g.Epilogue() {
		if after.Pure() {
			g.Visit(after)
		}
	}
	return g.OfAll(g.Body.Last().Args)
}

// Require makes the guard fail unless a condition holds.
func (g *Guard) Require(cond *ir.Value) { g.ok = g.Op(ir.OpAnd, g.ok, cond) }

func (g *Guard) requireNonNegative(v *ir.Value) {
	if g.Ranges.Of(v).Lo < 0 {
		g.signs = g.Op(ir.OpOr, g.signs, v)
	}
}

// RequireBetween requires least <= v <= most.
func (g *Guard) RequireBetween(v *ir.Value, least, most int64) {
	if r := g.Ranges.Of(v); r.Lo < least || r.Hi > most {
		g.Require(g.Op(ir.OpInRange, g.OpImm(ir.OpSub, v, least), g.Int(most-least+1)))
	}
}

func (g *Guard) describe(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(g.Checks, text) {
		g.Checks = append(g.Checks, text)
	}
}

// Name returns what the user calls the array of a pointer.
func (g *Guard) Name(ptr *ir.Value) string { return g.Site.Inputs[ptr.Array().Imm].Name }

// Value computes a polynomial of what precedes the nest.
func (g *Guard) Value(p analysis.Poly) *ir.Value { return p.Build(g, g.Of) }

// Limit returns how many iterations of the outermost loop remain.
func (g *Guard) Limit() *ir.Value { return g.Value(g.Polys.Of(g.Root().Limit())) }

// Extent returns the input that holds the size of an array in bytes.
func (g *Guard) Extent(ptr *ir.Value) *ir.Value { return g.Inputs[g.Site.Inputs[ptr.Imm].Extent] }

// Shorten lets a loop run at most most iterations. The outermost is cut short
// if the plain loop can go on from there. For any other, the guard fails.
func (g *Guard) Shorten(loop, most *ir.Value) {
	if loop == g.Root() && !loop.Body.Independent {
		g.SetCount(g.Op(ir.OpMin, g.Count, most))
	} else {
		g.Require(g.Op(ir.OpLe, g.Trips(loop), most))
	}
}

// SetCount makes a run of the outermost loop shorter.
func (g *Guard) SetCount(count *ir.Value) { g.Count, g.Counts = count, append(g.Counts, count) }

// Trips returns the most iterations that a loop runs.
func (g *Guard) Trips(loop *ir.Value) *ir.Value {
	switch full, _ := analysis.FullLimit(loop); {
	case loop == g.Root():
		return g.Count
	case loop.Limit().Block.Depth == 0:
		return g.Of(loop.Limit())
	case full.Block.Depth == 0:
		return g.OpImm(ir.OpMax, g.OpImm(ir.OpMin, g.CappedLimit(loop), ir.MaxTrips), 1)
	case loop.Body.Triangular:
		return g.longestRun(loop)
	}
	return g.Int(ir.MaxTrips)
}

// CappedLimit returns the limit that a bounded inner loop has unless it is skipped.
func (g *Guard) CappedLimit(loop *ir.Value) *ir.Value {
	full, caps := analysis.FullLimit(loop)
	limit := g.Of(full)
	for _, most := range caps {
		limit = g.Op(ir.OpMin, limit, g.Of(most))
	}
	return limit
}
