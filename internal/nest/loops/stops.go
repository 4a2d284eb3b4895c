package loops

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/cost"
	"github.com/kerngen/kerngen/internal/opt"
)

// CapLoops bounds the inner loops whose length the guard cannot know, so that
// no call holds up the collector. One that would run longer stops the iteration.
func CapLoops(f *ir.Func) *ir.Func {
	root := f.Root()
	open := func(v *ir.Value) bool { return v.Op == ir.OpLoop && !analysis.Rectangular(v) }
	// The budget of an open loop cannot allow for a triangular one, which is then capped too.
	if !root.Body.Any(func(v *ir.Value) bool { return v.Op == ir.OpLoop && !analysis.Counted(v) }) {
		return f
	}
	var most *ir.Value
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v == root {
			most = r.OpImm(ir.OpMin, r.Op(ir.OpDiv, r.Int(cost.CallBudget), cost.Iteration(r, root)), ir.MaxTrips)
			r.Reopen(v)
			r.Effect(ir.OpPause, most)
			return r.SetResults(v, r.Close(r.CopyBlock(v.Body)...))
		}
		if !open(v) {
			return nil
		}
		if inner := v.Body.Find(open); inner != nil {
			diag.Refuse(inner.Pos, "this loop and the one around it both have lengths that are not known in advance")
		}
		limit := r.Of(v.Limit())
		over, breaks := r.Op(ir.OpLt, most, limit), v.Body.Has(ir.OpBreak)
		if breaks {
			limit = r.Op(ir.OpMin, limit, most)
		} else {
			r.Effect(ir.OpStop, over)
			// The vectoriser subtracts from the limit, which must not wrap.
			limit = r.Op(ir.OpSelect, over, r.Int(0), r.OpImm(ir.OpMax, limit, 0))
		}
		r.OpenLike(v, limit, r.OfAll(v.Args[1:]))
		results := r.Close(r.CopyBlock(v.Body)...)
		if breaks {
			capped := r.Op(ir.OpEq, r.Convert(ir.I32, results[0]), r.Convert(ir.I32, most))
			r.Effect(ir.OpStop, r.Op(ir.OpAnd, over, capped))
		}
		return r.SetResults(v, results)
	})
}

// CheckStops refuses a nest in which an iteration could stop after it has changed something.
func CheckStops(f *ir.Func) *ir.Func {
	check, values := analysis.LastStop(f.Root()), f.Root().Body.Values
	for _, v := range values[:slices.Index(values, check)+1] {
		if v.Writes() || v.Body != nil && v.Body.Any((*ir.Value).Writes) {
			for check.Body != nil {
				check = check.Body.Find(analysis.Stops)
			}
			diag.Refuse(check.Pos, "this can end the loop, or hand it to plain Go, after an inner loop has stored")
		}
	}
	return f
}

// AssumeFixedStops hands the guard each Stop that no loop affects.
func AssumeFixedStops(f *ir.Func) *ir.Func {
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op != ir.OpStop || v.Block.Depth == 0 || v.Args[0].Block.Depth > 0 {
			return nil
		}
		r.Effect(ir.OpAssume, r.Convert(ir.I64, r.Of(v.Args[0])), r.Int(1))
		return opt.Dropped
	})
}

// RepeatHeaders lets the outliner carry Stops in a param. A Break yields its loop's params
// as they were at the top, which would lose a check in the last evaluation of
// the condition. So that evaluation is repeated after the loop.
func RepeatHeaders(f *ir.Func) *ir.Func {
	return opt.Rewrite(f, func(r *opt.Rewriter, loop *ir.Value) *ir.Value {
		if loop.Op != ir.OpLoop || !loop.Body.Has(ir.OpBreak) {
			return nil
		}
		header := loop.Body.Values[:slices.Index(loop.Body.Values, loop.Body.Each(ir.OpBreak)[0])]
		r.Reopen(loop)
		results := r.Close(r.CopyBlock(loop.Body)...)
		final := map[*ir.Value]*ir.Value{}
		for i, p := range loop.Body.Params {
			final[p] = results[i]
		}
		broke := r.Op(ir.OpLt, results[0], r.Of(loop.Limit()))
		if loop.Limit().Is(math.MaxInt64) {
			broke = r.True()
		}
		for _, v := range header {
			switch {
			case v.Body != nil || v.Writes():
				diag.Refuse(v.Pos, "a loop's condition holds a loop or a store; move it into the body")
			case v.Op == ir.OpLoad && v.CheckedAt > 0:
				// The checks that have been lifted hold only below the limit.
				again := func(i int) *ir.Value { return r.Substitute(v.Args[i], loop, final) }
				final[v] = r.Load(v.Type, again(0), again(1), r.Op(ir.OpAnd, again(2), broke), v.Access)
			case v.Op == ir.OpStop:
				r.Effect(ir.OpStop, r.Op(ir.OpAnd, broke, r.Substitute(v.Args[0], loop, final)))
			}
		}
		return r.SetResults(loop, results)
	})
}
