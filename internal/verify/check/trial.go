package check

import (
	"errors"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/verify/interp"
)

// fuel is how many lanes the scalar code may compute in a trial. Vector code wastes some, so it gets more.
const (
	fuel       = 150_000
	vectorFuel = 50 * fuel
)

// stage is what one part of the compiler made.
type stage struct {
	name        string
	given, made *ir.Func
}

// trial is one set of inputs, on its way through the stages.
type trial struct {
	subject
	inputs     *inputs
	junk       uint64
	references map[int64]*run // by the iterations asked for
	plain      *run           // the reference, some way past what the guard accepts
	excused    bool
}

// run is a function that has been run.
type run struct {
	interp.Machine
	Results []int64
	err     error
}

func (t *trial) execute(m interp.Machine, f *ir.Func, iterations int64, more ...int64) *run {
	t.junk++
	m.Memory, m.Junk = t.inputs.memory.Clone(), t.junk
	done := &run{Machine: m}
	done.Results, done.err = done.Run(f, slices.Concat(t.inputs.values, more), iterations)
	return done
}

func (t *trial) reference(iterations int64) *run {
	if t.references[iterations] == nil {
		t.references[iterations] = t.execute(interp.Machine{Fuel: vectorFuel}, t.site.Func, iterations)
	}
	return t.references[iterations]
}

// lookahead is how many iterations past the last a variant's stores may draw on.
const lookahead = 70

// runSource runs the reference some way past the iterations that a guard accepts, and reports whether that ended.
func (t *trial) runSource(accepted int64) (ran bool, _ *Fault) {
	if t.plain = t.reference(accepted + lookahead); errors.Is(t.plain.err, interp.ErrOutOfFuel) {
		return false, nil
	} else if t.plain.err != nil {
		return true, t.fault(stage{"the front end", nil, t.site.Func}, t.plain.err)
	}
	t.inputs.noteUses(t.plain.Memory)
	return true, nil
}

func hasNoResult(err error) bool {
	return errors.Is(err, interp.ErrDeclined) || errors.Is(err, interp.ErrOutOfFuel)
}

func (t *trial) fault(s stage, err error) *Fault {
	return &Fault{Stage: s.name, Reason: err.Error(), Inputs: t.inputs.String(), Before: s.given, After: s.made}
}
