package memory

import (
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// CheckBases refuses an access whose array is chosen as the loop runs.
func CheckBases(f *ir.Func) *ir.Func {
	for v := range f.Body.All() {
		if v.IsAccess() && v.Args[0].Op != ir.OpInput && v.Args[0].Op != ir.OpLoad {
			diag.Refuse(v.Pos, "which slice this uses is decided as the loop runs; index one slice on each path")
		} else if v.Op == ir.OpStore && v.Args[0].Op == ir.OpLoad {
			diag.Refuse(v.Pos, "the loop stores to a different row of a slice of slices each time, "+
				"and rows may overlap")
		}
	}
	return f
}

// MarkReadOnly frees the loads of arrays that the nest never stores to, so that
// they are shared and hoisted.
func MarkReadOnly(f *ir.Func) *ir.Func {
	stored := map[*ir.Value]bool{}
	for v := range f.Body.All() {
		if v.Op == ir.OpStore {
			stored[v.Args[0]] = true
		}
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op != ir.OpLoad || stored[v.Args[0]] {
			return nil
		}
		load := *v
		load.Args, load.ReadOnly, load.Sure = r.OfAll(v.Args), true, false // which matters only beside a store
		return r.Make(load)
	})
}
