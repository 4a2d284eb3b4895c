package check

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/verify/interp"
)

// onGrid is a site on a device with a few threads each way, which run in a random order.
func onGrid(site *form.Site, grid *form.Grid, options plan.Options) subject {
	free := !options.Exact && (grid.Merge != nil || takesLiberty(grid.Body.Body))
	return subject{site, free, func(t *trial, r *rand.Rand) (bool, *Fault) {
		d := device{grid: grid, random: r}
		d.Memory, d.Fuel = t.inputs.memory.Clone(), fuel
		host := interp.Machine{Memory: d.Memory.Clone(), Fuel: fuel, Launch: d.launch}
		outputs, err := host.Run(grid.Driver, t.inputs.values, interp.Unlimited)
		if err = cmp.Or(d.err, err); hasNoResult(err) {
			return false, nil
		}
		if ran, fault := t.runSource(mostOnThreads); !ran || fault != nil {
			return ran, fault
		}
		// Where a thread stops, the launch is thrown away. Interchange changes which loop the rows count.
		done := t.plain.Results[0]
		if d.Stopped || done > mostOnThreads || d.rows > mostOnThreads {
			return false, nil
		} else if !grid.Body.Root().Body.Independent {
			done = d.rows
		}
		if err == nil {
			err = t.compare(&d.run, append([]int64{done}, outputs...), t.reference(done))
		}
		if err != nil {
			return true, t.fault(stage{"mapping to a grid", grid.Driver, grid.Body}, err)
		}
		return true, nil
	}}
}

// device runs the body of a grid.
type device struct {
	run
	grid   *form.Grid
	random *rand.Rand
	rows   int64
}

func (d *device) launch(args []int64) []int64 {
	inputs := args[:len(d.grid.Names)]
	d.rows = args[len(inputs)]
	height, width := 1+d.random.IntN(4), 1
	if d.grid.Columns != nil {
		width += d.random.IntN(3)
	}
	var state []int64
	races := raceDetector{}
	for _, thread := range d.random.Perm(height * width) {
		d.Share = func(loop *ir.Value, count int64) (share []int64) {
			first, step := thread%height, height
			if loop == d.grid.Columns {
				first, step = thread/height, width
			}
			for i := int64(first); i < min(count, fuel); i += int64(step) {
				share = append(share, i)
			}
			return share
		}
		own := d.call(d.grid.Body, append(slices.Clone(inputs), ir.Truth(thread == 0)), interp.Unlimited)
		if d.err = cmp.Or(d.err, races.endPart(d.Memory)); state != nil && d.grid.Merge != nil {
			own = d.call(d.grid.Merge, append(state, own...), interp.Unlimited)
		}
		state = own
	}
	if d.err != nil {
		panic(interp.ErrDeclined)
	}
	return append([]int64{d.rows}, state...)
}
