package machine

import "github.com/kerngen/kerngen/internal/ir"

const (
	// regionCycles is the cost of entering and leaving a region.
	regionCycles = 1.5
	// branchCycles is the cost of going round a loop.
	branchCycles = 0.3
	// spillCycles is what a move through the frame adds to the paths that the model does not follow.
	spillCycles = 0.2
)

// estimate sets what the model expects of some code, which was made for a body.
func (c *Code) estimate(body *ir.Block, t *Target) {
	blocks := map[*ir.Block][]*Op{}
	for i, op := range c.Ops {
		if op.Kind == Instruction || op.Kind == Move {
			blocks[op.block] = append(blocks[op.block], &c.Ops[i])
		}
	}
	hottest := 0.0
	var visit func(b *ir.Block, often float64)
	visit = func(b *ir.Block, often float64) {
		if ops := blocks[b]; len(ops) > 0 && often > 0 {
			u := usageOf(ops)
			own := often * u.cycles(t, simulate(ops, t, len(b.Params) > 0), len(b.Params) > 0)
			if c.Cycles += own; own > hottest {
				hottest, c.Spills, c.HotSize = own, u.spills, int(u.issued)
			}
		}
		for _, v := range b.Values {
			if v.Body != nil {
				c.Cycles += often * regionCycles
				visit(v.Body, often*v.Body.Trips)
			}
		}
	}
	visit(body, 1)
}

// usage counts what one pass through a block asks of the machine.
type usage struct {
	units  [ir.NumUnits]float64
	issued float64
	spills int
}

func usageOf(ops []*Op) (u usage) {
	for _, op := range ops {
		u.units[op.cost.Unit] += op.cost.Busy
		u.issued += op.issued()
		if op.Kind == Move && op.Dst.Kind != Register {
			u.units[ir.UnitStore]++
		}
		if op.Dst.Kind == Slot {
			u.spills++
		}
		for _, arg := range op.Args {
			if arg.Kind != Register && (arg.Kind != Known || arg.Class == Vector) {
				u.units[ir.UnitLoad]++
			}
			if arg.Kind == Slot {
				u.spills++
			}
		}
	}
	return u
}

// issued returns how many of the machine's own operations a step stands for.
func (op *Op) issued() float64 {
	if op.cost.Unit == ir.UnitDivide {
		return 1
	}
	return max(op.cost.Busy, 1)
}

// cycles returns the largest of the bounds that ports set and the time that a simulation took.
func (u usage) cycles(t *Target, simulated float64, loops bool) float64 {
	vector := u.units[ir.UnitLogic] + u.units[ir.UnitAdd] + u.units[ir.UnitMul] + u.units[ir.UnitShuffle]
	bound := max(simulated, vector/t.VectorRate)
	for unit, busy := range u.units {
		if t.Units[unit] > 0 {
			bound = max(bound, busy/t.Units[unit])
		}
	}
	// Bounds that are all near each other are never met together.
	return bound + 0.1*u.issued/t.IssueRate + spillCycles*float64(u.spills) + branchCycles*float64(ir.Truth(loops))
}
