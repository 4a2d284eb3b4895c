package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/diag"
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
			o.planner.Inner = o.Loop.Depth > 1 || o.InHelper
			o.Gain = o.planner.Gain()
		})
	}
	return o.planner
}

// versions returns the outcomes of a loop for special values of its variables.
func (k *Kernel) versions(o *Outcome) (all []*Outcome) {
	if o.Site == nil || k.Options.Reproducible {
		return nil
	}
	for _, version := range nest.Versions(o.Site, o.Loop.Depth > 1) {
		all = append(all, &Outcome{Loop: o.Loop, TypeName: o.TypeName, typeArg: o.typeArg, InHelper: o.InHelper,
			Backup: o.Backup, Site: version.Site, Version: version})
	}
	return all
}

// insists reports whether a planner's vectors are wanted whatever they gain.
func (k *Kernel) insists(pl *planner.Planner) bool {
	return !pl.Nest.Scalar && (k.Options.Reproducible || k.Options.ShapesVectors() || pl.Nest.Site.LooksAhead)
}

// accept gives a loop its fast path, if it is to have one. Otherwise it notes why not.
func (k *Kernel) accept(o *Outcome) bool {
	pl := k.plan(o)
	if pl == nil || o.Backup && o.Gain < backupGain {
		return false
	}
	if !k.insists(pl) {
		if o.Refusal = k.whyNot(o, pl); o.Refusal != nil {
			return false
		}
		pl.RaiseMinLen()
	}
	if len(k.routines(o, pl).Routines) == 0 {
		o.Fast = nil
		o.Refusal = &diag.Refusal{Pos: o.Loop.Pos, Reason: "no variant that is asked for would beat Go's own code"}
		return false
	}
	k.Loops, k.Fuses = append(k.Loops, o.Fast), k.Fuses || k.fuses(o)
	return true
}

// whyNot returns why the best way to run a loop is not worth having, or nil.
func (k *Kernel) whyNot(o *Outcome, pl *planner.Planner) *diag.Refusal {
	const slow = "no code is expected to beat Go's own; the best is modelled at %.1f times its speed"
	gainsAlone := func(loop *ir.Value) bool { return k.gainsAlone(o, loop) }
	switch {
	case !pl.PaysAnywhere():
		return cmp.Or(pl.Nest.Serial[o.Loop.Pos], &diag.Refusal{Pos: o.Loop.Pos, Reason: fmt.Sprintf(slow, o.Gain)})
	case slices.ContainsFunc(pl.Nest.Body.Root().Body.Loops(), gainsAlone):
		return &diag.Refusal{Pos: o.Loop.Pos, Reason: "a loop in it gains more with a guard of its own"}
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
