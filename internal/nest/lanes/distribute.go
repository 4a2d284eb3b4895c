package lanes

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/ir"
)

// distribute returns the schedule in which a loop is vectorised, but for the loops in it that store along
// their own rows. Those run apart, in lanes of their own. It returns nil unless there are loops of both kinds.
func distribute(loop *ir.Value) depend.Schedule {
	children, roles, polys := loop.Body.Each(ir.OpLoop), depend.Schedule{loop: ir.Vectorised}, analysis.Polys{}
	if len(children) < 2 || len(loop.Body.Params) > 1 || !analysis.Counted(loop) || analysis.Stops(loop) {
		return nil
	}
	for _, child := range children {
		alongRow := func(v *ir.Value) bool { return v.Writes() && analysis.RowStep(v, child, polys) != 0 }
		if analysis.Stateless(child) && analysis.IsMap(child) && child.Body.Any(alongRow) && isSeparable(child) {
			roles[child] = ir.Vectorised
		}
	}
	if len(roles) == 1 || len(roles) > len(children) {
		return nil
	}
	return roles
}

// isSeparable reports whether a loop takes nothing that is loaded or carried
// from the one around it, and uses no array with that one which either stores to.
func isSeparable(child *ir.Value) bool {
	outer := child.Block.Owner
	var sources []*ir.Value
	for _, v := range outer.Body.Values {
		if v != child && (v.Op == ir.OpLoop || v.Reads()) {
			sources = append(sources, v)
		}
	}
	clashes := func(v *ir.Value) bool {
		return v.HasCell() && !v.In(child) && child.Body.Any(func(u *ir.Value) bool {
			return u.HasCell() && u.Args[0] == v.Args[0] && (u.Writes() || v.Writes())
		})
	}
	usesChild := len(analysis.Dependents(outer, child)) > 1
	return !usesChild && !analysis.Dependents(outer, sources...)[child] && !outer.Body.Any(clashes)
}
