package cost

import (
	"go/token"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/ir"
)

// Prices are in the instructions that a core issues, or in cycles. The core is wider than that of the machine
// model: on the widest, saving a few scalar instructions gains nothing.
const (
	issueRate   = 7
	storeRate   = 1.4
	loopSlots   = 3.5 // to count and go round
	checkSlots  = 1.5 // for a comparison and its branch
	divideSlots = 28
	entryCycles = 2
	mathCycles  = 12 // for the call of a function of package math, and its special cases
)

// forwardCycles returns how long a load waits for the store to its cell.
func forwardCycles(store *ir.Value) float64 {
	if store.AccessKind().IsFloat() {
		return 9
	}
	return 4
}

// Plain is the cycles that the Go compiler's own code is expected to take.
type Plain struct {
	Whole float64               // for a nest of the expected lengths
	Each  map[token.Pos]float64 // for one iteration of each loop, those inside it apart

	hidden map[token.Pos]float64 // of those, what the IR has inlined or moved out
}

// OfPlain prices a nest in which no access has yet left its iteration, given its form before package math
// was inlined. Every branch is taken to be predicted, which favours the plain loop.
func OfPlain(f, unexpanded *ir.Func) Plain {
	p := Plain{Each: map[token.Pos]float64{}, hidden: map[token.Pos]float64{}}
	for _, loop := range unexpanded.Body.Loops() {
		p.hidden[loop.Pos] = hiddenCycles(loop)
	}
	p.Whole = p.price(f.Root())
	return p
}

// hiddenCycles prices a loop's calls of package math, and its invariant products and quotients,
// which Go does not hoist.
func hiddenCycles(loop *ir.Value) (cycles float64) {
	always, seen := alwaysNeeded(loop), map[*ir.Value]bool{}
	var visit func(v *ir.Value)
	visit = func(v *ir.Value) {
		if seen[v] || v.In(loop) || !v.Op.Lanewise() || v.Pos <= loop.Pos {
			return
		} else if seen[v] = true; v.Op.OneOf(ir.OpMul, ir.OpDiv, ir.OpRem, ir.OpSqrt) {
			cycles += slotsOf(v) / issueRate
		}
		for _, arg := range v.Args {
			visit(arg)
		}
	}
	for _, v := range loop.Body.Values {
		if v.Op == ir.OpMath && v.Args[0].Is(1) && ir.MathNames[v.Imm] != "Round" {
			cycles += mathCycles
		}
		for _, arg := range v.Args {
			if always[v] && v.Op != ir.OpLoop && v.Op != ir.OpSelect {
				visit(arg)
			}
		}
	}
	return cycles
}

func (p Plain) price(loop *ir.Value) float64 {
	polys, always := analysis.Polys{}, alwaysNeeded(loop)
	slots, stores, inner := loopSlots, 0.0, 0.0
	for _, v := range loop.Body.Values {
		share := 0.5
		if always[v] {
			share = 1
		}
		switch v.Op {
		case ir.OpLoop:
			inner += entryCycles + p.price(v)
		case ir.OpStore:
			stores += share
		}
		slots += share * slotsOf(v)
	}
	p.Each[loop.Pos] = max(slots/issueRate+p.hidden[loop.Pos], stores/storeRate, recurrence(loop, polys))
	return analysis.ExpectedTrips(loop) * (p.Each[loop.Pos] + inner)
}

// alwaysNeeded returns the values of a loop that lie on no arm of a branch.
func alwaysNeeded(loop *ir.Value) map[*ir.Value]bool {
	always := map[*ir.Value]bool{}
	for i := len(loop.Body.Values) - 1; i >= 0; i-- {
		v := loop.Body.Values[i]
		needs := v.Args
		switch {
		case v.Op == ir.OpStore && !v.Args[2].Is(1):
			needs = v.Args[2:3]
		case v.HasEffect() && !depend.IsFact(v) || v.Op == ir.OpLoop:
			always[v] = true
		case !always[v]:
			continue
		case v.Op == ir.OpSelect:
			needs = v.Args[:1]
		}
		for _, arg := range needs {
			always[arg] = true
		}
	}
	return always
}

