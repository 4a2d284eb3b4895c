package analysis

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Cycle is the part of a flat loop that has to run in order: its Serial params, and the
// values on the way from them to their next values. The rest of the loop can still run in lanes.
type Cycle struct {
	Params []*ir.Value
	Values []*ir.Value // in the order of the body
}

// CycleOf returns the cycle of a loop. It returns nil unless that has one, which is arithmetic
// alone, and which other carried values only feed or only follow.
func CycleOf(loop *ir.Value, carried []*Carried) *Cycle {
	cycle, needed := &Cycle{}, map[*ir.Value]bool{}
	for _, c := range carried {
		if c.Class == Serial {
			cycle.Params = append(cycle.Params, c.Params()...)
		}
	}
	for _, p := range cycle.Params {
		needed[p.Next()] = true
	}
	if cycle.Params == nil || loop.Body.Has(ir.OpLoop) {
		return nil
	}
	depends := Dependents(loop, cycle.Params...)
	for _, v := range slices.Backward(loop.Body.Values) {
		if !needed[v] {
			continue
		}
		for _, arg := range v.Args {
			needed[arg] = true
		}
		if depends[v] {
			cycle.Values = append(cycle.Values, v)
		}
	}
	slices.Reverse(cycle.Values)
	feeds, follows := false, false
	for _, c := range carried {
		if c.Class == Scan || c.Class == Previous {
			feeds = feeds || slices.ContainsFunc(c.Params(), func(p *ir.Value) bool { return needed[p] })
			follows = follows || depends[c.Update()]
		}
	}
	if feeds && follows || slices.ContainsFunc(cycle.Values, func(v *ir.Value) bool { return !v.Op.Lanewise() }) {
		return nil
	}
	return cycle
}
