package lanes

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
)

// alwaysPays reports whether the plain loop must be left as little as can be. In a reproducible kernel it would
// call package math, whose bits differ between machines, and no plain loop stands behind a look-ahead.
func (g driver) alwaysPays() bool {
	return g.Options.Reproducible && g.Site.Approximates || g.Site.LooksAhead
}

// mayDecline reports whether a call may be left to the plain loop for speed's sake alone.
// A reproducible kernel would then give other bits than it is known to.
func (g driver) mayDecline() bool { return !g.Options.Reproducible && !g.Site.LooksAhead }

// watchesRows reports whether a nest is rows of unknown length, done one after another.
func (g driver) watchesRows() bool {
	isKnown := func(loop *ir.Value) bool { return loop.Body.Has(ir.OpLoop) || analysis.Counted(loop) }
	return g.mayDecline() && g.Roles[g.Root()] == ir.Sequential && !slices.ContainsFunc(g.Root().Body.Loops(), isKnown)
}

// leaveShortCalls gives up on a loop that has too little left to do to repay a call.
// A range of at most some iterations is not judged by its work, lest the results depend on how threads cut it.
func (g driver) leaveShortCalls(limit, most *ir.Value, minLen int) {
	root := g.Root()
	if !root.Body.Has(ir.OpLoop) {
		g.StopForGood(g.OpImm(ir.OpLt, limit, int64(minLen)))
		return
	}
	g.StopForGood(g.OpImm(ir.OpLt, limit, 1))
	if !g.mayDecline() || g.Limit().Is(ir.I64.Greatest()) {
		return
	}
	overhead := int64(nestCost + streamCost*len(depend.Streams(g.Func, g.Offsets)))
	small := g.OpImm(ir.OpLt, g.Op(ir.OpMul, limit, g.saving(root, g.Roles[root] == ir.Vectorised)), overhead)
	if root.Body.Has(ir.OpPause) && g.watchesRows() {
		small = g.OpImm(ir.OpLt, limit, form.PayingRows)
	}
	g.StopForGood(g.Op(ir.OpAnd, small, g.OpImm(ir.OpEq, most, ir.I64.Greatest())))
}

// saving guesses how many operations of the plain loop the fast path saves in one iteration of a nest.
// Only the innermost loops count, less what it costs to start and end each vectorised loop.
func (g driver) saving(loop *ir.Value, inLanes bool) *ir.Value {
	if !loop.Body.Has(ir.OpLoop) {
		each := int64(operationsPerCycle * g.plain.Each[loop.Pos])
		if each = max(each, int64(operations(loop))); !inLanes {
			each = (each + 2) / 3
		} else if g.scatters(loop) {
			each = int64(operations(loop)+5) / 6 // short runs of the plain loop overlap, whatever they carry
		}
		return g.Int(each)
	}
	saved, stall := g.Int(0), int64(0)
	for _, inner := range loop.Body.Each(ir.OpLoop) {
		vectorised := g.Roles[inner] == ir.Vectorised
		saved = g.Op(ir.OpAdd, saved, g.Op(ir.OpMul, g.usualTrips(inner), g.saving(inner, inLanes || vectorised)))
		if vectorised {
			saved = g.OpImm(ir.OpSub, saved, startCost+foldCost*int64(len(inner.Body.Params)-1))
			stall = max(stall, g.stall(inner))
		}
	}
	return g.OpImm(ir.OpSub, saved, stall)
}

// scatters reports whether a loop stores along rows of which each lane has its own.
func (g driver) scatters(loop *ir.Value) bool {
	lanes := g.Roles.Window(loop, nil)
	return g.Roles[lanes] == ir.Vectorised && slices.ContainsFunc(loop.Body.Each(ir.OpStore), func(v *ir.Value) bool {
		stride, _ := g.Polys.Of(v.Args[1]).Divide(lanes.Counter())
		_, fixed := stride.Const()
		return !fixed
	})
}

