package outline

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// gatherStops leaves one Stop, in the outermost loop, for when that is
// vectorised and its lanes stop at different times.
func gatherStops(f *ir.Func) *ir.Func {
	root := f.Root()
	last := analysis.LastStop(root)
	var stopped *ir.Value
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) (made *ir.Value) {
		switch {
		case v == root:
			stopped = r.False()
		case v.Op == ir.OpStop:
			stopped, made = r.Op(ir.OpOr, stopped, r.Of(v.Args[0])), opt.Dropped
		case analysis.Stops(v):
			before := stopped
			stopped = r.Carry(r.Reopen(v), r.False())
			nexts := r.CopyBlock(v.Body)
			results := r.Close(append(nexts, stopped)...)
			stopped, made = r.Op(ir.OpOr, before, results[len(nexts)]), r.SetResults(v, results)
		}
		if v == last {
			r.Effect(ir.OpStop, stopped)
		}
		return made
	})
}
