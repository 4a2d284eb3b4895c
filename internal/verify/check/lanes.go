package check

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/verify/interp"
)

// lanesTrial is a trial of a vectorised nest.
type lanesTrial struct {
	*trial
	*vectorised
}

// try runs each stage.
func (t lanesTrial) try(r *rand.Rand) (ran bool, _ *Fault) {
	n := t.Nest
	driven := t.execute(interp.Machine{Fuel: fuel, Callee: n.Body}, n.Driver, interp.Unlimited)
	if hasNoResult(driven.err) {
		return false, nil
	}
	outlined := stage{"the guard and the outlining of the body", t.Steps[len(t.Steps)-1].Func, n.Driver}
	if driven.err != nil {
		return true, t.fault(outlined, driven.err)
	}
	done := driven.Results[2]
	if ran, fault := t.runSource(done); !ran || fault != nil {
		return ran, fault
	}

	for _, pass := range t.passes {
		if err := t.checkPass(pass.made, done); err != nil {
			return true, t.fault(pass, err)
		}
	}
	if err := t.checkDriven(driven); err != nil {
		return true, t.fault(outlined, err)
	}
	if err := t.checkRange(1 + r.Int64N(done+2)); err != nil {
		return true, t.fault(stage{"the guard for a range of iterations", outlined.given, n.Ranged}, err)
	}
	if err := t.checkOnce(done); err != nil {
		return true, t.fault(stage{"specialise", n.Ranged, n.Once}, err)
	}
	for _, variant := range t.variants {
		for _, s := range variant() {
			m := interp.Machine{Fuel: vectorFuel, Callee: s.made}
			// Lanes past one that stops may run for long, and a guard may rightly look at unused junk.
			if err := t.checkDriven(t.execute(m, n.Driver, interp.Unlimited)); err != nil && !hasNoResult(err) {
				return true, t.fault(s, err)
			}
		}
	}
	return true, nil
}

// checkPass holds a nest that has not yet been split from its guard to the iterations that the guard allows.
func (t lanesTrial) checkPass(f *ir.Func, done int64) error {
	iterations := done
	if t.Whole {
		iterations = interp.Unlimited
	}
	got := t.execute(interp.Machine{Fuel: vectorFuel, Observe: t.claims.observe}, f, iterations)
	if got.err != nil {
		return got.err
	}
	return t.compare(got, got.Results, t.reference(done))
}

// checkDriven holds a run of a driver to as many iterations as it says that it did.
func (t lanesTrial) checkDriven(got *run) error {
	if got.err != nil {
		return got.err
	}
	if err := t.compare(got, got.Results[2:], t.reference(got.Results[2])); err != nil || t.Nest.Exclusive {
		return err
	}
	return t.unlessExcused(got, t.plain, keepsPromise(got.Memory, t.plain.Memory))
}

// checkRange checks the driver that threads use. They never split a nest that must be done whole.
func (t lanesTrial) checkRange(most int64) error {
	got := t.execute(interp.Machine{Fuel: vectorFuel, Callee: t.Nest.Body}, t.Nest.Ranged, interp.Unlimited, most)
	switch {
	case t.Whole || errors.Is(got.err, interp.ErrDeclined):
		return nil
	case got.err != nil:
		return got.err
	case got.Results[2] > most:
		return fmt.Errorf("it does %d iterations of a range of %d", got.Results[2], most)
	}
	return t.compare(got, got.Results[2:], t.reference(got.Results[2]))
}

// checkOnce checks the driver for a single call, which does as many iterations as the other but does not say so.
func (t lanesTrial) checkOnce(done int64) error {
	if t.Nest.Once == nil {
		return nil
	}
	got := t.execute(interp.Machine{Fuel: vectorFuel, Callee: t.Nest.Body}, t.Nest.Once, interp.Unlimited)
	switch {
	case errors.Is(got.err, interp.ErrDeclined):
		return nil
	case got.err != nil:
		return got.err
	}
	return t.compare(got, append([]int64{done}, got.Results[3:]...), t.reference(done))
}
