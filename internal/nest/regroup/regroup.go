package regroup

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/guard"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/plan"
)

// Regrouping a float sum or product may only round it. But a partial result can overflow,
// or underflow, where the source's running one does not. Each loop gets the cheapest cure:
//
//   - A loop that does not store is done again in order, if its result is in doubt.
//   - In one that stores, a product stays in order and a sum has a shadow that is scaled down,
//     unless its terms are not negative, so that no part exceeds the exact whole.
//   - A running sum leaves to the plain loop any iteration in which it is not finite.

// CheckCurable keeps in order a value that has no cure.
func CheckCurable(c *analysis.Carried) {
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
	return loop.Body.Find((*ir.Value).Writes) == nil &&
		!slices.ContainsFunc(analysis.Classify(loop), func(c *analysis.Carried) bool { return c.Class == analysis.Scan && c.Regroups() })
}

// CheckRunningSums stops a flat loop at an iteration whose running sum is not finite.
func CheckRunningSums(f *ir.Func) *ir.Func {
	var sums []*ir.Value
	for _, c := range analysis.Classify(f.Root()) {
		if c.Class == analysis.Scan && c.Regroups() && !f.Root().Body.Has(ir.OpLoop) {
			sums = append(sums, c.Param.Next())
		}
	}
	if sums == nil {
		return f
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if !slices.Contains(sums, v) {
			return nil
		}
		sum := r.Copy(v)
		r.Effect(ir.OpStop, r.Op(ir.OpNot, r.IsFinite(sum)))
		return sum
	})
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

// Rises reports whether a reduction of the outermost loop, which cannot be repeated, is a sum of terms that are not negative.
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

// CureLanes gives each vectorised loop of a body its cure. Some params of the outermost need none.
func CureLanes(f *ir.Func, safe []int64, options plan.Options) *ir.Func {
	isSafe := func(p *ir.Value) bool {
		return p.Block.Depth == 1 && slices.Contains(safe, p.Imm) || analysis.Signs{}.NonNegative(p.Init()) && analysis.Rises(p)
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

// ShadowSums carries beside each of some sums a copy that is scaled down, so that it cannot
// overflow in a number of iterations. The copy serves where the sum has not come out finite.
func ShadowSums(f *ir.Func, sums []*ir.Value, iterations float64, options plan.Options) *ir.Func {
	if len(sums) == 0 {
		return f
	}
	s := shadower{options: options, scales: map[*ir.Value]float64{}, shadows: map[*ir.Value]*ir.Value{}}
	for _, p := range sums {
		links := analysis.Links(p)
		_, exponent := math.Frexp(iterations * float64(len(links)))
		for link := range links {
			s.scales[link] = math.Ldexp(1, -exponent)
		}
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		switch {
		case v.Op == ir.OpLoop:
			return s.loop(r, v)
		case v.Op == ir.OpResult && s.scales[v] != 0:
			s.shadows[v] = s.shadows[v.Args[0].Body.Params[v.Imm]]
		case s.scales[v] != 0:
			s.shadows[v] = s.link(r, v)
		}
		return nil
	})
}

type shadower struct {
	options plan.Options
	scales  map[*ir.Value]float64   // for each link of a sum
	shadows map[*ir.Value]*ir.Value // of each link; for a param whose loop has ended, of its result
}

func (s shadower) loop(r *opt.Rewriter, v *ir.Value) *ir.Value {
	params := slices.DeleteFunc(slices.Clone(v.Body.Params), func(p *ir.Value) bool { return s.scales[p] == 0 })
	loop := r.Reopen(v)
	for _, p := range params {
		init := s.shadows[p.Init()]
		if init == nil {
			init = r.Op(ir.OpMul, r.Of(p.Init()), r.Float(p.Type, s.scales[p]))
		}
		s.shadows[p] = r.Carry(loop, init)
	}
	nexts := r.CopyBlock(v.Body)
	for _, p := range params {
		nexts = append(nexts, s.shadows[p.Next()])
	}
	results := r.Close(nexts...)
	for i, p := range params {
		if s.shadows[p] = results[len(v.Body.Params)+i]; s.scales[p.Init()] == 0 {
			unscaled := r.Op(ir.OpMul, s.shadows[p], r.Float(p.Type, 1/s.scales[p]))
			results[p.Imm] = r.Op(ir.OpSelect, r.IsFinite(results[p.Imm]), results[p.Imm], unscaled)
		}
	}
	return r.SetResults(v, results)
}

// link returns the shadow of one step of a sum.
func (s shadower) link(r *opt.Rewriter, v *ir.Value) *ir.Value {
	scale, args := r.Float(v.Type, s.scales[v]), r.OfAll(v.Args)
	switch v.Op {
	case ir.OpSelect:
		return r.Op(v.Op, args[0], s.shadows[v.Args[1]], s.shadows[v.Args[2]])
	case ir.OpMulAdd:
		return r.Op(v.Op, r.Op(ir.OpMul, args[0], scale), args[1], s.shadows[v.Args[2]])
	case ir.OpSub:
		scale = r.Op(ir.OpNeg, scale)
	}
	sum := slices.IndexFunc(v.Args, func(arg *ir.Value) bool { return s.scales[arg] != 0 })
	if s.options.Reproducible {
		return r.Op(ir.OpAdd, r.Op(ir.OpMul, args[1-sum], scale), s.shadows[v.Args[sum]])
	}
	return r.Op(ir.OpMulAdd, args[1-sum], scale, s.shadows[v.Args[sum]])
}
