package check

import (
	"bytes"
	"fmt"
	"math"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/verify/interp"
)

// compare returns the first difference between a run, which has a site's results, and the reference.
func (t *trial) compare(got *run, results []int64, want *run) error {
	if want.err != nil {
		return fmt.Errorf("the source cannot do %d iterations: %w", results[0], want.err)
	}
	for i, v := range t.site.Func.Body.Last().Args {
		if !same(v.Kind(), results[i], want.Results[i]) {
			what := fmt.Sprint("output ", i-1)
			if i == 0 {
				what = "the count of iterations"
			}
			err := fmt.Errorf("%s is %s, not %s", what, show(v.Kind(), results[i]), show(v.Kind(), want.Results[i]))
			return t.unlessExcused(got, want, err)
		}
	}
	for i, region := range t.inputs.memory.Regions {
		x, y := got.Memory.Regions[i].Data, want.Memory.Regions[i].Data
		if bytes.Equal(x, y) {
			continue
		}
		for at := range x {
			if x[at] != y[at] && !t.bothNaN(region.Address, x, y, at) {
				const format = "after %d iterations, byte %d of %s is %#x, not %#x"
				return t.unlessExcused(got, want, fmt.Errorf(format, results[0], at, region.Name, x[at], y[at]))
			}
		}
	}
	return nil
}

// unlessExcused returns err, unless the two runs were free to differ.
func (t *trial) unlessExcused(got, want *run, err error) error {
	if err != nil && (want.Unportable || t.free && (got.Rounded || want.Rounded)) {
		t.excused = true
		return nil
	}
	return err
}

func same(k ir.Kind, x, y int64) bool {
	return x == y || k.IsFloat() && math.IsNaN(k.Decode(x)) && math.IsNaN(k.Decode(y))
}

func show(k ir.Kind, x int64) string {
	if k.IsFloat() {
		return fmt.Sprint(k.Decode(x))
	}
	return fmt.Sprint(x)
}

// bothNaN reports whether a byte may be part of a stored float that is NaN in both copies of a region.
func (t *trial) bothNaN(address int64, x, y []byte, at int) bool {
	return t.site.Func.Body.Find(func(v *ir.Value) bool {
		if v.Op != ir.OpStore || !v.Args[3].Kind().IsFloat() {
			return false
		}
		k := v.Args[3].Kind()
		start := at - int(address+int64(at))%k.Size()
		end := start + k.Size()
		return start >= 0 && end <= len(x) && same(k, interp.Decode(x[start:end]), interp.Decode(y[start:end]))
	}) != nil
}

// keepsPromise checks that a run stored only to bytes that the source stores to, or is sure to read,
// and changed only the first kind.
func keepsPromise(got, plain *interp.Memory) error {
	for i, region := range plain.Regions {
		for at, allowed := range region.Uses {
			switch use := got.Regions[i].Uses[at]; {
			case allowed&interp.Stored != 0:
			case use&interp.Changed != 0:
				return fmt.Errorf("byte %d of %s changes for a while, but not in the source", at, region.Name)
			case use&interp.Stored != 0 && allowed&interp.SurelyRead == 0:
				return fmt.Errorf("byte %d of %s is stored to, but may be another goroutine's", at, region.Name)
			}
		}
	}
	return nil
}
