// Package check runs a kernel's IR after every stage of the compiler, and names the stage that first goes wrong.
//
// The reference is the site that the front end made. A stage may do any number of its iterations and leave
// the rest to the plain loop, so it is right if, on inputs that its guard accepts:
//
//   - its outputs and the memory are the reference's after that many iterations;
//   - it touches nothing outside the arrays, and stores only where the memory promise allows;
//   - what the analyses claim of each of its values is true;
//   - on threads, no two parts use a byte that either stores, and any order of the parts gives the same.
//
// Inputs come from the site alone, so any kernel can be checked. The search keeps to inputs that
// the guard accepts and changes them a little at a time, which takes it to the edges of the guard.
package check

import (
	"fmt"
	"go/types"
	"math/rand/v2"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/front"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/source"
)

// Config says how hard to look.
type Config struct {
	Seed   uint64
	Trials int // accepted inputs to find for each nest
	// Sample checks one way to run each loop, with one plan.
	Sample bool
}

// Totals counts what has been checked.
type Totals struct {
	Loops      int // that have a nest
	Nests      int // ways to run a loop: in lanes, on threads or on a GPU
	Unreached  int // nests whose guard accepted no input
	Trials     int
	Overlapped int // trials in which two arrays overlapped
	Excused    int // trials with a difference that a float liberty may explain
}

// Add adds other to t.
func (t *Totals) Add(other Totals) {
	*t = Totals{t.Loops + other.Loops, t.Nests + other.Nests, t.Unreached + other.Unreached, t.Trials + other.Trials,
		t.Overlapped + other.Overlapped, t.Excused + other.Excused}
}

func (t Totals) String() string {
	return fmt.Sprintf("%d loops in %d nests, %d of them not reached; %d trials, %d overlapped, %d excused by rounding",
		t.Loops, t.Nests, t.Unreached, t.Trials, t.Overlapped, t.Excused)
}

// Fault is a stage that does not do what the site does.
type Fault struct {
	Loop   string // its position
	Stage  string
	Reason string
	Inputs string
	// What the stage was given, and what it made.
	Before, After *ir.Func
}

func (f *Fault) Error() string {
	return fmt.Sprintf("%s: after %s: %s\n%s", f.Loop, f.Stage, f.Reason, f.Inputs)
}

// Kernel checks each loop of a kernel in every way to vectorise it, on threads and on a GPU.
// It returns the first Fault.
func (c Config) Kernel(pkg *source.Package, kernel *source.Kernel) (totals Totals, _ *Fault) {
	translator := front.New(pkg, kernel, generated.NewImports()) // no Go is printed, so no name can clash
	typeArgs := kernel.TypeArgs
	if len(typeArgs) == 0 {
		typeArgs = []types.Type{nil}
	}
	for _, typeArg := range typeArgs {
		for _, loop := range flatten(translator.Loops) {
			var site *form.Site
			if diag.Catch(func() { site = translator.Translate(loop, typeArg, kernel.Options) }) != nil {
				continue
			}
			r := rand.New(rand.NewPCG(c.Seed, uint64(loop.Number)))
			subjects := c.subjects(site, kernel.Options, r)
			totals.Loops += min(len(subjects), 1)
			for _, s := range subjects {
				own, fault := s.search(r, c.Trials)
				if totals.Add(own); fault != nil {
					fault.Loop = pkg.Fset.Position(loop.Pos).String()
					return totals, fault
				}
			}
		}
	}
	return totals, nil
}

// subject is one way to run a site.
type subject struct {
	site *form.Site
	free bool // it takes a float liberty
	// try checks it on the inputs of a trial. It reports false if the guard declines them, or they take too long.
	try func(t *trial, r *rand.Rand) (ran bool, _ *Fault)
}

// subjects leaves out what is refused, which has nothing to check.
func (c Config) subjects(site *form.Site, options plan.Options, r *rand.Rand) (all []subject) {
	lanes := func() {
		nests := nest.Trace(site, options, func(*form.Nest) float64 { return r.Float64() })
		if c.Sample {
			nests = []nest.Traced{pick(r, nests...)}
		}
		for _, traced := range nests {
			all = append(all, inLanes(traced, options, c.Sample, r))
		}
	}
	threads := func() { all = append(all, onThreads(site, nest.Split(site, options))) }
	grid := func() { all = append(all, onGrid(site, nest.Grid(site, options), options)) }
	ways := []func(){lanes, threads, grid}
	if c.Sample {
		ways = []func(){pick(r, lanes, lanes, lanes, lanes, lanes, lanes, threads, grid)}
	}
	for _, way := range ways {
		_ = diag.Catch(way)
	}
	return all
}

func flatten(loops []*front.Loop) (all []*front.Loop) {
	for _, loop := range loops {
		all = append(append(all, loop), flatten(loop.Inner)...)
	}
	return all
}

// attemptsPerTrial bounds the inputs tried for each that is wanted.
const attemptsPerTrial = 40

// search looks for inputs that the guard accepts, and tries every stage on each.
func (s subject) search(r *rand.Rand, trials int) (Totals, *Fault) {
	totals, arrays := Totals{Nests: 1}, arraysOf(s.site)
	var accepted *inputs
	for attempt := 0; attempt < attemptsPerTrial*trials && totals.Trials < trials; attempt++ {
		var drawn sketch
		if accepted != nil && r.IntN(8) > 0 {
			drawn = accepted.mutated(r)
		} else {
			drawn = newSketch(s.site, arrays, r)
		}
		t := &trial{subject: s, inputs: drawn.build(), junk: r.Uint64(), references: map[int64]*run{}}
		ran, fault := s.try(t, r)
		if fault != nil {
			return totals, fault
		} else if ran {
			accepted = t.inputs
			totals.Trials++
			totals.Overlapped += int(ir.Truth(drawn.overlap != nil))
			totals.Excused += int(ir.Truth(t.excused))
		}
	}
	totals.Unreached = int(ir.Truth(totals.Trials == 0))
	return totals, nil
}
