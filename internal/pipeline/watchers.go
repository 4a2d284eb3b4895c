package pipeline

import (
	"slices"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/nest"
)

// findWatchers lists the outermost loops that can give up on the fast paths which they hold or call.
func (k *Kernel) findWatchers(accepted []*Outcome) {
	for _, outer := range k.Outcomes {
		if !k.canWatch(outer) {
			continue
		}
		w, holdsOthers := unit.Watcher{Number: outer.Loop.Number}, false
		for _, o := range accepted {
			called, held := outer.Loop.Reaches(o.Loop), outer.Loop.Holds(o.Loop)
			if called || held || o.Loop == outer.Loop {
				w.Loops = append(w.Loops, o.Fast)
			}
			holdsOthers, w.Calls = holdsOthers || called || held, w.Calls || called
		}
		// Helpers report to the kernel's count alone.
		if holdsOthers && (!w.Calls || !outer.InHelper) {
			w.Span, w.Step = k.front.Span(outer.Loop)
			w.Grows = nest.HasTriangle(outer.Site)
			k.Watchers = append(k.Watchers, w)
		}
	}
}

// canWatch asks that the front end has read the loop, so that its condition can be evaluated twice.
func (k *Kernel) canWatch(o *Outcome) bool {
	listed := slices.ContainsFunc(k.Watchers, func(w unit.Watcher) bool { return w.Number == o.Loop.Number })
	return !listed && o.Loop.Depth == 1 && o.Site != nil && !k.Options.Reproducible && k.front.CanMoveInit(o.Loop)
}
