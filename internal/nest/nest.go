// Package nest prepares a loop nest for the vectoriser. It finds inductions and
// limits, hoists checks, narrows integers, lists the legal choices of loops to
// vectorise and jam, and splits the result into a guard in Go and a body.
package nest

import (
	"slices"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/plan"
)

// maxCandidates bounds the schedules tried for one order of the loops.
const maxCandidates = 8

// compiler holds what every schedule of one site shares.
type compiler struct {
	site     *form.Site
	options  plan.Options
	order    accessOrder
	notes    []string // what has been done to the loops, for explain
	lookedUp []int64  // the inputs whose elements are carried from one iteration to the next

	steps map[*ir.Func][]Step // that have led to each function
}

func (c *compiler) transformed(note string) {
	if !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}

// version is one order of a nest's loops.
type version struct {
	*ir.Func
	reordered bool // loops were interchanged or joined
	whole     bool // the outermost loop is not the source's, so it cannot be resumed
}

// Candidates returns the legal ways to vectorise a site. If there is none it
// calls diag.Refuse with the reason that holds for the innermost loop.
func Candidates(site *form.Site, options plan.Options) (nests []*form.Nest) {
	for _, traced := range Trace(site, options) {
		nests = append(nests, traced.Nest)
	}
	return nests
}

// Trace is Candidates, with the steps that led to each.
func Trace(site *form.Site, options plan.Options) []Traced {
	var nests []Traced
	var refusal *diag.Refusal
	try := func(find func()) {
		r := diag.Catch(find) // which may itself try
		refusal = refusal.Or(r)
	}
	for _, form := range append([]*form.Site{site}, site.Rolled...) {
		try(func() {
			c := &compiler{site: form, options: options}
			f := c.prepare(form.Func)
			try(func() { nests = append(nests, c.schedules(version{Func: f})...) })
			if swapped, ok := c.reorder(f); ok {
				nests = append(nests, c.schedules(swapped)...)
			}
		})
	}
	if len(nests) == 0 {
		panic(refusal)
	}
	return nests
}

// schedule gives a role to some loops.
type schedule map[*ir.Value]ir.Role

// schedules returns a nest for each schedule of one version that is legal.
func (c *compiler) schedules(v version) []Traced {
	v.Func = c.finish(v)
	s := scheduler{compiler: c, version: v}
	var nests []Traced
	for _, roles := range s.choices(v.Root()) {
		s.refusal = s.refusal.Or(diag.Catch(func() { nests = append(nests, Traced{c.build(v, roles), c.steps[v.Func], v.whole}) }))
	}
	if len(nests) == 0 {
		panic(s.refusal)
	}
	return nests
}

// checkBases refuses an access whose array is chosen as the loop runs.
func checkBases(f *ir.Func) *ir.Func {
	for v := range f.Body.All() {
		if isAccess(v) && v.Args[0].Op != ir.OpInput && v.Args[0].Op != ir.OpLoad {
			diag.Refuse(v.Pos, "which slice this uses is decided as the loop runs; index one slice on each path")
		}
	}
	return f
}
