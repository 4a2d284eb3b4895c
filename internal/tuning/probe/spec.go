package probe

import (
	"go/token"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/pipeline"
	"github.com/kerngen/kerngen/internal/tuning/timing"
	"github.com/kerngen/kerngen/internal/tuning/tuner"
)

// specOf describes one instantiation to the tuner.
func specOf(k *pipeline.Kernel, typeName string, single bool) tuner.Spec {
	spec := tuner.Spec{Name: k.Marked.InstanceName(typeName), Hash: k.Package.Hash(k.Marked), Float32: single,
		FixedThreshold: k.Options.Threshold != 0, Loops: map[int]timing.Work{}}
	for _, p := range k.Variants[:k.Defaults] {
		if p.ISA.IsC() {
			spec.Foreign = append(spec.Foreign, p.String())
		}
	}
	own := slices.DeleteFunc(k.Instance(typeName), func(o *pipeline.Outcome) bool { return o.Site == nil })
	counted := func(pos token.Pos) bool {
		return slices.ContainsFunc(own, func(o *pipeline.Outcome) bool { return o.Site.Func.Root().Pos == pos })
	}
	for _, o := range own {
		root := o.Site.Func.Root()
		isRoot := func(l *ir.Value) bool { return l.Pos == root.Pos }
		unrolled := slices.ContainsFunc(own, func(outer *pipeline.Outcome) bool {
			return outer.Loop.Holds(o.Loop) && !slices.ContainsFunc(outer.Site.Func.Body.Loops(), isRoot)
		})
		if !unrolled {
			spec.Loops[o.Loop.Number] = workOf(root, counted)
		}
	}
	return spec
}

// workOf returns the work of one iteration, without the inner loops that are
// counted at run time. Others come from helpers, and count once if their length varies.
func workOf(loop *ir.Value, counted func(token.Pos) bool) timing.Work {
	own := analysis.IntensityOf(loop)
	work := timing.Work{Flops: float64(own.Flops), Bytes: float64(own.Bytes), Iterations: 1}
	for _, inner := range loop.Body.Each(ir.OpLoop) {
		if !counted(inner.Pos) {
			trips, fixed := inner.Limit().Const()
			if !fixed || trips > ir.MaxTrips {
				trips = 1
			}
			work = work.Plus(workOf(inner, counted), trips)
		}
	}
	return work
}
