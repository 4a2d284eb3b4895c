package machine

import "github.com/kerngen/kerngen/internal/ir"

const (
	// window is about how many waiting instructions a core can look past to start the next iteration.
	window = 64
	// regionCycles is the cost of entering and leaving a region.
	regionCycles = 1.5
	// branchCycles is the cost of going round a loop.
	branchCycles = 0.3
	// spillCycles is what a move through the frame adds to the paths that the model does not follow.
	spillCycles = 0.3
	// forwardCycles is how long a load waits for a vector that has just been stored.
	forwardCycles = 10
)

// usage counts what one pass through a block asks of the machine.
type usage struct {
	units  [ir.NumUnits]float64
	issued float64
	spills int

	reloads map[*ir.Value]float64 // the cycles that the frame adds to each carried value
}

func (a *allocator) use(b *ir.Block) *usage {
	if a.usage[b] == nil {
		a.usage[b] = &usage{reloads: map[*ir.Value]float64{}}
	}
	return a.usage[b]
}

func (u *usage) addMove(to, from Operand) {
	u.issued++
	if to.Kind != Register {
		u.units[ir.UnitStore]++
	}
	u.addOperand(from)
	if to.Kind == Slot {
		u.spills++
	}
}

func (u *usage) addOperand(o Operand) {
	if o.Kind != Register && (o.Kind != Known || o.Class == Vector) {
		u.units[ir.UnitLoad]++
	}
	if o.Kind == Slot {
		u.spills++
	}
}

func (u *usage) addInstruction(inst *ir.Inst, op Op) {
	u.units[inst.Unit] += inst.Busy
	if u.issued++; inst.Unit != ir.UnitDivide {
		u.issued += max(inst.Busy-1, 0)
	}
	for _, arg := range op.Args {
		u.addOperand(arg)
	}
}

// estimate returns the expected cycles of one pass through a block with all
// that is in it, and the usage of the block in which most of them are spent.
func estimate(b *ir.Block, t *Target, usages map[*ir.Block]*usage) (cycles float64, hot usage) {
	hottest := 0.0
	var visit func(b *ir.Block, often float64)
	visit = func(b *ir.Block, often float64) {
		if u := usages[b]; u != nil {
			own := often * u.cycles(b, t)
			if cycles += own; own > hottest {
				hottest, hot = own, *u
			}
		}
		for _, v := range b.Values {
			if v.Body != nil {
				cycles += often * regionCycles
				visit(v.Body, often*v.Body.Trips)
			}
		}
	}
	visit(b, 1)
	return cycles, hot
}

// cycles returns the largest of the bounds that issue, ports and latency set.
func (u *usage) cycles(b *ir.Block, t *Target) float64 {
	vector := u.units[ir.UnitLogic] + u.units[ir.UnitAdd] + u.units[ir.UnitMul] + u.units[ir.UnitShuffle]
	bound := max(u.issued/t.IssueRate, vector/t.VectorRate)
	for unit, busy := range u.units {
		if t.Units[unit] > 0 {
			bound = max(bound, busy/t.Units[unit])
		}
	}
	bound = max(bound, longestPath(b, nil)*u.issued/(u.issued+window))
	for _, p := range b.Params {
		bound = max(bound, longestPath(b, p)+u.reloads[p])
	}
	// Bounds that are all near each other are never met together.
	return bound + 0.1*u.issued/t.IssueRate + spillCycles*float64(u.spills) + branchCycles*min(float64(len(b.Params)), 1)
}

// longestPath returns the latency from a param to its next value or, given no
// param, that of the longest chain in the block.
func longestPath(b *ir.Block, from *ir.Value) (longest float64) {
	ready := map[*ir.Value]float64{from: 0}
	for _, v := range b.Values {
		if v.Inst == nil {
			continue
		}
		start, reached := 0.0, from == nil
		for _, arg := range v.Args {
			if at, ok := ready[arg]; ok {
				start, reached = max(start, at), true
			}
		}
		if reached {
			ready[v] = start + v.Inst.Delay
			longest = max(longest, ready[v])
		}
	}
	if from != nil {
		return ready[from.Next()]
	}
	return longest
}
