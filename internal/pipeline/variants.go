package pipeline

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/target"
)

// matrixChains are the chain counts of variants=all.
var matrixChains = []int{1, 2, 4, 8}

// variantsFor lists the plans that options ask for, and how many of them are for the dispatcher.
func variantsFor(o plan.Options) (plans []plan.Plan, defaults int) {
	var isas []plan.ISA
	for _, isa := range plan.ISAs {
		asked := slices.ContainsFunc(o.ISAs, func(named plan.ISA) bool { return named.Base() == isa.Base() })
		if asked || len(o.ISAs) == 0 && (o.AllVariants || !isa.IsC()) || isa == plan.Go {
			isas = append(isas, isa)
		}
	}
	add := func(isa plan.ISA, chains int, align plan.Align) {
		p := plan.Plan{ISA: isa, Rows: o.Rows, Chains: cmp.Or(o.Chains, chains)}
		if target.Machines[isa] != nil {
			p.Align, p.Tail, p.Prefetch, p.Stream = cmp.Or(o.Align, align), o.Tail, o.Prefetch, o.Stream
		}
		if !slices.Contains(plans, p) {
			plans = append(plans, p)
		}
	}
	for _, isa := range isas {
		add(isa, 0, "")
	}
	if defaults = len(plans); !o.AllVariants {
		return plans, defaults
	}
	for _, isa := range isas {
		for _, chains := range matrixChains {
			for _, align := range plan.Aligns {
				add(isa, chains, align)
			}
		}
	}
	return plans, defaults
}

// AddVariant asks for the code of one more plan. The plain loop needs none.
func (k *Kernel) AddVariant(p plan.Plan) {
	if p.ISA != "" && !slices.Contains(k.Variants, p) {
		k.Variants = append(k.Variants, p)
	}
}

// pruneVariants drops the variants for which no loop has code of its own, unless a tuning has chosen them.
func (k *Kernel) pruneVariants() {
	empty := func(p plan.Plan) bool {
		return !slices.ContainsFunc(k.Compiled(), func(loop *unit.Loop) bool {
			return loop.Routines[p] != nil && (loop.Routines[p].Plan.ISA == p.ISA || k.isTuned(p))
		})
	}
	k.Defaults = len(slices.DeleteFunc(slices.Clone(k.Variants[:k.Defaults]), empty))
	k.Variants = slices.DeleteFunc(k.Variants, empty)
	dropped := func(p plan.Plan, _ *unit.Routine) bool { return !slices.Contains(k.Variants, p) }
	for _, loop := range k.Compiled() {
		maps.DeleteFunc(loop.Routines, dropped)
	}
	// Unrolled Go gains only by overlapping chains. For a plain map it is listed, but the source serves.
	overlaps := func(loop *unit.Loop) bool {
		root := loop.Nest.Body.Root().Body
		return len(root.Params) > 1 || root.Has(ir.OpLoop)
	}
	endsInGo := k.Defaults > 0 && k.Variants[k.Defaults-1] == plan.Plan{ISA: plan.Go}
	if endsInGo && !k.Options.Reproducible && !slices.ContainsFunc(k.Loops, overlaps) {
		k.Defaults--
	}
}
