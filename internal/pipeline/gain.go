package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/planner"
)

// backupGain is the modelled gain that earns a fast path for a loop that seldom needs one.
const backupGain = 1.3

// bestPlanner returns the planner of the best way to run a site, or calls diag.Refuse.
func bestPlanner(site *form.Site, options plan.Options) *planner.Planner {
	chooser := planner.NewChooser(options)
	return chooser.Best(nest.Candidates(site, options, chooser.Cycles))
}

// plan finds the best way to run a loop, once. It returns nil if the loop is refused.
func (k *Kernel) plan(o *Outcome) *planner.Planner {
	if o.planner == nil && o.Refusal == nil {
		o.Refusal = diag.Catch(func() {
			o.planner = bestPlanner(o.Site, k.Options)
			o.Gain = o.planner.Gain()
		})
	}
	return o.planner
}

// unitVersion returns the outcome of a loop for when its strides are 1, or nil if it has no such version.
func (k *Kernel) unitVersion(o *Outcome) *Outcome {
	if o.Site == nil || k.Options.Reproducible {
		return nil
	}
	site, cond := nest.UnitStrides(o.Site, o.Loop.Depth > 1)
	if site == nil {
		return nil
	}
	return &Outcome{Loop: o.Loop, TypeName: o.TypeName, typeArg: o.typeArg, InHelper: o.InHelper, Backup: o.Backup,
		Site: site, When: cond}
}

// insists reports whether a planner's vectors are wanted whatever they gain.
func (k *Kernel) insists(pl *planner.Planner) bool {
	return !pl.Nest.Scalar && (k.Options.Reproducible || k.Options.ShapesVectors() || pl.Nest.Site.LooksAhead)
}

// worthwhile returns the planner of a loop that is to have a fast path. Otherwise it notes why not.
func (k *Kernel) worthwhile(o *Outcome) *planner.Planner {
	pl := k.plan(o)
	switch {
	case pl == nil || o.Backup && o.Gain < backupGain:
	case k.insists(pl):
		return pl
	case !pl.PaysAnywhere():
		reason := fmt.Sprintf("no code is expected to beat Go's own; the best is modelled at %.1f times its speed", o.Gain)
		o.Refusal = cmp.Or(pl.Nest.Serial[o.Loop.Pos], &diag.Refusal{Pos: o.Loop.Pos, Reason: reason})
	case slices.ContainsFunc(pl.Nest.Body.Root().Body.Loops(), func(loop *ir.Value) bool { return k.gainsAlone(o, loop) }):
		o.Refusal = &diag.Refusal{Pos: o.Loop.Pos, Reason: "a loop in it gains more with a guard of its own"}
	default:
		pl.RaiseMinLen()
		return pl
	}
	return nil
}

// gainsAlone reports whether an innermost loop that a nest leaves scalar would do better with a fast path to itself.
func (k *Kernel) gainsAlone(outer *Outcome, loop *ir.Value) bool {
	if loop.Body.Has(ir.OpLoop) || loop.InLanes() {
		return false
	}
	return slices.ContainsFunc(k.Outcomes, func(o *Outcome) bool {
		if o == outer || o.TypeName != outer.TypeName || o.Loop.Pos != loop.Pos {
			return false
		}
		pl := k.plan(o)
		return pl != nil && !pl.Nest.Scalar && (k.insists(pl) || pl.GainInRows() > outer.Gain)
	})
}

// findWatchers lists the outermost loops that can give up on the fast paths which they hold or call.
// The front end must have read such a loop, so that its condition can be evaluated twice.
func (k *Kernel) findWatchers(accepted []*Outcome) {
	for _, outer := range k.Outcomes {
		listed := func(w unit.Watcher) bool { return w.Number == outer.Loop.Number }
		if outer.Loop.Depth > 1 || outer.Site == nil || k.Options.Reproducible || !k.front.CanMoveInit(outer.Loop) ||
			slices.ContainsFunc(k.Watchers, listed) {
			continue
		}
		w, holdsOthers := unit.Watcher{Number: outer.Loop.Number}, false
		for _, o := range accepted {
			called := outer.Loop.Reaches(o.Loop)
			if called || o.Loop == outer.Loop || outer.Loop.Holds(o.Loop) {
				w.Loops, holdsOthers, w.Calls = append(w.Loops, o.Fast), holdsOthers || o.Loop != outer.Loop, w.Calls || called
			}
		}
		// Helpers report to the kernel's count alone.
		if holdsOthers && !(w.Calls && outer.InHelper) {
			k.Watchers = append(k.Watchers, w)
		}
	}
}
