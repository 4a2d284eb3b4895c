package pipeline

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/nest"
	"github.com/kerngen/kerngen/internal/plan"
)

// vectorRefusal returns the error for an instantiation in which no loop can be vectorised.
func (k *Kernel) vectorRefusal() error {
	try := func(site *form.Site, options plan.Options) { nest.Candidates(site, options) }
	excused := func(o *Outcome) bool { return isNoFault(o.Refusal) || k.onlyOrderForbids(o, try) }
	for _, typeName := range k.Marked.TypeNames() {
		if own := k.Instance(typeName); !slices.ContainsFunc(own, excused) {
			// The first innermost loop has the most particular reason.
			o := own[slices.IndexFunc(own, func(o *Outcome) bool { return len(o.Loop.Inner) == 0 })]
			return k.refuse("cannot vectorise %s: %s", o, o.Refusal)
		}
	}
	return nil
}

// entryRefusal returns the error for an instantiation of which NameParallel or NameGPU takes no loop.
func (k *Kernel) entryRefusal(format string, verdict func(*Outcome) (taken bool, why *diag.Refusal), try stage) error {
	excused := func(o *Outcome) bool {
		taken, why := verdict(o)
		return taken || why != nil && why.InOrder || !o.InHelper && k.onlyOrderForbids(o, try)
	}
	for _, typeName := range k.Marked.TypeNames() {
		if own := k.Instance(typeName); !slices.ContainsFunc(own, excused) {
			_, why := verdict(own[0])
			return k.refuse(format, own[0], why)
		}
	}
	return nil
}

func (k *Kernel) refuse(format string, o *Outcome, why *diag.Refusal) error {
	return k.Package.Errorf(cmp.Or(why.Pos, o.Loop.Pos), format, k.Source, why.Reason)
}

// stage is a step that may refuse a loop.
type stage func(*form.Site, plan.Options)

// onlyOrderForbids reports whether a stage would take a loop but for exact or
// reproducible, which keep such a loop as it is without refusing it.
func (k *Kernel) onlyOrderForbids(o *Outcome, try stage) bool {
	free := k.Options
	free.Exact, free.Reproducible = false, false
	return (k.Options.Exact || k.Options.Reproducible) &&
		isNoFault(diag.Catch(func() { try(k.front.Translate(o.Loop, o.typeArg, free), free) }))
}

// isNoFault reports whether a loop was taken, or only kept in order.
func isNoFault(r *diag.Refusal) bool {
	return r == nil || r.InOrder
}

// checkOwn refuses a helper's loop for NameParallel and NameGPU.
func (o *Outcome) checkOwn() {
	if o.InHelper {
		diag.Refuse(o.Loop.Pos, "this loop is a helper's; move it into the kernel, or mark the helper")
	}
}
