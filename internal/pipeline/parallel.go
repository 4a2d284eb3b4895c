package pipeline

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest"
	"github.com/kerngen/kerngen/internal/plan"
)

// IsShared reports whether threads share the loop, or the one interchanged with it.
func (o *Outcome) IsShared() bool {
	return o.Shared != nil || o.Fast != nil && o.Fast.Nest.Panel > 0 && !o.InHelper
}

// share decides which loops NameParallel splits among threads. A loop inside
// one that is split is split too if it has a fast path and needs no look-ahead,
// for the calls on which the outer one is too short.
func (k *Kernel) share() {
	for i, o := range k.Outcomes {
		encloses := func(outer *Outcome) bool { return outer.IsShared() && o.isInside(outer) }
		within := slices.ContainsFunc(k.Outcomes[:i], encloses)
		if o.IsShared() {
			// Without a footprint the workers still hand their faults to the caller.
			_ = diag.Catch(func() { o.Fast.Footprint = nest.Footprint(o.Fast.Site, k.Options) })
		}
		if within && o.Fast == nil || o.IsShared() {
			continue
		}
		o.NotShared = diag.Catch(func() { o.Shared = k.shareLoop(o, k.Options) })
		if o.Shared != nil && within && o.Shared.Lookahead != nil {
			o.Shared = nil
		}
		if o.Shared != nil {
			k.Shared = append(k.Shared, o.Shared)
		}
	}
}

func (k *Kernel) shareLoop(o *Outcome, options plan.Options) *unit.Shared {
	if o.Site == nil {
		panic(o.Refusal)
	}
	o.checkOwn()
	if options.Reproducible && o.Site.Approximates {
		diag.Refuse(o.Loop.Pos, "reproducible keeps math functions on one thread, "+
			"since the ends of a block may go to package math")
	}
	// A worker has the plain body for the elements that need package math.
	site := o.Site.Unexpanded()
	s := &unit.Shared{Loop: k.newLoop(o, site), Split: nest.Split(site, options)}
	s.Footprint = nest.Footprint(site, options)
	s.Range = k.front.Range(o.Loop, site)
	if ahead := s.Split.Lookahead; ahead != nil {
		s.NeedsUnfused = checkRounding(ahead.Func, options)
		options.Exact = true
		first := &Outcome{Loop: o.Loop, TypeName: o.TypeName, typeArg: o.typeArg, Site: ahead}
		s.Lookahead = k.routines(first, bestPlanner(ahead, options))
	}
	s.NeedsUnfused = s.NeedsUnfused || k.Options.Exact && k.fusesFromOutside(o)
	return s
}

// checkRounding refuses a look-ahead whose verdict could differ from that of a
// worker's plain body. It reports whether the two agree only if Go does not fuse.
func checkRounding(ahead *ir.Func, options plan.Options) (needsUnfused bool) {
	for v := range ahead.Root().Body.All() {
		fusable := v.Fusable()
		needsUnfused = needsUnfused || fusable
		if !options.Exact && (v.Op == ir.OpMath || fusable && v.Block.Depth > 1 ||
			v.Op == ir.OpLoop && slices.ContainsFunc(analysis.Classify(v), (*analysis.Carried).Regroups)) {
			diag.Refuse(v.Pos, "whether the loop exits or panics depends on how this is rounded; "+
				"clamp the index, or test in a loop of its own")
		}
	}
	return needsUnfused
}

// sharingRefusal returns the error for an instantiation in which no loop can be split.
func (k *Kernel) sharingRefusal() error {
	verdict := func(o *Outcome) (bool, *diag.Refusal) { return o.IsShared(), o.NotShared }
	try := func(site *form.Site, options plan.Options) { nest.Split(site.Unexpanded(), options) }
	return k.entryRefusal("cannot split %s among threads: %s", verdict, try)
}
