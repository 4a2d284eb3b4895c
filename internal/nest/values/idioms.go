package values

import (
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// FindIdioms applies opt.Idioms to the data that the loops compute.
func FindIdioms(f *ir.Func) *ir.Func {
	n := newNarrower(f)
	wanted := func(v *ir.Value) bool {
		// The bits of a product that fit 16 are cheaper from its lower half.
		return !n.skips(v) && (v.Op != ir.OpShr || v.Args[0].Op != ir.OpMul || n.width(v.Args[0]) > 16)
	}
	if !f.Body.Any(func(v *ir.Value) bool { return opt.Idioms.Match(v, n.ranges) && wanted(v) }) {
		return f
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if !wanted(v) {
			return nil
		}
		if copied := r.Copy(v); copied.Op.Lanewise() {
			return r.Apply(opt.Idioms, copied)
		}
		return nil
	})
}
