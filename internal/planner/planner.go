// Package planner makes the choices that a plan leaves open: the order of a
// nest's loops, the unroll-and-jam factor (rows) and the interleave count (chains).
//
// It searches greedily. Each point is compiled as a sketch, without its prologue
// and remainder, and the cost model gives its cycles. More code must gain by a
// margin, and nothing is timed, so the choice is the same on every machine.
package planner

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/lower"
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/target"
	"github.com/kerngen/kerngen/internal/vector"
)

// reference is the target whose costs Choose among the orders of a nest. The
// guard depends on that order, so all variants of a loop share it.
const reference = plan.AVX2

// triedRows are the heights of tile that the cost model tries.
var triedRows = []int{4, 2, 6}

const (
	// worthwhile is the modelled gain that justifies more code.
	worthwhile = 1.025
	// perInstruction is what each instruction of a loop adds to that, for the longer remainders of short calls.
	perInstruction = 1e-4
	// largestTried is the size of a loop, in instructions, past which more chains are not tried.
	largestTried    = 900
	mostTriedChains = 12
	// slidingChains is how many chains spare most of a stencil's loads.
	slidingChains = 4
	// lightMap is the size of one chain up to which memory bounds a loop that carries nothing.
	lightMap = 12
)

// Routine is a nest compiled for one plan with nothing left open but its alignment.
type Routine struct {
	Plan   plan.Plan
	Vector *ir.Func
	Loops  []vector.Loop
	Code   *machine.Code // nil unless the plan is for assembly
	Scalar bool          // it has no lanes, and its chains are the iterations that are written out
}

// Planner compiles one nest, and chooses what plans leave open.
type Planner struct {
	Nest *form.Nest
	// Inner says that another loop holds this one, whose runs may then be many and short.
	Inner        bool
	reproducible bool
	routines     map[plan.Plan]*Routine
	sketches     map[plan.Plan]sketch
	// scalar, if it is not nil, runs the same body under the same guard without lanes, for targets that gain by that.
	scalar *Planner

	rearrangements map[plan.ISA][]lower.Rearrangement
}

func newPlanner(nest *form.Nest, reproducible bool) *Planner {
	return &Planner{Nest: nest, reproducible: reproducible, routines: map[plan.Plan]*Routine{},
		sketches: map[plan.Plan]sketch{}, rearrangements: map[plan.ISA][]lower.Rearrangement{}}
}

func (pl *Planner) compile(p plan.Plan) *Routine {
	if pl.routines[p] == nil {
		r := &Routine{Plan: p, Scalar: pl.Nest.Scalar}
		r.Vector, r.Loops = vector.Widen(pl.Nest, target.Shape(p.ISA), p, pl.reproducible)
		if target.Machines[p.ISA] != nil {
			r.Code = pl.assemble(r.Vector, p.ISA)
		}
		pl.routines[p] = r
	}
	return pl.routines[p]
}

// assemble compiles vector code. The first for each ISA decides which rearrangements gain.
func (pl *Planner) assemble(f *ir.Func, isa plan.ISA) *machine.Code {
	t := target.Machines[isa]
	compile := func(f *ir.Func) *machine.Code { return machine.Compile(lower.Lower(f, &t.Capabilities), t) }
	gaining, decided := pl.rearrangements[isa]
	if decided {
		for _, rearrange := range gaining {
			f = cmp.Or(rearrange.Apply(f, t.VectorBytes), f)
		}
		return compile(f)
	}
	code := compile(f)
	for _, rearrange := range lower.Rearrangements {
		if other := rearrange.Apply(f, t.VectorBytes); other != nil {
			if tried := compile(other); tried.Cycles < code.Cycles {
				f, code, gaining = other, tried, append(gaining, rearrange)
			}
		}
	}
	pl.rearrangements[isa] = gaining
	return code
}

func (pl *Planner) jams() bool {
	jammed := func(loop *ir.Value) bool { return loop.Body.Role == ir.Jammed || loop.Body.Role == ir.Skewed }
	return slices.ContainsFunc(pl.Nest.Body.Body.Loops(), jammed)
}

// Choose returns the best routine that agrees with a plan.
func (pl *Planner) Choose(p plan.Plan) *Routine {
	if !pl.jams() {
		p.Rows = 1
	}
	if target.Machines[p.ISA] == nil {
		return pl.compile(pl.portable(p))
	}
	if pl.scalar != nil && pl.IsScalarOn(p) {
		return pl.scalar.Choose(p)
	}
	if r := pl.unextended(p); r != nil {
		return r
	}
	if p.Rows == 0 || p.Chains == 0 {
		best := pl.search(p)
		p.Rows, p.Chains = best.rows, best.chains
	}
	return pl.compile(p)
}

