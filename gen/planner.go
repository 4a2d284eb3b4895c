package gen

import (
	"cmp"
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/lower"
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/vector"
)

// The counts that the cost model tries, in order.
var (
	triedChains = []int{1, 2, 3, 4, 6, 8, 12}
	triedRows   = []int{4, 2, 3, 6}
)

const (
	// worthwhile is the modelled gain that justifies more code.
	worthwhile = 1.02
	// largestTried is the size, in instructions, past which more chains are not tried.
	largestTried = 2500
)

// attempt is a nest compiled for one plan with nothing left open but its alignment.
type attempt struct {
	plan    plan.Plan
	vector  *ir.Func
	loops   []vector.Loop
	lowered *ir.Func
	code    *machine.Code // nil unless the plan is for assembly
}

// planner compiles one nest, and chooses what plans leave open.
type planner struct {
	nest         *ir.Nest
	reproducible bool
	attempts     map[plan.Plan]*attempt
}

func (pl *planner) compile(p plan.Plan) *attempt {
	if pl.attempts[p] == nil {
		a := &attempt{plan: p}
		a.vector, a.loops = vector.Widen(pl.nest, shapeOf(p.ISA), p, pl.reproducible)
		if t := machines[p.ISA]; t != nil {
			a.lowered = lower.Lower(a.vector, t)
			a.code = machine.Compile(a.lowered, t)
		}
		pl.attempts[p] = a
	}
	return pl.attempts[p]
}

func (pl *planner) jams() bool {
	return slices.ContainsFunc(pl.nest.Body.Body.Loops(), func(loop *ir.Value) bool { return loop.Body.Role == ir.Jammed })
}

// choose returns the best attempt that agrees with a plan.
func (pl *planner) choose(p plan.Plan) *attempt {
	if !pl.jams() {
		p.Rows = 1
	}
	if machines[p.ISA] == nil {
		return pl.compile(pl.portable(p))
	}
	rows := triedRows
	if p.Rows > 0 {
		rows = []int{p.Rows}
	}
	var best *attempt
	for _, p.Rows = range rows {
		if a := pl.chooseChains(p); best == nil || a.code.Cycles*worthwhile < best.code.Cycles {
			best = a
		}
	}
	return best
}

func (pl *planner) chooseChains(p plan.Plan) (best *attempt) {
	if p.Chains > 0 {
		return pl.compile(p)
	}
	misses := 0
	for _, p.Chains = range triedChains {
		a := pl.compile(p)
		if misses++; best == nil || a.code.Cycles*worthwhile < best.code.Cycles {
			best, misses = a, 0
		}
		if misses == 2 || misses == 1 && a.code.Spills > best.code.Spills || len(a.code.Ops) > largestTried {
			break
		}
	}
	return best
}

// portable fills in a plan for Go or C, whose compilers do their own allocation.
func (pl *planner) portable(p plan.Plan) plan.Plan {
	p.Rows, p.Align = cmp.Or(p.Rows, 2), plan.Unaligned
	if p.Chains == 0 {
		size := len(slices.Collect(pl.nest.Body.Root().Body.All()))
		p.Chains = max(min(4, 160/size/p.Rows), 1)
	}
	return p
}

// scalarCycles returns what the model expects of the nest with nothing vectorised.
func (pl *planner) scalarCycles() float64 {
	plain := *pl.nest
	plain.Body = ir.Rewrite(plain.Body, func(*ir.Rewriter, *ir.Value) *ir.Value { return nil })
	for _, loop := range plain.Body.Body.Loops() {
		loop.Body.Role = ir.Sequential
	}
	scalar := planner{nest: &plain, attempts: map[plan.Plan]*attempt{}}
	return scalar.compile(plan.Plan{ISA: reference, Chains: 1, Rows: 1}).code.Cycles
}

// chooseNest returns a planner for the candidate that the model finds fastest.
func chooseNest(candidates []*ir.Nest, options plan.Options) (best *planner) {
	least := math.Inf(1)
	for _, nest := range candidates {
		pl := &planner{nest, options.Reproducible, map[plan.Plan]*attempt{}}
		if len(candidates) == 1 {
			return pl
		}
		p := plan.Plan{ISA: reference}
		if pl.jams() {
			p.Rows = triedRows[0]
		} else if options.Rows > 1 && best != nil && best.jams() {
			continue
		}
		if cycles := pl.choose(p).code.Cycles; cycles*worthwhile < least || options.Rows > 1 && pl.jams() && !best.jams() {
			best, least = pl, cycles
		}
	}
	return best
}

// suitsGo reports whether unrolled Go is surely no slower than the source. It
// is not when branches have become selects, or package math has been inlined.
func suitsGo(nest *ir.Nest) bool {
	return nest.Body.Root().Body.Find(func(v *ir.Value) bool {
		switch v.Op {
		case ir.OpLoad, ir.OpStore:
			return !v.Args[2].Is(1)
		case ir.OpSelect, ir.OpStop, ir.OpBreak, ir.OpFMA, ir.OpLesser, ir.OpGreater, ir.OpAddSat, ir.OpSubSat, ir.OpMulHigh:
			return true
		}
		return v.Kind() == ir.Bool
	}) == nil
}
