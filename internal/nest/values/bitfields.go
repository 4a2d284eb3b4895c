package values

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// WidenEarly cuts bit fields in wide lanes, in a map that stores nothing narrower.
// One load then widens for all the fields, where each would need shuffles of its own.
func WidenEarly(f *ir.Func) *ir.Func {
	root := f.Root()
	isNarrow := func(store *ir.Value) bool { return store.AccessKind().Size() < 4 }
	if !analysis.IsMap(root) || slices.ContainsFunc(root.Body.Each(ir.OpStore), isNarrow) {
		return f
	}
	polys, users := analysis.Polys{}, f.Users()
	var isField func(v *ir.Value) bool
	isField = func(v *ir.Value) bool {
		if v.Op == ir.OpLoad {
			return v.Block == root.Body && analysis.Affine(polys.Of(v.Args[1]))
		}
		return v.Op.OneOf(ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShr) && v.Args[1].Op == ir.OpConst && isField(v.Args[0])
	}
	var widen func(r *opt.Rewriter, v *ir.Value) *ir.Value
	widen = func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op == ir.OpLoad || v.Op == ir.OpConst {
			return r.Convert(ir.I32, r.Of(v))
		}
		return r.Op(v.Op, widen(r, v.Args[0]), widen(r, v.Args[1]))
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op != ir.OpConvert || !v.Kind().IsInt() || v.Kind().Size() != 4 {
			return nil
		}
		field := v.Args[0]
		narrow := field.Kind().IsInt() && field.Kind().Size() < 4
		if !narrow || !isField(field) || len(users[field.ID]) > 1 || analysis.IsIndexed(v, users) {
			return nil
		}
		return r.Convert(v.Kind(), widen(r, field))
	})
}
