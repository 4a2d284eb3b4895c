package probe

import (
	"go/build"
	"slices"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/pipeline"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/target"
)

// family is a set of candidates: every combination of some choices. A choice that is left out stays open.
type family struct {
	chains, rows, prefetches []int
	aligns                   []plan.Align
	tails                    []plan.Tail
	streams                  []bool
}

// The tuner's binary must hold every candidate, so choices that barely interact are not combined.
var (
	assemblyFamilies = []family{
		{chains: []int{1, 2, 3, 4, 6, 8, 12}, aligns: []plan.Align{plan.Unaligned, plan.Peel}},
		{aligns: plan.Aligns},
		{chains: []int{0, 2}, tails: plan.Tails},
		{prefetches: []int{512, 2048}},
		{streams: []bool{true}},
		{rows: []int{1, 2, 3, 4, 6}, chains: []int{1, 2, 3, 4}, aligns: []plan.Align{plan.Unaligned}},
	}
	portableFamilies = []family{{chains: []int{1, 2, 4, 8}}}
)

// plans returns the family's members, given the choices that the options fix.
func (f family) plans(fixed plan.Plan) []plan.Plan {
	plans := []plan.Plan{fixed}
	plans = vary(plans, f.rows, func(p *plan.Plan) *int { return &p.Rows })
	plans = vary(plans, f.chains, func(p *plan.Plan) *int { return &p.Chains })
	plans = vary(plans, f.aligns, func(p *plan.Plan) *plan.Align { return &p.Align })
	plans = vary(plans, f.tails, func(p *plan.Plan) *plan.Tail { return &p.Tail })
	plans = vary(plans, f.prefetches, func(p *plan.Plan) *int { return &p.Prefetch })
	return vary(plans, f.streams, func(p *plan.Plan) *bool { return &p.Stream })
}

func vary[T comparable](plans []plan.Plan, values []T, field func(*plan.Plan) *T) (varied []plan.Plan) {
	if len(values) == 0 || *field(&plans[0]) != *new(T) {
		return plans
	}
	for _, p := range plans {
		for _, *field(&p) = range values {
			varied = append(varied, p)
		}
	}
	return varied
}

// addCandidates gives the kernel a variant for each plan that the tuner should try.
func addCandidates(k *pipeline.Kernel) {
	stores := slices.ContainsFunc(k.Outcomes, func(o *pipeline.Outcome) bool {
		return o.Site != nil && o.Site.Func.Body.Find((*ir.Value).Writes) != nil
	})
	for _, fixed := range slices.Clone(k.Variants[:k.Defaults]) {
		families := portableFamilies
		if target.Machines[fixed.ISA] != nil {
			families = assemblyFamilies
			isTarget := func(p plan.Platform) bool { return p.Has(fixed.ISA) && p.Name == build.Default.GOARCH }
			if !slices.ContainsFunc(plan.Platforms, isTarget) {
				continue
			}
		}
		for _, f := range families {
			for _, p := range f.plans(fixed) {
				if stores || p.Stream == fixed.Stream {
					k.AddVariant(p)
				}
			}
		}
	}
}

// dropRepeats removes each variant, but for those in keep, that has the very routines of an earlier one.
func dropRepeats(k *pipeline.Kernel, keep []plan.Plan) {
	var distinct []plan.Plan
	for _, p := range k.Variants {
		repeats := func(earlier plan.Plan) bool {
			differs := func(loop *unit.Loop) bool { return loop.Routines[p] != loop.Routines[earlier] }
			return !slices.ContainsFunc(k.Compiled(), differs)
		}
		if slices.Contains(keep, p) || !slices.ContainsFunc(distinct, repeats) {
			distinct = append(distinct, p)
		}
	}
	k.Variants = distinct
}
