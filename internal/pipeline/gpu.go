package pipeline

import (
	"slices"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/emit/cemit"
	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/front"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest"
	"github.com/kerngen/kerngen/internal/plan"
)

func (o *Outcome) isLaunched() bool { return o.Launched != nil }

// launch decides which loops NameGPU runs on the device: the outermost that can.
func (k *Kernel) launch() {
	var loops []*front.Loop
	for i, o := range k.Outcomes {
		encloses := func(outer *Outcome) bool { return outer.isLaunched() && o.isInside(outer) }
		if slices.ContainsFunc(k.Outcomes[:i], encloses) {
			continue
		}
		var grid *form.Grid
		if o.NotLaunched = o.Refusal; o.Site != nil {
			o.NotLaunched = diag.Catch(func() {
				o.checkOwn()
				grid = nest.Grid(o.Site, k.Options)
			})
		}
		if grid == nil {
			continue
		}
		o.Launched = &unit.Launched{Loop: k.newLoop(o, o.Site), Grid: grid, Source: cemit.GPU(grid)}
		k.Launched, loops = append(k.Launched, o.Launched), append(loops, o.Loop)
		k.HostReads = k.HostReads || grid.Driver.Body.Find((*ir.Value).Reads) != nil
		k.Fuses = k.Fuses || k.fuses(o)
	}
	reads, writes := k.front.Touches(loops)
	k.HostReads, k.HostWrites = k.HostReads || reads, writes
}

// launchRefusal returns the error for an instantiation in which no loop can be launched.
func (k *Kernel) launchRefusal() error {
	verdict := func(o *Outcome) (bool, *diag.Refusal) { return o.isLaunched(), o.NotLaunched }
	try := func(site *form.Site, options plan.Options) { nest.Grid(site, options) }
	return k.entryRefusal("cannot run %s on a GPU: %s", verdict, try)
}
