// Package check runs a kernel's IR after every stage of the compiler, and names the stage that first goes wrong.
//
// The reference is the site that the front end made. A stage may do any number of its iterations and leave
// the rest to the plain loop, so it is right if, on inputs that its guard accepts:
//
//   - its outputs and the memory are the reference's after that many iterations;
//   - it touches nothing outside the arrays, and stores only where the memory promise allows;
//   - what the analyses claim of each of its values is true.
//
// Inputs come from the site alone, so any kernel can be checked. The search keeps to inputs that
// the guard accepts and changes them a little at a time, which takes it to the edges of the guard.
package check

import (
	"fmt"
	"go/types"
	"math/rand/v2"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/front"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest"
	"github.com/kerngen/kerngen/internal/source"
)

// Config says how hard to look.
type Config struct {
	Seed   uint64
	Trials int // accepted inputs to find for each nest
}

// Totals counts what has been checked.
type Totals struct {
	Nests      int // ways to vectorise a loop
	Unreached  int // nests whose guard accepted no input
	Trials     int
	Overlapped int // trials in which two arrays overlapped
	Excused    int // trials with a difference that a float liberty may explain
}

// Add adds other to t.
func (t *Totals) Add(other Totals) {
	*t = Totals{t.Nests + other.Nests, t.Unreached + other.Unreached, t.Trials + other.Trials,
		t.Overlapped + other.Overlapped, t.Excused + other.Excused}
}

func (t Totals) String() string {
	return fmt.Sprintf("%d nests, %d of them not reached; %d trials, %d overlapped, %d excused by rounding",
		t.Nests, t.Unreached, t.Trials, t.Overlapped, t.Excused)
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

// Kernel checks every way to vectorise each loop of a kernel. It returns the first Fault.
func (c Config) Kernel(pkg *source.Package, kernel *source.Kernel) (totals Totals, _ *Fault) {
	translator := front.New(pkg, kernel, generated.NewImports(pkg.DeclaredNames()...))
	typeArgs := kernel.TypeArgs
	if len(typeArgs) == 0 {
		typeArgs = []types.Type{nil}
	}
	for _, typeArg := range typeArgs {
		for _, loop := range flatten(translator.Loops) {
			var nests []nest.Traced
			// A loop that is refused has nothing to check.
			_ = diag.Catch(func() { nests = nest.Trace(translator.Translate(loop, typeArg, kernel.Options), kernel.Options) })
			for i, traced := range nests {
				r := rand.New(rand.NewPCG(c.Seed, uint64(loop.Number<<8+i)))
				own, fault := newSubject(traced, kernel.Options, r).search(r, c.Trials)
				if totals.Add(own); fault != nil {
					fault.Loop = pkg.Fset.Position(loop.Pos).String()
					return totals, fault
				}
			}
		}
	}
	return totals, nil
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
func (s *subject) search(r *rand.Rand, trials int) (Totals, *Fault) {
	totals, arrays := Totals{Nests: 1}, arraysOf(s.Nest.Site)
	var accepted *inputs
	for attempt := 0; attempt < attemptsPerTrial*trials && totals.Trials < trials; attempt++ {
		var drawn sketch
		if accepted != nil && r.IntN(8) > 0 {
			drawn = accepted.mutated(r)
		} else {
			drawn = newSketch(s.Nest.Site, arrays, r)
		}
		t := &trial{subject: s, inputs: drawn.build(), junk: r.Uint64()}
		ran, fault := t.run(r)
		if fault != nil {
			return totals, fault
		} else if ran {
			accepted = t.inputs
			totals.Add(Totals{Trials: 1, Overlapped: int(ir.Truth(drawn.overlap != nil)), Excused: int(ir.Truth(t.excused))})
		}
	}
	totals.Unreached = int(ir.Truth(totals.Trials == 0))
	return totals, nil
}