// stall returns what a run of a vectorised inner loop loses if it loads what has just been stored, by elements or
// by vectors that lay otherwise. The load waits until that reaches the cache. After a store
// outside the loop, which usually takes the loop's result, nothing overlaps the wait.
func (g driver) stall(inner *ir.Value) (lost int64) {
	for _, e := range depend.Of(g.Func, g.Offsets) {
		step, fixed := e.Store.Stride(inner.Block.Owner).Const()
		switch {
		case !fixed || step == 0 || e.Store.Ptr != e.Other.Ptr || len(e.Other.In(inner).Accesses) == 0:
		case !e.Store.Stores()[0].In(inner):
			return stallCost
		case ir.Magnitude(step) < 16 && e.Store != e.Other:
			lost = stallCost / 9
		}
	}
	return lost
}

// usualTrips guesses the length of an inner loop.
func (g driver) usualTrips(loop *ir.Value) *ir.Value {
	switch {
	case analysis.Rectangular(loop):
		return g.Of(loop.Limit())
	case analysis.Counted(loop):
		return g.OpImm(ir.OpShr, g.Trips(loop), 1)
	}
	return g.Int(analysis.OpenTrips)
}

// lead returns how many iterations the plain loop does first. A loop that ends on its data often ends at once.
func (g driver) lead(minLen int) int {
	if !g.mayDecline() || g.Root().Body.Has(ir.OpLoop) || !analysis.EndsOnData(g.Site.Unexpanded().Func.Root()) {
		return 0
	}
	return min(minLen, longestLead)
}

// operations guesses the cost of one iteration of a flat plain loop.
func operations(loop *ir.Value) int {
	count := 1
	for _, u := range loop.Body.Values {
		addresses := u.Kind().IsInt() && u.Op.OneOf(ir.OpAdd, ir.OpMul, ir.OpConvert)
		if u.Op != ir.OpAssume && !depend.IsFact(u) && !addresses {
			count++
		}
	}
	return count
}

// minLen returns the count from which a call pays for itself.
func (g driver) minLen() int {
	root := g.Root()
	switch flat, vectorised := !root.Body.Has(ir.OpLoop), g.Roles[root] == ir.Vectorised; {
	case g.alwaysPays() || !flat && !vectorised:
		return 1
	case !flat:
		return 2
	case !vectorised:
		return max(min(scalarCallCost/operations(root), 48), 4)
	}
	cost, least, polys := operations(root), 4, analysis.Polys{}
	for _, u := range root.Body.Values {
		if u.IsAccess() {
			// Interleaved fields need a whole register of each.
			stride, _, _ := polys.Of(u.Args[1]).Stride(root)
			if step, ok := stride.Const(); ok && ir.Magnitude(step) > int64(u.AccessKind().Size()) {
				least = max(least, 32/u.AccessKind().Size())
			}
		}
	}
	if cost > heavyLoop {
		return least
	}
	most := 8
	// A plain reduction overlaps with the code around it, which a vector's final fold does not.
	hasSetUp := func(c *analysis.Carried) bool { return c.Class != analysis.Reduction }
	if len(root.Body.Params) > 1 && cost <= 6 || slices.ContainsFunc(analysis.Classify(root), hasSetUp) {
		most = 16
	}
	return max(min((callCost+carriedCost*(len(root.Body.Params)-1))/cost, most), least)
}

// What a call costs, and each carried value in it, in operations of the plain loop.
const (
	callCost    = 80
	carriedCost = 40
	heavyLoop   = 32

	scalarCallCost = 240 // since scalar code saves about a third of each iteration
	nestCost       = 70  // with the guard of a nest
	streamCost     = 45
)

// What a run of an inner loop costs in lanes, in the same operations.
const (
	startCost = 15
	foldCost  = 25 // for each value that it carries
	stallCost = 440

	operationsPerCycle = 4
)

// longestLead is in iterations.
const longestLead = 8
