package pipeline

import (
	"slices"
	"time"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/tuning/tunefile"
)

// Tune gives the kernel the size ranges of its entries in a tuning file, and reports those that no longer apply.
func (k *Kernel) Tune(entries []tunefile.Entry, stale func(e tunefile.Entry, problem string)) {
	for _, typeName := range k.Marked.TypeNames() {
		for _, e := range entries {
			if e.Kernel != k.Marked.InstanceName(typeName) {
				continue
			}
			if problem := k.adopt(typeName, e); problem != "" {
				stale(e, problem)
			}
		}
	}
}

// adopt adds an entry's ranges, variants and threshold to the kernel, or says why they no longer apply.
func (k *Kernel) adopt(typeName string, e tunefile.Entry) (problem string) {
	if e.Hash != k.Package.Hash(k.Marked) {
		return "the kernel has changed"
	}
	var ranges []unit.Range
	for _, r := range e.Ranges {
		p, _ := plan.Parse(r.Variant) // reading checked it; the plain loop is the zero plan
		if r.Variant != tunefile.Plain && !k.allows(p) {
			return "the kernel's options rule out " + r.Variant
		}
		ranges = append(ranges, unit.Range{From: r.From, Plan: p})
	}
	for _, r := range ranges {
		k.AddVariant(r.Plan)
	}
	if k.Tunings == nil {
		k.Tunings = map[string]unit.Tuning{}
	}
	if k.Tunings[typeName] == nil {
		k.Tunings[typeName] = unit.Tuning{}
	}
	k.Tunings[typeName][e.CPU] = ranges
	if e.Threshold > 0 && k.Options.Threshold == 0 {
		if k.Thresholds == nil {
			k.Thresholds = map[string]time.Duration{}
		}
		// Instantiations share one, and only too low a threshold makes threads lose.
		k.Thresholds[e.CPU] = max(k.Thresholds[e.CPU], e.Threshold)
	}
	return ""
}

// isTuned reports whether some range of the kernel's tunings names a plan.
func (k *Kernel) isTuned(p plan.Plan) bool {
	for _, tuning := range k.Tunings {
		for _, ranges := range tuning {
			if slices.ContainsFunc(ranges, func(r unit.Range) bool { return r.Plan == p }) {
				return true
			}
		}
	}
	return false
}

// allows reports whether a plan keeps every choice that the kernel's options fix.
func (k *Kernel) allows(p plan.Plan) bool {
	return slices.ContainsFunc(k.Variants[:k.Defaults], func(fixed plan.Plan) bool {
		return fixed.ISA == p.ISA && keeps(fixed.Chains, p.Chains) && keeps(fixed.Rows, p.Rows) &&
			keeps(fixed.Align, p.Align) && keeps(fixed.Tail, p.Tail) &&
			keeps(fixed.Prefetch, p.Prefetch) && keeps(fixed.Stream, p.Stream)
	})
}

func keeps[T comparable](fixed, chosen T) bool { return fixed == *new(T) || fixed == chosen }
