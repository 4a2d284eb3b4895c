package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/pipeline"
)

// threads says what NameParallel does with a loop.
func (e *explainer) threads(o *pipeline.Outcome) {
	e.passedOver(o, "threads: not split", o.NotShared)
	s := o.Shared
	if s == nil {
		if o.IsShared() {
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
	if e.show.IR {
		e.line(3, "body: %sguard: %sstart: %smerge: %s", s.Split.Body, s.Split.Guard, s.Split.Start, s.Split.Merge)
	}
}

// launch says what NameGPU does with a loop.
func (e *explainer) launch(o *pipeline.Outcome) {
	e.passedOver(o, "gpu: stays on the CPU", o.NotLaunched)
	l := o.Launched
	if l == nil {
		return
	}
	switch {
	case l.Grid.Shared != nil:
		e.line(2, "gpu: a grid of two dimensions, with tiles of %d operands in shared memory", len(l.Grid.Shared))
	case l.Grid.Columns != nil:
		e.line(2, "gpu: a grid of two dimensions")
	case l.Grid.Merge != nil:
		e.line(2, "gpu: threads take iterations in turn, and their results merge in a fixed order")
	default:
		e.line(2, "gpu: one thread for each iteration")
	}
	if l.Grid.Stops() {
		e.line(3, "an iteration that exits, panics or has an argument out of range hands the loop to the CPU")
	}
	if e.HostWrites {
		e.line(3, "other statements may write to slices, so %sOnGPU copies its buffers on each call", e.Name)
	} else if e.HostReads {
		e.line(3, "the host reads elements too, so %sOnGPU copies back the buffers that have changed", e.Name)
	}
	e.list("guards for the gpu", l.Grid.Guards)
	if e.show.Asm {
		e.line(3, "%s", l.Source)
	}
}

// passedOver says why NameParallel or NameGPU does not take a loop, if there is a reason.
func (e *explainer) passedOver(o *pipeline.Outcome, verdict string, why *diag.Refusal) {
	if why != nil {
		e.line(2, "%s\n  %s: %s", verdict, e.position(cmp.Or(why.Pos, o.Loop.Pos)), why.Reason)
	}
}
