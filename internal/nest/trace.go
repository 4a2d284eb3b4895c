package nest

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
)

// Step is what one pass made.
type Step struct {
	Pass string
	Func *ir.Func
}

// Traced is a nest with its history. Wherever its guard passes, each step does what the site does.
type Traced struct {
	Nest  *form.Nest
	Steps []Step
	Whole bool // a step has put another loop outermost, so the nest is done whole or not at all
}

// pass rewrites a kernel's scalar form. Its name is that of its function.
type pass func(*ir.Func) *ir.Func

func (p pass) name() string {
	qualified := runtime.FuncForPC(reflect.ValueOf(p).Pointer()).Name()
	name := strings.TrimSuffix(path.Ext(qualified)[1:], "-fm") // the suffix of a method value
	return strings.ToLower(name[:1]) + name[1:]
}

// run applies passes in turn.
func (c *compiler) run(f *ir.Func, passes ...pass) *ir.Func {
	for _, p := range passes {
		made := p(f)
		if !made.Body.Has(ir.OpLoop) {
			diag.Refuse(f.Root().Pos, "the loop computes nothing that needs a loop")
		}
		c.record(p.name(), f, made)
		f = made
	}
	return f
}

// record notes a step, and panics if its pass is out of order or has broken the IR.
func (c *compiler) record(name string, given, made *ir.Func) {
	if made != given {
		ir.MustVerify(made, name)
	}
	steps := c.steps[given]
	ran := func(name string) bool { return slices.ContainsFunc(steps, func(s Step) bool { return s.Pass == name }) }
	for _, rule := range passOrder {
		if rule.first == name && !ran(name) && ran(rule.then) {
			panic(fmt.Errorf("%s must run before %s: %s", rule.first, rule.then, rule.why))
		}
	}
	if c.steps == nil {
		c.steps = map[*ir.Func][]Step{}
	}
	c.steps[made] = append(slices.Clip(steps), Step{name, made})
}
