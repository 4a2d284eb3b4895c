package planner

import (
	"cmp"
	"math"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/plan"
)

const (
	// A call may lose this share of the plain loop's time, beside the cycles that any call may.
	tolerance = 0.1
	// guardRate is how many operations of a guard run in a cycle.
	guardRate = 3.5
	// bareCallCycles is what a call costs beyond its guard and what any call may lose.
	bareCallCycles = 3
	// scalarTailCycles is what it costs to go from lanes to scalars, and to find how many are left.
	scalarTailCycles = 14
	// maskedStoreCycles is what a masked tail's store takes on AMD cores before Zen 4.
	maskedStoreCycles = 12
)

// RaiseMinLen leaves to the plain loop the counts at which a flat loop's modelled gain does not repay its guard.
func (pl *Planner) RaiseMinLen() {
	nest, root := pl.Nest, pl.Nest.Body.Root()
	// The gain of a loop of constant length has allowed for the call.
	if root.Body.Has(ir.OpLoop) || nest.MinLen == 1 || pl.reproducible || root.Body.Constant > 0 {
		return
	}
	plain := nest.Plain / root.Body.Trips
	// The gain may be as much less than modelled as the margins allow for.
	gain := pl.Gain() / leastGain / pl.bestFor(pl.tile(plan.Plan{ISA: reference})).margin(plan.Plan{ISA: reference})
	saved := plain * max(1-1/gain, tolerance)
	overhead := bareCallCycles + float64(operations(cmp.Or(nest.Once, nest.Driver)))/guardRate
	least := 0
	for _, loop := range pl.search(plan.Plan{ISA: reference}).loops {
		if loop.Tail == plan.ScalarTail {
			overhead, least = overhead+scalarTailCycles, 2*loop.Lanes // the widest target gains nothing on fewer
		} else if loop.Tail == plan.MaskedTail && root.Body.Has(ir.OpStore) {
			overhead += maskedStoreCycles
		}
	}
	least = max(least, int(math.Ceil(overhead/saved)))
	if least <= nest.MinLen {
		return
	}
	nest.MinLen = least
	for _, driver := range []**ir.Func{&nest.Driver, &nest.Ranged, &nest.Once} {
		if *driver != nil {
			*driver = withMinLen(*driver, least)
		}
	}
}

// operations counts what a driver always does.
func operations(driver *ir.Func) (count int) {
	for _, v := range driver.Body.Values {
		if v.Op != ir.OpConst && v.Kind() != ir.Bool || v.Op.Compares() {
			count++
		}
	}
	return count
}

func withMinLen(driver *ir.Func, least int) *ir.Func {
	return opt.Rewrite(driver, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op != ir.OpStop || v.Imm != ir.ForGood || v.Args[0].Op != ir.OpLt || v.Args[0].Args[1].Op != ir.OpConst {
			return nil
		}
		r.StopForGood(r.OpImm(ir.OpLt, r.Of(v.Args[0].Args[0]), int64(least)))
		return opt.Dropped
	})
}