func slotsOf(v *ir.Value) float64 {
	switch {
	case v.Op.OneOf(ir.OpAssume, ir.OpStop, ir.OpBreak, ir.OpSelect):
		return checkSlots
	case v.IsAccess():
		return 1
	case !v.Op.Lanewise() || v.Kind() == ir.Bool:
		return 0
	case usesDivider(v):
		return divideSlots
	case v.Op.OneOf(ir.OpDiv, ir.OpRem):
		return 4
	case v.Op == ir.OpConvert && v.Kind().IsInt() && !v.Args[0].Kind().IsFloat():
		return 0.3
	case isByteOfWord(v):
		return -2 // Go loads the word at once, which saves this, the load and the or
	case v.Op == ir.OpMul && v.Kind() == ir.I64 && v.Args[1].Op == ir.OpConst: // an address scales it
		return 0
	case v.Op.OneOf(ir.OpMin, ir.OpMax, ir.OpMathMin, ir.OpMathMax) && v.Kind().IsFloat():
		return 5
	case v.Op.OneOf(ir.OpMin, ir.OpMax, ir.OpLesser, ir.OpGreater) || v.Kind().IsFloat():
		return 2 // fewer units do these
	}
	return 1
}

// usesDivider leaves out the division of an integer by a constant, which Go makes a product.
func usesDivider(v *ir.Value) bool {
	return v.Op.OneOf(ir.OpDiv, ir.OpRem, ir.OpSqrt) && (v.Kind().IsFloat() || v.Args[1].Op != ir.OpConst)
}

func isByteOfWord(v *ir.Value) bool {
	return v.Op == ir.OpShl && v.Args[1].Op == ir.OpConst && v.Args[1].Imm%8 == 0 &&
		v.Args[0].Op == ir.OpConvert && v.Args[0].Args[0].Op == ir.OpLoad && v.Args[0].Args[0].Kind() == ir.U8
}

// recurrence returns the cycles of the longest chain from one iteration to the next, in a register or through memory.
func recurrence(loop *ir.Value, polys analysis.Polys) (cycles float64) {
	for _, p := range loop.Body.Params[1:] {
		cycles = max(cycles, latency(loop, p, p.Next()))
	}
	for load, lag := range analysis.LagsOf(loop, polys) {
		if chain := latency(loop, load, lag.Store.Args[3]); chain > 0 && lag.Store.Args[2].Is(1) {
			cycles = max(cycles, (chain+forwardCycles(lag.Store))/float64(lag.Iterations))
		}
	}
	loads := map[analysis.Cell]*ir.Value{}
	for _, v := range loop.Body.Values {
		if !v.IsAccess() || !polys.Of(v.Args[1]).Outside(loop) {
			continue
		} else if c := analysis.CellOf(v, polys); v.Op == ir.OpLoad {
			loads[c] = v
		} else if loads[c] != nil && v.Args[2].Is(1) {
			cycles = max(cycles, latency(loop, loads[c], v.Args[3])+forwardCycles(v))
		}
	}
	return cycles
}

// latency returns the cycles from one value of a loop to another, along the quicker arm of each branch.
func latency(loop, from, to *ir.Value) float64 {
	after := map[*ir.Value]float64{from: 0}
	for _, v := range loop.Body.Values {
		if v.Op == ir.OpSelect {
			after[v] = min(after[v.Args[1]], after[v.Args[2]])
			if _, waits := after[v.Args[1]]; !waits {
				delete(after, v)
			}
			continue
		}
		for _, arg := range v.Args {
			if ready, waits := after[arg]; waits && v != from {
				after[v] = max(after[v], ready+delayOf(v))
			}
		}
	}
	return after[to]
}

func delayOf(v *ir.Value) float64 {
	switch {
	case usesDivider(v):
		return 13
	case v.Op == ir.OpLoad || v.Op.OneOf(ir.OpDiv, ir.OpRem):
		return 4
	case v.Op.OneOf(ir.OpLesser, ir.OpGreater, ir.OpConvert, ir.OpBitcast):
		return 0
	case v.Kind().IsFloat():
		return 3.75 // a little under the machine model's, since a product is not fused here
	case v.Op == ir.OpMul:
		return 3
	}
	return 1
}
