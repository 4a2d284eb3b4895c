// Package lanes schedules a nest for SIMD, and builds the driver and body of each legal schedule.
//
// A schedule vectorises at most one loop on each path into the nest, inner or outer, and may
// unroll-and-jam the loop around it. Scalar code may skew its rows instead. The scheduler lists those that the
// carried values allow; the guard then refuses those that memory never allows. The planner chooses among the rest.
//
// The driver strip-mines the outermost loop so that a call stays within cost.CallBudget and no loop
// passes ir.MaxTrips, since assembly cannot be preempted. Where the rows of a jammed nest share an
// operand, it tiles for the cache and packs that operand. It leaves to the plain loop a trip count too
// small to repay a call, and is specialised for the usual case in which one call does everything.
package lanes

import (
	"cmp"
	"go/token"
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/cost"
	"github.com/kerngen/kerngen/internal/nest/guard"
	"github.com/kerngen/kerngen/internal/nest/regroup"
	"github.com/kerngen/kerngen/internal/plan"
)

// Request says which schedules are wanted.
type Request struct {
	plan.Options
	// Scalar allows the empty schedule.
	Scalar bool
	// Plain is what a fast path has to beat.
	Plain cost.Plain
	// Cycles prices a nest. It chooses the schedule of each of several loops in a row.
	Cycles func(*form.Nest) float64
}

// Candidates returns a nest for each legal schedule of a function, any scalar one last. If there
// is none it calls diag.Refuse with the reason that holds for the innermost loop.
func Candidates(f *ir.Func, site *form.Site, request Request) (nests []*form.Nest) {
	for _, loop := range f.Body.Loops() {
		if loop.Body.Independent && len(loop.Body.Params) > 1 {
			// Such as a cell that has been promoted out of it, which no edge then covers.
			diag.Refuse(loop.Pos, "an interchanged loop would carry a value in another order")
		}
	}
	s := scheduler{Func: f, Request: request, site: site, serial: map[token.Pos]*diag.Refusal{}}
	choices := s.choices(f.Root())
	if request.Scalar {
		choices = s.try(choices, f.Root(), depend.Schedule{})
	}
	if len(choices) == 0 {
		panic(s.refusal)
	}
	for _, c := range choices {
		nests = append(nests, c.nest)
	}
	return nests
}

// scheduler lists the loops that could be vectorised and jammed, as far as
// values go. Whether memory allows it is settled when the guard is built.
type scheduler struct {
	*ir.Func
	Request
	site    *form.Site
	refusal *diag.Refusal               // the first, which is that of the innermost loop
	serial  map[token.Pos]*diag.Refusal // why each loop that cannot be vectorised cannot
}

// choice is a legal schedule.
type choice struct {
	roles depend.Schedule
	nest  *form.Nest
}

// try adds a schedule for a loop to some choices, if it is legal.
func (s *scheduler) try(choices []choice, loop *ir.Value, roles depend.Schedule) []choice {
	refusal := diag.Catch(func() {
		for _, own := range append(loop.Body.Each(ir.OpLoop), loop) {
			if roles[loop] == ir.Vectorised && roles[own] == ir.Vectorised {
				s.checkVectorisable(own)
			}
		}
		nest := driver{guard.New(s.Func, s.site, s.Options, roles), s.Plain}.build()
		nest.Plain, nest.Serial = s.Plain.Whole, s.serial
		nest.Scalar = !roles.Uses(ir.Vectorised)
		choices = append(choices, choice{roles, nest})
	})
	if s.refusal = s.refusal.Or(refusal); refusal != nil && roles[loop] == ir.Vectorised {
		s.serial[loop.Pos] = refusal
	}
	return choices
}

// choices returns the schedules that vectorise a loop or some inside it, and leave the rest of the nest scalar.
func (s *scheduler) choices(loop *ir.Value) (all []choice) {
	children := loop.Body.Each(ir.OpLoop)
	holdsMoved := slices.ContainsFunc(children, depend.Moved)
	switch {
	case loop.Body.Independent && holdsMoved:
		panic("a loop that has moved lies in another, where nothing checks it")
	case len(children) > 1:
		all = s.bestOfEach(loop, children)
	case len(children) == 1:
		all = s.choices(children[0])
	}
	for _, c := range slices.Clone(all) {
		hinders := func(inner *ir.Value) bool {
			return c.roles[inner] != ir.Vectorised || !canJam(loop, inner) ||
				slices.ContainsFunc(inner.Body.Loops(), c.roles.Distributed)
		}
		if !slices.ContainsFunc(children, hinders) {
			jammed := maps.Clone(c.roles)
			jammed[loop] = ir.Jammed
			all = s.try(all, loop, jammed)
		}
	}
	if holdsMoved {
		return all
	}
	if s.Scalar && len(children) == 1 && s.serial[children[0].Pos] != nil && canSkew(loop, children[0]) {
		all = s.try(all, loop, depend.Schedule{loop: ir.Skewed})
	}
	if apart := distribute(loop); apart != nil && s.Scalar {
		all = s.try(all, loop, apart)
	}
	return s.try(all, loop, depend.Schedule{loop: ir.Vectorised})
}

// bestOfEach joins the cheapest schedules of some loops in a row, whose costs add up.
func (s *scheduler) bestOfEach(loop *ir.Value, children []*ir.Value) []choice {
	var scalar []choice
	if s.Scalar {
		scalar = s.try(nil, loop, depend.Schedule{})
	}
	roles := depend.Schedule{}
	cheaper := func(a, b choice) int { return cmp.Compare(s.Cycles(a.nest), s.Cycles(b.nest)) }
	for _, child := range children {
		if own := s.choices(child); len(own) > 0 {
			maps.Copy(roles, slices.MinFunc(append(own, scalar...), cheaper).roles)
		}
	}
	if len(roles) == 0 {
		return nil
	}
	return s.try(nil, loop, roles)
}

