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
	rounding *kerngenRounding
	subjects []kerngenNamed[reflect.Value] // those that have not failed yet
	memory   kerngenMemory
	endless  []string // kinds of trial that the source did not finish

	trials, panics int
}

// kerngenTrial is one set of arguments.
type kerngenTrial struct {
	what  string
	n     int
	whole bool // the floats are small whole numbers
	args  []reflect.Value
}

func (c *kerngenChecker) trial(recipe int, s kerngenSample) kerngenTrial {
	if c.inputs.supplier.IsValid() {
		return kerngenTrial{"supplied values", s.n, false, c.inputs.args(recipe, s)}
	}
	return kerngenTrial{string(s.style), s.n, s.style == kerngenWhole && recipe == 0, c.inputs.args(recipe, s)}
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
	if slices.Contains(c.endless, trial.what) {
		return nil
	}
	input, want := c.oracle.run(trial.args)
	if want == nil {
		c.t.Logf("skipping %s: the source ran for over %v on %s", trial.what, kerngenPatience, kerngenDescribe(c.oracle.params, trial.args))
		c.endless = append(c.endless, trial.what)
		return nil
	}
	c.trials++
	if want.panicked() {
		c.panics++
	}
	bound := c.rounding.bound(trial, input, want)
	var passed []kerngenNamed[reflect.Value]
	var model *kerngenOutcome // of the first subject that passed
	for _, subject := range c.subjects {
		got, problem := c.examine(subject.call, input, bound)
		if problem == "" && c.oracle.reproducible && model != nil {
			if problem = got.difference(model, nil); problem != "" {
				problem = fmt.Sprintf("not reproducible: %s as in %s", problem, passed[0].name)
			}
		}
		if problem != "" {
			c.t.Errorf("%s, variant %s: %s\n\tinput: %s; %s", c.oracle.name, subject.name, problem, trial.what, kerngenDescribe(c.oracle.params, trial.args))
			continue
		}
		if passed = append(passed, subject); model == nil {
			model = got
		}
	}
	c.subjects = passed
	return want
}

// examine calls f at two placements: the first outcome must be within the
// bound, and the second must equal the first.
func (c *kerngenChecker) examine(f reflect.Value, input *kerngenImage, bound *kerngenBound) (first *kerngenOutcome, problem string) {
	pair := kerngenPlacementPairs[c.trials%len(kerngenPlacementPairs)]
	for _, where := range pair {
		got := kerngenCall(f, c.oracle.params, input.clone(c.memory.allocator(where, c.trials)))
		switch {
		case !c.memory.intact():
			problem = "it wrote outside its arguments"
		case first == nil:
			first = got.detach()
			problem = bound.violation(first)
		default:
			if problem = got.difference(first, nil); problem != "" {
				problem = fmt.Sprintf("it depends on addresses: %s as with buffers %s", problem, pair[0])
			}
		}
		if problem != "" {
			return nil, fmt.Sprintf("%s (buffers %s)", problem, where)
		}
	}
	return first, ""
}
