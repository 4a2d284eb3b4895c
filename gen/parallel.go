package gen

import (
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest"
	"github.com/kerngen/kerngen/internal/plan"
)

// sharing is what became of one loop in NameParallel.
type sharing struct {
	shared  *unit.Shared
	refusal *diag.Refusal
}

// isShared reports whether threads share the loop, or the one interchanged with it.
func (o *outcome) isShared() bool {
	return o.threads.shared != nil || o.unit != nil && o.unit.Nest.Panel > 0 && !o.inHelper
}

// share decides which loops NameParallel splits among threads. A loop inside
// one that is split is split too if it has a fast path and needs no look-ahead,
// for the calls on which the outer one is too short.
func (k *kernel) share() {
	for i, o := range k.outcomes {
		within := o.isInside(k.outcomes[:i], (*outcome).isShared)
		if o.isShared() {
			// Without a footprint the workers still hand their faults to the caller.
			_ = diag.Catch(func() { o.unit.Footprint = nest.Footprint(o.unit.Site, k.Options) })
		}
		if within && o.unit == nil || o.isShared() {
			continue
		}
		o.threads.refusal = diag.Catch(func() { o.threads.shared = k.shareLoop(o, k.Options) })
		if o.threads.shared != nil && within && o.threads.shared.Lookahead != nil {
			o.threads.shared = nil
		}
		if o.threads.shared != nil {
			k.Shared = append(k.Shared, o.threads.shared)
		}
	}
}

func (k *kernel) shareLoop(o *outcome, options plan.Options) *unit.Shared {
	if o.site == nil {
		panic(o.refusal)
	}
	o.checkOwn()
	if options.Reproducible && o.site.Approximates {
		diag.Refuse(o.loop.Pos, "reproducible keeps math functions on one thread, since the ends of a block may go to package math")
	}
	// A worker has the plain body for the elements that need package math.
	site := o.site.Unexpanded()
	s := &unit.Shared{Loop: k.newLoop(o, site), Split: nest.Split(site, options)}
	s.Footprint = nest.Footprint(site, options)
	s.Range = k.front.Range(o.loop, site)
	if ahead := s.Split.Lookahead; ahead != nil {
		s.NeedsUnfused = checkRounding(ahead.Func, options)
		options.Exact = true
		probe := &outcome{loop: o.loop, typeName: o.typeName, typeArg: o.typeArg, site: ahead, planner: chooseNest(nest.Candidates(ahead, options), options)}
		s.Lookahead = k.routines(probe)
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
			diag.Refuse(v.Pos, "whether the loop exits or panics depends on how this is rounded; clamp the index, or test in a loop of its own")
		}
	}
	return needsUnfused
}

// sharingRefusal returns the error for an instantiation in which no loop can be split.
func (k *kernel) sharingRefusal() error {
	return k.entryRefusal("cannot split %s among threads: %s", func(o *outcome) (bool, *diag.Refusal) { return o.isShared(), o.threads.refusal },
		func(site *form.Site, options plan.Options) { nest.Split(site.Unexpanded(), options) })
}

// threads says what NameParallel does with a loop.
func (e *explainer) threads(o *outcome) {
	e.passedOver(o, "threads: not split", o.threads.refusal)
	s := o.threads.shared
	if s == nil {
		if o.isShared() {
			e.line(2, "threads: split along the inner loop, which has become the outer")
		}
		return
	}
	e.line(2, "threads: split from an estimated %v", e.Options.SplitFrom())
	for _, cpu := range slices.Sorted(maps.Keys(e.Thresholds)) {
		e.line(3, "tuned to %v on %s", e.Thresholds[cpu], cpu)
	}
	if s.Lookahead != nil {
		e.line(3, "a first pass, which stores nothing, finds how far the loop gets without an exit or a panic")
	}
	e.list("guards for threads", s.Split.Guards)
	if e.showIR {
		e.line(3, "body: %sguard: %sstart: %smerge: %s", s.Split.Body, s.Split.Guard, s.Split.Start, s.Split.Merge)
	}
}
