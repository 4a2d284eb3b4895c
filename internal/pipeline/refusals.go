package pipeline

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/plan"
)

// vectorRefusal returns the error for an instantiation of which the front end can read no loop.
func (k *Kernel) vectorRefusal() error {
	try := func(*form.Site, plan.Options) {}
	excused := func(o *Outcome) bool { return o.Site != nil || o.Refusal.InOrder || k.onlyOrderForbids(o, try) }
	for _, typeName := range k.Marked.TypeNames() {
		if own := k.Instance(typeName); !slices.ContainsFunc(own, excused) {
			o := firstInnermost(own)
			return k.refuse("cannot vectorise %s: %s", o, o.Refusal)
		}
	}
	return nil
}

// firstInnermost returns the outcome whose refusal is the most particular.
func firstInnermost(outcomes []*Outcome) *Outcome {
	return outcomes[slices.IndexFunc(outcomes, func(o *Outcome) bool { return len(o.Loop.Inner) == 0 })]
}

// Notes returns a line for each instantiation that has no fast path.
func (k *Kernel) Notes() (notes []string) {
	for _, typeName := range k.Marked.TypeNames() {
		own := k.Instance(typeName)
		if !slices.ContainsFunc(own, (*Outcome).isFast) {
			o := firstInnermost(own)
			notes = append(notes, k.refuse("%s stays plain Go: %s", o, o.Refusal).Error())
		}
	}
	return slices.Compact(notes)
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
