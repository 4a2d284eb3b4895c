package machine

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// window is about how many instructions can wait in a core for their arguments.
const window = 32

// forwardCycles is how long a load waits for a vector that has just been stored.
const forwardCycles = 10

// core is an out-of-order core part of the way through some code.
type core struct {
	*Target
	now       float64              // when the next instruction enters
	end       float64              // when all so far have finished
	waiting   []float64            // when the latest instructions start, in order
	free      [ir.NumUnits]float64 // when each unit has done those that came before
	registers [NumClasses][32]float64
	slots     map[int]float64
}

// simulate returns the cycles of one pass through some steps, among others like
// it. Only in a loop does a pass depend on the one before.
func simulate(ops []*Op, t *Target, loops bool) float64 {
	c, passes := core{Target: t, slots: map[int]float64{}}, 1+2*window/len(ops)
	run := func() float64 {
		for range passes {
			if !loops {
				c.registers = [NumClasses][32]float64{}
				clear(c.slots)
			}
			for _, op := range ops {
				c.step(op)
			}
		}
		return c.end
	}
	warm := run()
	return (run() - warm) / float64(passes)
}

// ready returns when an operand can be had.
func (c *core) ready(o Operand) float64 {
	switch o.Kind {
	case Register:
		return c.registers[o.Class][o.N]
	case Slot:
		return c.slots[o.N]
	}
	return 0
}

func (c *core) step(op *Op) {
	c.now += op.issued() / c.IssueRate
	unit := op.cost.Unit
	waits := op.Kind != Move && unit != ir.UnitLoad // the others have queues of their own
	if waits && len(c.waiting) == window {
		c.now, c.waiting = max(c.now, c.waiting[0]), c.waiting[1:]
	}
	start := max(c.now, c.ready(op.Address.Base), c.ready(op.Address.Index), c.free[unit])
	for _, arg := range op.Args {
		start = max(start, c.ready(arg))
	}
	switch {
	case unit == ir.UnitDivide:
		c.free[unit] = start + op.cost.Busy/c.Units[unit]
	case c.Units[unit] > 0:
		c.free[unit] = max(c.free[unit], c.now) + op.cost.Busy/c.Units[unit]
	}
	if waits {
		i, _ := slices.BinarySearch(c.waiting, start)
		c.waiting = slices.Insert(c.waiting, i, start)
	}
	finish := start + op.cost.Delay
	switch c.end = max(c.end, finish); {
	case op.Dst.Kind == Register:
		c.registers[op.Dst.Class][op.Dst.N] = finish
	case op.Dst.Kind == Slot && op.Dst.Class == Vector:
		c.slots[op.Dst.N] = finish + forwardCycles
	}
}
