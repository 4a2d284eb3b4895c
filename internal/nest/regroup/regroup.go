// Package regroup makes the reassociation of float sums and products safe.
//
// Regrouping may only change how a result is rounded. But a partial result can overflow, or
// underflow, where the source's running one does not. Each loop gets the cheapest protection:
//
//   - A loop that does not store is done again in order, if its result is in doubt.
//   - In one that stores, a product stays in order. A sum gets a shadow: a second accumulator, scaled
//     down by a power of two so that it cannot overflow, which serves if the first is not finite.
//     It needs none if its terms are not negative, since no part then exceeds the exact whole.
//   - A running sum (a scan) leaves to the plain loop any iteration in which it is not finite.
//
// A value that none of these protects stays in order, by diag.KeepOrder.
package regroup

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/guard"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/plan"
)

// Check keeps in order a value that cannot be protected.
func Check(c *analysis.Carried) {
	loop, pos := c.Param.Block.Owner, c.Param.Next().Pos
	switch {
	case c.Op == ir.OpMul && (c.Class != analysis.Reduction || !repeatable(loop)):
		diag.KeepOrder(pos, "this product stays in order: regrouped it may overflow, and the loop cannot be done again")
	case c.Class != analysis.Reduction && (loop.Block.Depth > 0 || loop.Body.Has(ir.OpLoop)):
		diag.KeepOrder(pos, "a running sum stays in order unless its loop has a fast path to itself")
	case c.Class == analysis.Serial:
		diag.KeepOrder(pos, "this running sum stays in order, since it is read between its terms")
	}
}

// repeatable reports whether a loop can be done again in order. A running sum would
// then be rounded otherwise, and an index that follows from it would not be the one that was checked.
func repeatable(loop *ir.Value) bool {
	isRunningSum := func(c *analysis.Carried) bool { return c.Class == analysis.Scan && c.Regroups() }
	return !loop.Body.Any((*ir.Value).Writes) && !slices.ContainsFunc(analysis.Classify(loop), isRunningSum)
}

// CheckRunningSums stops a flat loop at an iteration whose running sum is not finite.
// A linear recurrence must decay too.
func CheckRunningSums(f *ir.Func) *ir.Func {
	sums := map[*ir.Value]*analysis.Carried{}
	for _, c := range analysis.Classify(f.Root()) {
		if c.Class == analysis.Scan && c.Regroups() && !f.Root().Body.Has(ir.OpLoop) {
			sums[c.Param.Next()] = c
		}
	}
	if len(sums) == 0 {
		return f
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if sums[v] == nil {
			return nil
		}
		sum := r.Copy(v)
		r.StopUnless(r.IsFinite(sum))
		if factor := sums[v].Factor; factor != nil {
			checkDecay(r.Builder, sum, r.Of(factor))
		}
		return sum
	})
}

// checkDecay stops a linear recurrence unless its factor is one that may be regrouped. It also stops at
// a subnormal value, where the source's rounding may hold for ever what would otherwise decay to zero.
func checkDecay(b *opt.Builder, value, factor *ir.Value) {
	t, size := value.Type, b.Op(ir.OpAbs, factor)
	b.StopUnless(b.Op(ir.OpLe, b.Float(t, analysis.LeastDecay), size))
	b.StopUnless(b.Op(ir.OpLt, size, b.Float(t, 1)))
	isNormal := b.Op(ir.OpLe, b.Float(t, t.Kind.LeastNormal()), b.Op(ir.OpAbs, value))
	// Under a negative factor, the sign of a zero depends on the grouping.
	isSafeZero := b.Op(ir.OpAnd, b.OpImm(ir.OpEq, value, 0), b.Op(ir.OpLt, b.Float(t, 0), factor))
	b.StopUnless(b.Op(ir.OpOr, isNormal, isSafeZero))
}

// Params returns the params of those reductions that regrouping rounds differently.
func Params(carried []*analysis.Carried) (params []*ir.Value) {
	for _, c := range carried {
		if c.Class == analysis.Reduction && c.Regroups() {
			params = append(params, c.Param)
		}
	}
	return params
}

// Rises reports whether a reduction of the outermost loop, which cannot be repeated,
// is a sum of terms that are not negative.
func Rises(p *ir.Value, site *form.Site) bool {
	if repeatable(p.Block.Owner) {
		return false
	}
	// That an exponential is positive shows only before it is inlined.
	return analysis.Rises(p) || p.Init().Op == ir.OpInput &&
		slices.ContainsFunc(site.Unexpanded().Func.Root().Body.Params[1:], func(source *ir.Value) bool {
			return source.Init().Imm == p.Init().Imm && analysis.Rises(source)
		})
}

// RequireRisingSums makes sure that no rising sum of the outermost loop starts low
// enough to make up for a part that overflows. It returns the numbers of their params.
func RequireRisingSums(g *guard.Guard, carried []*analysis.Carried) (safe []int64) {
	for _, p := range Params(carried) {
		if least := map[ir.Kind]float64{ir.F32: -0x1p100, ir.F64: -0x1p966}[p.Kind()]; Rises(p, g.Site) {
			g.Require(g.Op(ir.OpNot, g.Op(ir.OpLt, g.Of(p.Init()), g.Float(p.Type, least))))
			safe = append(safe, p.Imm)
		}
	}
	return safe
}

// ProtectLanes protects the sums and products of a body's vectorised loops, but for the safe params of the outermost.
func ProtectLanes(f *ir.Func, safe []int64, options plan.Options) *ir.Func {
	isSafe := func(p *ir.Value) bool {
		guarded := p.Block.Depth == 1 && slices.Contains(safe, p.Imm)
		return guarded || analysis.Signs{}.NonNegative(p.Init()) && analysis.Rises(p)
	}
	var shadowed []*ir.Value
	for _, loop := range f.Body.Loops() {
		if loop.Body.Role != ir.Vectorised {
			continue
		}
		if sums := Params(analysis.Classify(loop)); repeatable(loop) {
			loop.Body.Redone = len(sums) > 0
		} else {
			shadowed = append(shadowed, slices.DeleteFunc(sums, isSafe)...)
		}
	}
	return ShadowSums(f, shadowed, ir.MaxTrips, options)
}