// unextended returns the base ISA's routine, if a plan is for an extension that would not change it.
func (pl *Planner) unextended(p plan.Plan) *Routine {
	extension := p.ISA
	if p.ISA = extension.Base(); p.ISA == extension {
		return nil
	}
	base := pl.Choose(p)
	p = base.Plan
	p.ISA = extension
	sameText := func(a, b machine.Op) bool { return a.Text == b.Text }
	if !slices.EqualFunc(base.Code.Ops, pl.compile(p).Code.Ops, sameText) {
		return nil
	}
	return base
}

// sketch is what the model makes of one tile, compiled without its rarer paths.
type sketch struct {
	rows, chains int
	cycles       float64
	spills, size int
	loops        []vector.Loop
}

func (pl *Planner) sketch(isa plan.ISA, rows, chains int) sketch {
	p := plan.Plan{ISA: isa, Rows: rows, Chains: chains}
	if _, done := pl.sketches[p]; !done {
		shape := target.Shape(isa)
		shape.Sketch = true
		f, loops := vector.Widen(pl.Nest, shape, p, pl.reproducible)
		code := pl.assemble(f, isa)
		pl.sketches[p] = sketch{rows, chains, code.Cycles, code.Spills, code.HotSize, loops}
	}
	return pl.sketches[p]
}

// search returns the best tile that agrees with a plan.
func (pl *Planner) search(p plan.Plan) (best sketch) {
	rows := triedRows
	if !pl.jams() || p.Rows > 0 {
		rows = []int{max(p.Rows, 1)}
	}
	for i, n := range rows {
		if s := pl.searchChains(p, n); i == 0 || s.cycles*worthwhile < best.cycles {
			best = s
		}
	}
	return best
}

// searchChains doubles the chains while that gains, and then tries the count that it stepped over.
func (pl *Planner) searchChains(p plan.Plan, rows int) sketch {
	best := pl.sketch(p.ISA, rows, max(p.Chains, 1))
	most := pl.mostChains(best)
	try := func(chains int) bool {
		if p.Chains > 0 || chains > most || best.size*chains/best.chains > largestTried {
			return false
		}
		s := pl.sketch(p.ISA, rows, chains)
		// The model takes every load to be aligned.
		slides := chains <= slidingChains && s.spills <= best.spills &&
			slices.ContainsFunc(s.loops, func(l vector.Loop) bool { return l.Slides })
		gains := slides || s.cycles*(worthwhile+perInstruction*float64(s.size)) < best.cycles
		if gains {
			best = s
		}
		return gains
	}
	for try(2 * best.chains) {
	}
	if best.chains > 1 && best.spills == 0 {
		try(best.chains * 3 / 2)
	}
	return best
}

// mostChains returns how many chains are worth trying, given the sketch of one.
func (pl *Planner) mostChains(one sketch) int {
	root := pl.Nest.Body.Root()
	runsLoopForOneLane := func(loop *ir.Value) bool {
		return loop.Body.Role == ir.Vectorised && analysis.HasLoopOnArm(loop)
	}
	switch {
	case slices.ContainsFunc(pl.Nest.Body.Body.Loops(), runsLoopForOneLane):
		return 1 // so would every chain, and more would lose to the plain loop
	case pl.Nest.Scalar, analysis.IsMap(root) && !root.Body.Has(ir.OpStop) && one.size <= lightMap:
		return 4 // measured: longer bursts of loads and then stores only slow it
	}
	return mostTriedChains
}

// portable fills in a plan for Go or C, whose compilers do their own allocation.
func (pl *Planner) portable(p plan.Plan) plan.Plan {
	p.Rows, p.Align = cmp.Or(p.Rows, 2), plan.Unaligned
	if p.Chains == 0 {
		size := len(slices.Collect(pl.Nest.Body.Root().Body.All()))
		p.Chains = max(min(4, 160/size/p.Rows), 1)
	}
	return p
}

// SuitsGo reports whether unrolled Go is surely no slower than the source. It
// is not when branches have become selects, or package math has been inlined.
func (pl *Planner) SuitsGo() bool {
	return !pl.Nest.Scalar && pl.Nest.Body.Root().Body.Find(func(v *ir.Value) bool {
		switch v.Op {
		case ir.OpLoad, ir.OpStore:
			return !v.Args[2].Is(1)
		case ir.OpSelect, ir.OpStop, ir.OpBreak, ir.OpFMA,
			ir.OpLesser, ir.OpGreater, ir.OpAddSat, ir.OpSubSat, ir.OpMulHigh:
			return true
		}
		return v.Kind() == ir.Bool
	}) == nil
}
