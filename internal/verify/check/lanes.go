package check

import (
	"cmp"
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

	// A few iterations do for the passes, until something that was made from them goes wrong.
	few := min(done, 1+r.Int64N(8))
	if t.Whole || n.Body.Root().Body.Grain > 0 {
		few = done
	}
	if fault := t.tryPasses(few); fault != nil {
		return true, fault
	} else if fault := t.tryRest(driven, outlined, r); fault != nil {
		return true, cmp.Or(t.tryPasses(done), fault)
	}
	return true, nil
}

func (t lanesTrial) tryPasses(iterations int64) *Fault {
	for _, pass := range t.passes {
		if err := t.checkPass(pass.made, iterations); err != nil {
			return t.fault(pass, err)
		}
	}
	return nil
}

// tryRest checks the drivers, and the body after each later stage.
func (t lanesTrial) tryRest(driven *run, outlined stage, r *rand.Rand) *Fault {
	n, done := t.Nest, driven.Results[2]
	if err := cmp.Or(t.checkDriven(driven), checkStoresLast(n.Body)); err != nil {
		return t.fault(outlined, err)
	}
	if err := t.checkRange(1 + r.Int64N(done+2)); err != nil {
		return t.fault(stage{"the guard for a range of iterations", outlined.given, n.Ranged}, err)
	}
	if err := t.checkOnce(done); err != nil {
		return t.fault(stage{"specialise", n.Ranged, n.Once}, err)
	}
	var first *run
	for _, variant := range t.variants {
		for _, s := range variant() {
			got := t.execute(interp.Machine{Fuel: vectorFuel, Callee: s.made}, n.Driver, interp.Unlimited)
			err := t.checkDriven(got)
			if err == nil && t.options.Reproducible {
				first = cmp.Or(first, got)
				err = t.checkSameBits(got, first)
			}
			// Lanes past one that stops may run for long, and a guard may rightly look at unused junk.
			if err != nil && !hasNoResult(err) {
				return t.fault(s, err)
			}
		}
	}
	return nil
}

// checkStoresLast checks the order that the vectoriser takes for granted where ir.Block.StoresLast holds.
func checkStoresLast(body *ir.Func) error {
	for _, loop := range body.Body.Loops() {
		if loop.Body.Role != ir.Vectorised || !loop.Body.StoresLast() {
			continue
		}
		stored := map[*ir.Value]bool{}
		for _, v := range loop.Body.Values {
			if v.Op == ir.OpStore {
				stored[v.Args[0]] = true
			} else if v.Op == ir.OpLoad && stored[v.Args[0]] {
				return errors.New("a flat loop loads from an array after it has stored to it")
			}
		}
	}
	return nil
}

// checkSameBits holds one variant of a reproducible loop to another, with no excuse for rounding.
func (t lanesTrial) checkSameBits(got, first *run) error {
	strict, want := *t.trial, *first
	strict.free, want.Results = false, first.Results[2:]
	if err := strict.compare(got, got.Results[2:], &want); err != nil {
		return fmt.Errorf("beside another variant, %w", err)
	}
	return nil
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
	case t.Nest.Finishes && t.reference(done+1).err == nil && t.reference(done + 1).Results[0] > done:
		return fmt.Errorf("the loop goes on after %d iterations", done)
	}
	return t.compare(got, append([]int64{done}, got.Results[3:]...), t.reference(done))
}
