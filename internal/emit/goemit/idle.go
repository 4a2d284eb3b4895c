package goemit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/generated"
)

// For how many iterations a loop keeps the fast paths in it although none is called. The rows
// of a triangle must have time to grow, but a scan's first runs tell what its next will be.
const (
	patienceForScans = 16
	patienceForRows  = 64
)

// idleCount returns the variable that counts such iterations.
func idleCount(w unit.Watcher) string {
	if w.Calls {
		return "*" + generated.IdleVar
	}
	return fmt.Sprint(generated.IdleVar, w.Number)
}

// idleCounts returns those that a call of a fast path resets.
func (e entry) idleCounts(loop *unit.Loop) (counts []string) {
	for _, w := range e.Watchers {
		if slices.Contains(w.Loops, loop) && !slices.Contains(counts, idleCount(w)) {
			counts = append(counts, idleCount(w))
		}
	}
	return counts
}

// watch adds to the code of an outermost loop, which may have none yet. If the fast paths
// in it keep coming up short, the rest of it is left to a plain copy of the whole.
func (f *file) watch(in generated.Insertion, w unit.Watcher) generated.Insertion {
	idle, patience := idleCount(w), patienceForScans
	for _, loop := range w.Loops {
		if loop.Nest.Lead == 0 {
			patience = max(patience, patienceForRows, 2*loop.Nest.MinLen)
		}
	}
	if !w.Calls {
		in.Declare += fmt.Sprintf("var %s int\n", idle)
	}
	in.Done, in.Plain = doneLabel(w.Number), plainLabel(w.Number)
	top := jen.If(jen.Id(idle).Op("++"), jen.Id(idle).Op(">").Lit(patience)).Block(jen.Goto().Id(in.Plain))
	in.Before = strings.TrimSpace(in.Before + "\n" + idle + " = 0")
	in.Top = strings.TrimSpace(in.Top + "\n" + f.text(top))
	return in
}

// noteCall keeps the loops around from giving up on their fast paths. Where the data ends a call,
// only one that has paid does. done may be nil for a call that has not been asked how far it got.
func (d *driver) noteCall(g *jen.Group, done jen.Code) {
	reset := func(g *jen.Group) {
		for _, idle := range d.idle {
			g.Id(idle).Op("=").Lit(0)
		}
	}
	if (d.loop.Nest.Lead > 0 || d.loop.Nest.WatchesRows) && d.idle != nil && done != nil {
		g.If(d.paid(done)).BlockFunc(reset)
	} else {
		reset(g)
	}
}
