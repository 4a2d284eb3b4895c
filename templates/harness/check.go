package harness

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
)

// kerngenChecker compares functions with the source.
type kerngenChecker struct {
	t        testing.TB
	oracle   *kerngenOracle
	inputs   *kerngenSupply
	subjects []kerngenNamed[reflect.Value] // those that have not failed yet
	memory   *kerngenMemory
	endless  []string // kinds of trial that the source did not finish

	steps   int      // that the source takes on typical arguments
	outputs []string // buffers that it then stores to without loading from

	traced   map[string]int // trials of each kind whose footprint was taken
	patterns map[string]int // trials with each pattern of stores
	watches  int            // trials that another goroutine watched
	crowded  int            // trials of very many buffers whose stores were to be checked

	trials, panics int
}

func kerngenNewChecker(t testing.TB, inputs *kerngenSupply) *kerngenChecker {
	c := &kerngenChecker{t: t, oracle: inputs.oracle, inputs: inputs,
		traced: map[string]int{}, patterns: map[string]int{}}
	input := kerngenNewImage(c.oracle.params, inputs.typical(c.oracle.workingSize()))
	if trace := c.trace(input, 1<<26); trace != nil {
		f := &trace.footprint
		for i, p := range input.parts {
			from, to := f.span(input, &input.parts[i])
			if slices.Contains(f.stored[from:to], true) && !slices.Contains(f.loaded[from:to], true) {
				c.outputs = append(c.outputs, p.name)
			}
		}
		c.steps = int(trace.steps.Load())
	}
	return c
}

// trace takes the source's footprint. It returns nil if that cannot be done within a budget of steps.
func (c *kerngenChecker) trace(input *kerngenImage, budget int) *kerngenTrace {
	t := &kerngenTrace{budget: budget}
	if c.oracle.instrumented == nil || kerngenChecked || c.oracle.trace(t, t.footprint.place(input)) == nil {
		return nil
	}
	return t
}

// kerngenTrial is one set of arguments.
type kerngenTrial struct {
	what    string
	n       int
	args    []reflect.Value
	risky   bool // some value may keep the source busy for ever, or exhaust memory
	shifted bool // slices overlap at a distance
}

func (c *kerngenChecker) trial(recipe int, s kerngenSample) kerngenTrial {
	trial := kerngenTrial{what: string(s.style), n: s.n, args: c.inputs.args(recipe, s)}
	if c.inputs.supplier.IsValid() {
		trial.what = "supplied values"
	}
	return trial
}

// admit reports whether to run a trial, and returns its footprint if that is worth a look.
func (c *kerngenChecker) admit(trial kerngenTrial, input *kerngenImage) (footprint *kerngenFootprint, admitted bool) {
	working := c.oracle.workingSize()
	wanted := trial.n > working/8 && trial.n < kerngenLongest/8 && c.traced[trial.what] < 32/c.oracle.depth
	if !wanted && !trial.risky {
		return nil, true
	}
	trace := c.trace(input, (16+trial.n/working)*c.steps+1<<16)
	if trace == nil {
		return nil, !trial.risky || c.oracle.instrumented == nil
	} else if !wanted {
		return nil, true
	}
	c.traced[trial.what]++
	return &trace.footprint, true
}

// kerngenPlacementPairs puts an aligned placement in most pairs, since some
// variants run their vector code only there. Its length is prime, so that it
// meets every style of data and every remainder of the length.
var kerngenPlacementPairs = [][]kerngenPlacement{
	{kerngenAligned, kerngenBeforeGuard},
	{kerngenAfterGuard, kerngenSkewed},
	{kerngenBeforeGuard, kerngenScattered},
	{kerngenAfterGuard, kerngenBeforeGuard},
	{kerngenAligned, kerngenScattered},
	{kerngenBeforeGuard, kerngenSkewed},
	{kerngenAligned, kerngenSkewed},
}

// check runs one trial on every subject, and drops those that fail. It returns
// the source's outcome, or nil if there is none.
func (c *kerngenChecker) check(trial kerngenTrial) *kerngenOutcome {
	if len(c.subjects) == 0 || slices.Contains(c.endless, trial.what) {
		return nil
	}
	input := kerngenNewImage(c.oracle.params, trial.args)
	footprint, admitted := c.admit(trial, input)
	if !admitted {
		return nil
	}
	want := c.oracle.call(input.clone(kerngenOnHeap))
	if want == nil {
		c.t.Logf("skipping %s: the source ran for over %v on %s",
			trial.what, kerngenPatience, kerngenDescribe(c.oracle.params, trial.args))
		c.endless = append(c.endless, trial.what)
		return nil
	}
	c.trials++
	if want.panicked() {
		c.panics++
	}
	bound := &kerngenBound{oracle: c.oracle, input: input, want: want, n: trial.n}
	var model kerngenNamed[*kerngenOutcome] // the first subject that passed
	c.keep(trial, func(subject kerngenNamed[reflect.Value]) string {
		got, problem := c.examine(subject.call, bound)
		if problem != "" || !c.oracle.reproducible {
			return problem
		}
		if model.call == nil {
			model.name, model.call = subject.name, got.detach()
		} else if problem = got.difference(model.call, nil); problem != "" {
			return fmt.Sprintf("not reproducible: %s as in %s", problem, model.name)
		}
		return ""
	})
	if footprint != nil {
		c.checkStores(trial, footprint, bound)
	}
	return want
}

// keep reports and drops the subjects that have a problem.
func (c *kerngenChecker) keep(trial kerngenTrial, problemOf func(kerngenNamed[reflect.Value]) string) {
	c.subjects = slices.DeleteFunc(c.subjects, func(subject kerngenNamed[reflect.Value]) bool {
		problem := problemOf(subject)
		if problem != "" {
			c.t.Errorf("%s, variant %s: %s\n\tinput: %s; %s",
				c.oracle.name, subject.name, problem, trial.what, kerngenDescribe(c.oracle.params, trial.args))
		}
		return problem != ""
	})
}

// examine calls f at two placements: the first outcome must be within the
// bound, and the second must equal the first. The longest inputs get only one.
func (c *kerngenChecker) examine(f reflect.Value, bound *kerngenBound) (got *kerngenOutcome, problem string) {
	places := kerngenPlacementPairs[c.trials%len(kerngenPlacementPairs)]
	if bound.n > kerngenLongest/8 {
		places = places[:1]
	}
	for i, where := range places {
		if i > 0 {
			got.detach()
		}
		first := got
		got = kerngenCall(f, c.oracle.params, bound.input.clone(c.memory.allocator(where, c.trials)))
		switch {
		case !c.memory.intact():
			problem = "it wrote outside its arguments"
		case first == nil:
			problem = bound.violation(got)
		default:
			if problem = got.difference(first, nil); problem != "" {
				problem = fmt.Sprintf("it depends on addresses: %s as with buffers %s", problem, places[0])
			}
		}
		if problem != "" {
			return nil, fmt.Sprintf("%s (buffers %s)", problem, where)
		}
	}
	return got, ""
}
