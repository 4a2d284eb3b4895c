package memory

import (
	"slices"

	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// FuseLoops makes one loop of each interchanged loop and its neighbours of the same length.
// The fused loop must be Independent.
func FuseLoops(f *ir.Func) *ir.Func {
	leaders := map[*ir.Value][]*ir.Value{} // the values from the first loop of a run to its last
	absorbed := map[*ir.Value]bool{}
	for _, parent := range f.Body.Loops() {
		values := parent.Body.Values
		for i, first := range values {
			if absorbed[first] || !fusable(first) {
				continue
			}
			end, wanted := i, first.Body.Independent
			for j := i + 1; j < len(values); j++ {
				if v := values[j]; fusable(v) && v.Limit() == first.Limit() {
					end, wanted = j, wanted || v.Body.Independent
				} else if !movable(v) {
					break
				}
			}
			if wanted && end > i {
				leaders[first] = values[i : end+1]
				for _, v := range values[i+1 : end+1] {
					absorbed[v] = true
				}
			}
		}
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if absorbed[v] {
			return r.Of(v)
		}
		if leaders[v] == nil {
			return nil
		}
		fused := r.Reopen(v)
		fused.Body.Independent = true
		for _, member := range leaders[v] {
			if member.Op != ir.OpLoop {
				r.Set(member, r.Copy(member))
				continue
			}
			r.Set(member.Counter(), fused.Counter())
			r.CopyBlock(member.Body)
			count := r.OpImm(ir.OpMax, fused.Limit(), 0)
			r.Set(member, r.SetResults(member, []*ir.Value{count}))
		}
		r.Close(r.OpImm(ir.OpAdd, fused.Counter(), 1))
		return opt.Dropped
	})
}

// fusable leaves out a loop that holds a moved one, since only one loop on a path has that checked.
func fusable(v *ir.Value) bool {
	return v.Op == ir.OpLoop && isStateless(v) && !slices.ContainsFunc(v.Body.Each(ir.OpLoop), depend.Moved)
}
