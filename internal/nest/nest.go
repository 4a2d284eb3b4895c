// Package nest is the middle of the compiler. It takes the loop nest that the front end has found,
// and prepares it for lanes, for threads or for a GPU. This package only orders the passes:
//
//   - depend.Build records the dependences, before anything moves;
//   - package loops finds induction variables and trip counts, and hoists bounds checks;
//   - package memory shares, forwards and promotes accesses, and interchanges and fuses loops;
//   - package values narrows integers, expands divisions and contracts products.
//
// A pass may rely on anything that it has required in the IR. Packages lanes, threads and gpu then
// choose a schedule, have package guard compile those requirements into run-time checks, and
// outline the body. Wherever the guard passes, every step does what the site does.
package nest

import (
	"slices"

	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/cost"
	"github.com/kerngen/kerngen/internal/nest/gpu"
	"github.com/kerngen/kerngen/internal/nest/lanes"
	"github.com/kerngen/kerngen/internal/nest/loops"
	"github.com/kerngen/kerngen/internal/nest/memory"
	"github.com/kerngen/kerngen/internal/nest/threads"
	"github.com/kerngen/kerngen/internal/nest/values"
	"github.com/kerngen/kerngen/internal/plan"
)

// Cycles prices a nest, for choosing among the schedules of its parts.
type Cycles = func(*form.Nest) float64

// Candidates returns the legal ways to run a site. If there is none it
// calls diag.Refuse with the reason that holds for the innermost loop.
func Candidates(site *form.Site, options plan.Options, cycles Cycles) (nests []*form.Nest) {
	for _, traced := range Trace(site, options, cycles) {
		nests = append(nests, traced.Nest)
	}
	return nests
}

// Trace is Candidates, with the steps that led to each.
func Trace(site *form.Site, options plan.Options, cycles Cycles) (nests []Traced) {
	// A reproducible kernel keeps its bits by keeping its schedules.
	request := lanes.Request{Options: options, Scalar: !options.Reproducible && !site.LooksAhead, Cycles: cycles}
	var refusal *diag.Refusal
	try := func(find func()) {
		r := diag.Catch(find) // which may itself try
		refusal = refusal.Or(r)
	}
	for _, site := range append([]*form.Site{site}, site.Rolled...) {
		c := &compiler{site: site, options: options, triangles: !options.Reproducible}
		schedule := func(f *ir.Func) {
			f = c.finish(f)
			for _, nest := range lanes.Candidates(f, site, request) {
				nests = append(nests, Traced{nest, c.steps[f], f.Root().Body.Independent})
			}
		}
		try(func() {
			f := c.prepare()
			request.Plain = cost.OfPlain(f, site.Unexpanded().Func)
			try(func() { schedule(f) })
			if grouped := c.group(f); grouped != f {
				schedule(grouped)
			} else if swapped := c.reorder(f); swapped != f {
				schedule(swapped)
			}
		})
	}
	if len(nests) == 0 {
		panic(refusal)
	}
	return nests
}

// HasTriangle reports whether the length of a loop in a site moves with the index of one around it.
func HasTriangle(site *form.Site) (has bool) {
	c := &compiler{site: site, triangles: true}
	_ = diag.Catch(func() {
		isTriangular := func(loop *ir.Value) bool { return loop.Body.Triangular }
		has = slices.ContainsFunc(c.count(depend.Build).Body.Loops(), isTriangular)
	})
	return has
}

// Split returns how to share out the iterations of a site's outermost loop, or
// calls diag.Refuse with the reason that it cannot be done. Stops of the vector
// math library count like any other; site.Unexpanded() has none.
func Split(site *form.Site, options plan.Options) *form.Split {
	c := &compiler{site: site, options: options}
	return threads.Split(c.prepareInOrder(), site, options)
}

// Footprint returns a function of a site's inputs and a number of iterations. Its
// results, form.AreaResults for each stream, cover all that those iterations access.
func Footprint(site *form.Site, options plan.Options) *ir.Func {
	c := &compiler{site: site, options: options}
	return threads.Footprint(c.prepareInOrder(), site, options)
}

// Grid maps a site onto the threads of a GPU, or calls diag.Refuse with the reason that it cannot.
func Grid(site *form.Site, options plan.Options) (grid *form.Grid) {
	c := &compiler{site: site, options: options}
	// Two dimensions are better, and if they are refused then one may not be.
	_ = diag.Catch(func() {
		f := c.holdCells(c.reorder(c.run(c.prepare(), loops.AssumeFixedStops)))
		f = c.contractGrid(c.run(f, memory.SinkStores, values.SimplifyCarried))
		if columns := gpu.Columns(f); columns != nil {
			grid = gpu.Build(f, columns, site, options)
		}
	})
	if grid != nil {
		return grid
	}
	f := c.contractGrid(gpu.ShadowSums(c.prepareInOrder(), site, options))
	return gpu.Build(f, f.Root(), site, options)
}
