package gen

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/plan"
)

// isInside reports whether the loop lies in one of others that is taken.
func (o *outcome) isInside(others []*outcome, taken func(*outcome) bool) bool {
	return slices.ContainsFunc(others, func(outer *outcome) bool {
		return taken(outer) && outer.typeName == o.typeName && outer.loop.Holds(o.loop)
	})
}

// checkOwn refuses a helper's loop for NameParallel and NameGPU.
func (o *outcome) checkOwn() {
	if o.inHelper {
		diag.Refuse(o.loop.Pos, "this loop is a helper's; move it into the kernel, or mark the helper")
	}
}

// entryRefusal returns the error for an instantiation of which NameParallel or NameGPU takes no loop.
// A loop that try would take, but for exact or reproducible, is left as it is and not refused.
func (k *kernel) entryRefusal(format string, verdict func(*outcome) (taken bool, why *diag.Refusal), try func(*form.Site, plan.Options)) error {
	free := k.Options
	free.Exact, free.Reproducible = false, false
	for _, first := range k.outcomes {
		if !slices.ContainsFunc(k.outcomes, func(o *outcome) bool {
			taken, why := verdict(o)
			return o.typeName == first.typeName && (taken || why != nil && why.InOrder ||
				!o.inHelper && (k.Options.Exact || k.Options.Reproducible) &&
					isNoFault(diag.Catch(func() { try(k.front.Translate(o.loop, o.typeArg, free), free) })))
		}) {
			_, why := verdict(first)
			return k.pkg.Errorf(cmp.Or(why.Pos, first.loop.Pos), format, k.Source, why.Reason)
		}
	}
	return nil
}

// passedOver says why NameParallel or NameGPU does not take a loop, if there is a reason.
func (e *explainer) passedOver(o *outcome, verdict string, why *diag.Refusal) {
	if why != nil {
		e.line(2, "%s\n  %s: %s", verdict, e.pkg.Fset.Position(cmp.Or(why.Pos, o.loop.Pos)), why.Reason)
	}
}
