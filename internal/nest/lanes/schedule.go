// Package lanes schedules a nest for SIMD, and builds the driver and body of each legal schedule.
//
// A schedule vectorises at most one loop on each path into the nest, inner or outer, and may
// unroll-and-jam the loop around it. The scheduler lists those that the carried values allow; the guard
// then refuses those that memory never allows. The planner chooses among the rest.
//
// The driver strip-mines the outermost loop so that a call stays within cost.CallBudget and no loop
// passes ir.MaxTrips, since assembly cannot be preempted. Where the rows of a jammed nest share an
// operand, it tiles for the cache and packs that operand. It leaves to the plain loop a trip count too
// small to repay a call, and is specialised for the usual case in which one call does everything.
package lanes

import (
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/guard"
	"github.com/kerngen/kerngen/internal/nest/regroup"
	"github.com/kerngen/kerngen/internal/plan"
)

// maxCandidates bounds the schedules tried for one order of the loops.
const maxCandidates = 8

// Candidates returns a nest for each legal schedule of a function. If there is
// none it calls diag.Refuse with the reason that holds for the innermost loop.
func Candidates(f *ir.Func, site *form.Site, options plan.Options) (nests []*form.Nest) {
	s := scheduler{Func: f, options: options}
	for _, roles := range s.choices(f.Root()) {
		s.refusal = s.refusal.Or(diag.Catch(func() {
			nests = append(nests, driver{guard.New(f, site, options, roles)}.build())
		}))
	}
	if len(nests) == 0 {
		panic(s.refusal)
	}
	return nests
}

// scheduler lists the loops that could be vectorised and jammed, as far as
// values go. Whether memory allows it is settled when the guard is built.
type scheduler struct {
	*ir.Func
	options plan.Options
	refusal *diag.Refusal // the first, which is that of the innermost loop
}

// choices returns the schedules for a loop and those inside it. Each
// vectorises at most one loop on any path into the nest.
func (s *scheduler) choices(loop *ir.Value) []depend.Schedule {
	children := loop.Body.Each(ir.OpLoop)
	if loop.Body.Independent {
		if slices.ContainsFunc(children, depend.Moved) {
			panic("a loop that has moved lies in another, where nothing checks it")
		}
		s.checkVectorisable(loop)
		return []depend.Schedule{{loop: ir.Vectorised}}
	}
	all := []depend.Schedule{{}}
	for _, child := range children {
		var combined []depend.Schedule
		for _, choice := range s.choices(child) {
			for _, before := range all {
				both := maps.Clone(before)
				maps.Copy(both, choice)
				combined = append(combined, both)
			}
		}
		if len(combined) > 0 {
			all = combined[:min(len(combined), maxCandidates)]
		}
	}
	all = slices.DeleteFunc(all, func(choice depend.Schedule) bool { return len(choice) == 0 })
	for _, choice := range slices.Clone(all) {
		if len(children) == 1 && choice[children[0]] == ir.Vectorised && canJam(loop, children[0]) {
			jammed := maps.Clone(choice)
			jammed[loop] = ir.Jammed
			all = append(all, jammed)
		}
	}
	if slices.ContainsFunc(children, depend.Moved) {
		return all
	}
	if r := diag.Catch(func() { s.checkVectorisable(loop) }); r == nil {
		all = append(all, depend.Schedule{loop: ir.Vectorised})
	} else {
		s.refusal = s.refusal.Or(r)
	}
	return all
}

func (s *scheduler) checkVectorisable(loop *ir.Value) {
	if loop.Body.Has(ir.OpBreak) {
		diag.Refuse(loop.Pos, "this inner loop ends on a condition that it computes")
	}
	flat := !loop.Body.Has(ir.OpLoop)
	var floats []*analysis.Carried
	for _, c := range analysis.Classify(loop) {
		pos := c.Param.Next().Pos
		switch {
		case c.Class == analysis.Serial && c.Step == nil && flat && c.AddsOrMultipliesFloats():
			floats = append(floats, c)
		case c.Class == analysis.Serial || !flat && (c.Class == analysis.Scan || c.Class == analysis.Previous):
			diag.Refuse(pos, "each iteration needs this value from the one before, "+
				"and it is not a sum, product, extreme, count or prefix of one; "+
				"break the dependence, or move the loop out of the kernel")
		case c.Regroups() && s.options.Exact:
			diag.Refuse(pos, "exact keeps this float arithmetic in order")
		case c.Regroups() && s.options.Reproducible && (c.Class == analysis.Scan || loop != s.Root()):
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
	// Rows gain by sharing loads, or by overlapping the work at the end of each.
	polys := analysis.Polys{}
	sameInRows := func(f *ir.Value) bool { return !f.In(outer) || f.In(inner) }
	isShared := func(v *ir.Value) bool { return v.Op == ir.OpLoad && polys.Of(v.Args[1]).All(sameInRows) }
	gains := len(inner.Body.Params) > 1 || inner.Body.Any(isShared)

	// A loop that all lanes leave together must end for all rows together too.
	varies := analysis.Varying(inner)
	endsByRow := func(v *ir.Value) bool { return v.Op == ir.OpLoop && !varies[v] && v.Limit().In(outer) }
	ragged := outer.Body.Has(ir.OpBreak) || inner.Limit().In(outer) || inner.Body.Any(endsByRow)

	serial := analysis.Dependents(outer, outer.Body.Params[1:]...)
	needsRowBefore := serial[inner] || !canGoLast(outer.Body, serial)
	needsLaneBefore := analysis.HasClass(analysis.Classify(inner), analysis.Scan, analysis.Previous)
	stopsWithState := len(outer.Body.Params) > 1 && outer.Block.Depth == 0 && analysis.Stops(outer)
	return gains && !ragged && !needsRowBefore && !needsLaneBefore && !stopsWithState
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