const needsLast = "each iteration needs this value from the one before, " +
	"and it is not a sum, product, extreme, count or prefix of one"

// isWorthDistributing reports whether a loop does enough beside its cycle, which may be nil, to try that in lanes.
func isWorthDistributing(loop *ir.Value, cycle *analysis.Cycle) bool {
	const least = 8 // operations
	return cycle != nil && operations(loop) >= 2*len(cycle.Values)+least
}

func (s *scheduler) checkVectorisable(loop *ir.Value) {
	if loop.Body.Has(ir.OpBreak) {
		diag.Refuse(loop.Pos, "this inner loop ends on a condition that it computes")
	}
	flat := !loop.Body.Has(ir.OpLoop)
	var floats []*analysis.Carried
	carried := analysis.Classify(loop)
	distributes := s.Scalar && loop == s.Root() && isWorthDistributing(loop, analysis.CycleOf(loop, carried))
	for _, c := range carried {
		pos := c.Param.Next().Pos
		switch {
		case c.Class == analysis.Serial && distributes && c.Param.Kind() != ir.Ptr:
			s.serial[loop.Pos] = &diag.Refusal{Pos: pos, Reason: needsLast}
		case c.Class == analysis.Serial && c.Step == nil && flat && c.AddsOrMultipliesFloats():
			floats = append(floats, c)
		case c.Class == analysis.Serial || !flat && (c.Class == analysis.Scan || c.Class == analysis.Previous):
			diag.Refuse(pos, needsLast)
		case c.Regroups() && s.Exact:
			diag.Refuse(pos, "exact keeps this float arithmetic in order")
		case c.Regroups() && s.Reproducible && (c.Class == analysis.Scan || loop != s.Root()):
			diag.Refuse(pos, "reproducible keeps this float arithmetic in order")
		case c.Param.Kind() == ir.Ptr:
			diag.Refuse(pos, "the loop carries a slice or pointer from one iteration to the next")
		case c.Regroups():
			floats = append(floats, c)
		}
	}
	for _, c := range floats {
		regroup.Check(c)
	}
	varies := analysis.Varying(loop)
	if row := loop.Body.Find(func(v *ir.Value) bool { return v.Kind() == ir.Ptr && varies[v] }); row != nil {
		diag.Refuse(row.Pos, "each iteration uses a different row of a slice of slices; use one flat slice")
	}
}

// canJam reports whether several iterations of outer can share one run of inner.
func canJam(outer, inner *ir.Value) bool {
	// Rows gain by sharing loads, by transposing a block, or by overlapping the work at the end of each.
	polys := analysis.Polys{}
	sameInRows := func(f *ir.Value) bool { return !f.In(outer) || f.In(inner) }
	isShared := func(v *ir.Value) bool { return v.Op == ir.OpLoad && polys.Of(v.Args[1]).All(sameInRows) }
	transposes := func(v *ir.Value) bool {
		return v.IsAccess() && analysis.RowStep(v, outer, polys) != 0 && analysis.RowStep(v, inner, polys) == 0
	}
	gains := len(inner.Body.Params) > 1 || inner.Body.Any(isShared) || inner.Body.Any(transposes)

	// A loop that all lanes leave together must end for all rows together too.
	varies := analysis.Varying(inner)
	endsByRow := func(v *ir.Value) bool { return v.Op == ir.OpLoop && !varies[v] && v.Limit().In(outer) }
	ragged := outer.Body.Has(ir.OpBreak) || inner.Limit().In(outer) || inner.Body.Any(endsByRow)

	serial := analysis.Dependents(outer, outer.Body.Params[1:]...)
	needsRowBefore := serial[inner] || !canGoLast(outer.Body, serial)
	needsLaneBefore := analysis.HasClass(analysis.Classify(inner), analysis.Scan, analysis.Previous)
	stopsWithState := len(outer.Body.Params) > 1 && outer.Block.Depth == 0 && analysis.Stops(outer)
	return gains && !analysis.HasLoopOnArm(outer) && !ragged && !needsRowBefore && !needsLaneBefore && !stopsWithState
}

// canSkew reports whether the serial inner loops of several rows can take turns, and so overlap their latencies.
func canSkew(outer, inner *ir.Value) bool {
	rowsAreFree := len(outer.Body.Params) == 1 && analysis.Counted(outer) && !analysis.Stops(outer)
	isChain := len(inner.Body.Params) > 1 && analysis.Rectangular(inner) && !inner.Body.Has(ir.OpLoop)
	return rowsAreFree && isChain && !outer.Body.Independent
}

// canGoLast reports whether some values of a block can follow all the others, as
// a tile has those that depend on the row before. No access may then pass one that it can meet.
func canGoLast(b *ir.Block, late map[*ir.Value]bool) bool {
	var passed []*ir.Value
	meets := func(v *ir.Value) bool {
		return v.IsAccess() && slices.ContainsFunc(passed, func(u *ir.Value) bool {
			// Any array may be the one that is stored to, in place, if it is loaded first.
			return u.Reads() && v.Writes() || u.Writes() && u.Args[0] == v.Args[0]
		})
	}
	for _, v := range b.Values {
		if late[v] && v.IsAccess() {
			passed = append(passed, v)
		} else if !late[v] && (meets(v) || v.Body != nil && v.Body.Any(meets)) {
			return false
		}
	}
	return true
}
