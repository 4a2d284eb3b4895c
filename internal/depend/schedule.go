package depend

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Schedule gives a role to the loops whose iterations do not run one after another.
type Schedule map[*ir.Value]ir.Role

// Window returns the outermost loop with a role that holds v and lies inside another, which may be nil.
// A schedule reorders accesses only within one run of a window.
func (s Schedule) Window(v, inside *ir.Value) (window *ir.Value) {
	for b := v.Block; b.Owner != nil && b.Owner != inside; b = b.Parent {
		if s[b.Owner] != ir.Sequential {
			window = b.Owner
		}
	}
	return window
}

// Shared returns the Window of all the accesses of an edge, or nil if they differ.
func (s Schedule) Shared(e Edge, inside *ir.Value) *ir.Value {
	window := s.Window(e.Store.Accesses[0], inside)
	differs := func(v *ir.Value) bool { return s.Window(v, inside) != window }
	if slices.ContainsFunc(slices.Concat(e.Store.Accesses, e.Other.Accesses), differs) {
		return nil
	}
	return window
}

// Reorders reports whether the accesses of an edge may change places within one iteration of a loop, or of none.
// Those of different arrays always may, since the loads of an array that is never stored to move freely.
func (s Schedule) Reorders(e Edge, inside *ir.Value) bool {
	return e.Store.Ptr != e.Other.Ptr || e.Swapped || slices.ContainsFunc(e.Store.Accesses, func(u *ir.Value) bool {
		window := s.Window(u, inside)
		sharesIt := func(v *ir.Value) bool { return s.Window(v, inside) == window }
		return window != nil && slices.ContainsFunc(e.Other.Accesses, sharesIt)
	})
}

// Lockstep reports whether a window's iterations run as lanes do: side by side, and
// statement by statement. None then stores before an earlier one has made its loads.
func (s Schedule) Lockstep(window *ir.Value) bool { return s[window] != ir.Parallel && !Moved(window) }

// Moved reports whether a loop, or one inside it, has been interchanged or fused.
func Moved(loop *ir.Value) bool {
	return loop.Body.Independent || slices.ContainsFunc(loop.Body.Each(ir.OpLoop), Moved)
}
