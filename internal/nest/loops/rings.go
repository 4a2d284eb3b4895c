package loops

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// leastRing is the smallest constant size for which runs are long enough.
const leastRing = 64

// UnwrapRings makes affine an index that goes round a ring, as in buffer[(start+i)%n]
// or buffer[(start+i)&mask]. The guard ends each run where the index would wrap.
func UnwrapRings(f *ir.Func) *ir.Func {
	polys, users, root := analysis.Polys{}, f.Users(), f.Root()
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		wraps := v.Op.OneOf(ir.OpRem, ir.OpAnd) && v.Kind() == ir.I64
		if !wraps || v.Block != root.Body || root.Body.Has(ir.OpLoop) || !analysis.IsIndexed(v, users) {
			return nil
		}
		moving, size := v.Args[0], v.Args[1]
		if v.Op == ir.OpAnd && size.In(root) {
			moving, size = size, moving
		}
		step, start, fixed := polys.Of(moving).Step(root)
		if !fixed || step != 1 || size.In(root) {
			return nil
		}
		if n, fixed := size.Const(); fixed && (n < leastRing || v.Op == ir.OpAnd && n&(n+1) != 0) {
			return nil
		}
		first, length := start.Build(r, r.Of), r.Of(size)
		place := r.Op(v.Op, first, length)
		if v.Op == ir.OpRem {
			r.AssumeNonNegative(r.Of(moving))
		} else {
			length = r.OpImm(ir.OpAdd, length, 1)
			r.Effect(ir.OpAssume, r.Op(ir.OpAnd, length, r.Of(size)), r.Int(1))
		}
		r.Note("each run ends where an index wraps")
		index := r.Op(ir.OpAdd, place, r.Of(root.Counter()))
		r.Effect(ir.OpAssume, index, length)
		return index
	})
}
