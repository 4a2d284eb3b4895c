package depend

import (
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// Schedule gives a role to the loops whose iterations do not run one after another.
type Schedule map[*ir.Value]ir.Role

// Uses reports whether some loop has a role.
func (s Schedule) Uses(role ir.Role) bool {
	return slices.Contains(slices.Collect(maps.Values(s)), role)
}

// Together reports whether a loop's iterations do not run one after another: it has a role, or has been moved.
func (s Schedule) Together(loop *ir.Value) bool {
	return s[loop] != ir.Sequential || loop.Body.Independent
}

// Distributed reports whether a loop is vectorised although the one around it is. It then runs apart from
// the rest of that, in a copy whose iterations keep their order. The two parts must share no stored array.
func (s Schedule) Distributed(loop *ir.Value) bool {
	return s[loop] == ir.Vectorised && s[loop.Block.Owner] == ir.Vectorised
}

// Window returns the outermost such loop that holds v and lies inside another, which may be nil.
// A schedule reorders accesses only within one run of a window.
func (s Schedule) Window(v, inside *ir.Value) (window *ir.Value) {
	for b := v.Block; b.Owner != nil && b.Owner != inside; b = b.Parent {
		if s.Together(b.Owner) {
			window = b.Owner
		}
		if s.Distributed(b.Owner) {
			if b = b.Parent; b.Owner == inside { // the copy of that loop keeps its order
				break
			}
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
	return e.Store.Ptr != e.Other.Ptr || slices.ContainsFunc(e.Store.Accesses, func(u *ir.Value) bool {
		window := s.Window(u, inside)
		sharesIt := func(v *ir.Value) bool { return s.Window(v, inside) == window }
		return window != nil && slices.ContainsFunc(e.Other.Accesses, sharesIt)
	})
}

// Lockstep reports whether a window's iterations run as lanes do: side by side, and
// statement by statement. None then stores before an earlier one has made its loads.
func (s Schedule) Lockstep(window *ir.Value) bool {
	return s[window] != ir.Parallel && s[window] != ir.Skewed && !Moved(window)
}

// Moved reports whether a loop, or one inside it, has been interchanged or fused.
func Moved(loop *ir.Value) bool {
	return loop.Body.Independent || slices.ContainsFunc(loop.Body.Each(ir.OpLoop), Moved)
}

// Rows returns a number of iterations of a loop, which may be nil, across which an edge all but surely joins
// the same cell near the start of the loops inside. It returns zero if there is none. A guard could only fail on it.
func (e Edge) Rows(loop *ir.Value) int64 {
	a, b := e.Store, e.Other
	if loop == nil || a.Ptr != b.Ptr || len(a.Stride(loop)) == 0 || len(a.Stride(loop).Sub(b.Stride(loop))) > 0 {
		return 0
	}
	// Where an inner loop moves both alike, they may as well start a few of its steps apart.
	apart, slack := a.Base.Sub(b.Base), int64(0)
	for _, inner := range loop.Body.Loops() {
		if step, fixed := a.Stride(inner).Const(); fixed && len(a.Stride(inner).Sub(b.Stride(inner))) == 0 {
			slack = max(slack, analysis.MaxLag*ir.Magnitude(step))
		}
		_, apart = apart.Divide(inner.Counter())
	}
	for rows := int64(1); rows <= analysis.MaxLag; rows++ {
		for _, rows := range []int64{rows, -rows} {
			rest, fixed := apart.Add(a.Stride(loop).Mul(analysis.Constant(rows))).Const()
			if fixed && rest+a.Lo < b.Hi+slack && b.Lo-slack < rest+a.Hi {
				return rows
			}
		}
	}
	return 0
}
