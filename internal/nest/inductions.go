package nest

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// findInductions replaces each carried value that changes by a fixed step, or
// not at all, with a function of its loop's counter.
func findInductions(f *ir.Func) *ir.Func {
	polys := analysis.Polys{}
	return ir.Rewrite(f, func(r *ir.Rewriter, loop *ir.Value) *ir.Value {
		if loop.Op != ir.OpLoop {
			return nil
		}
		at := map[int]func(counter *ir.Value) *ir.Value{}
		for i, p := range loop.Body.Params[1:] {
			init, step := r.Of(p.Init()), polys.Of(p.Next()).Sub(analysis.Factor(p))
			switch {
			case p.Next() == p || p.Next() == p.Init():
				at[1+i] = func(*ir.Value) *ir.Value { return init }
			case p.Kind().IsInt() && step.Outside(loop):
				by := r.Convert(p.Kind(), step.Build(r.Builder, r.Of))
				at[1+i] = func(counter *ir.Value) *ir.Value {
					return r.Op(ir.OpAdd, init, r.Op(ir.OpMul, r.Convert(p.Kind(), counter), by))
				}
			}
		}
		copied := r.OpenLike(loop, r.Of(loop.Limit()), r.OfAll(loop.Args[1:]))
		for i, p := range loop.Body.Params {
			if at[i] != nil {
				r.Set(p, at[i](copied.Counter()))
			}
		}
		results := r.Close(r.CopyBlock(loop.Body)...)
		for i := range results {
			if at[i] != nil {
				results[i] = at[i](results[0])
			}
		}
		return r.SetResults(loop, results)
	})
}

// cancelTerms lifts out of a loop the sums from which its counter cancels, such
// as the length of a[i*n : (i+1)*n].
func cancelTerms(f *ir.Func) *ir.Func {
	polys := analysis.Polys{}
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) *ir.Value {
		if v.Kind() != ir.I64 || v.Op != ir.OpSub && v.Op != ir.OpAdd || v.Block.Depth == 0 || !polys.Of(v).Outside(v.Block.Owner) {
			return nil
		}
		return polys.Of(v).Build(r.Builder, r.Of)
	})
}
