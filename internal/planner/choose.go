package planner

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/vector"
)

const (
	// forwarding is by how much the model underrates a loop that reloads what it has just stored.
	forwarding = 1.5
	// callCycles is the cost of a guard and a call.
	callCycles = 25
	// scalarReach is a gain that scalar code is not expected to beat, so that it need not be tried.
	scalarReach = 3
	// leastGain is the modelled gain that earns a routine.
	leastGain = 1.2
	// scalarMargin is how much more code needs if it is scalar in part, or a nest of scalar loops.
	scalarMargin = 1.2
	// leastStraightGain is enough for such code in a whole nest that is one loop without branches.
	// The plain loop is priced on a wider core, so the routine still saves a quarter of the instructions.
	leastStraightGain = 0.95
)

// judged has one target of each width, the reference first.
var judged = []plan.ISA{reference, plan.NEON, plan.AVX512Ext}

// Chooser prices the ways to run one loop, and keeps the sketches of each.
type Chooser struct {
	options  plan.Options
	planners map[*form.Nest]*Planner
}

// NewChooser returns a Chooser that has priced nothing.
func NewChooser(options plan.Options) Chooser { return Chooser{options, map[*form.Nest]*Planner{}} }

func (c Chooser) planner(nest *form.Nest) *Planner {
	if c.planners[nest] == nil {
		c.planners[nest] = newPlanner(nest, c.options.Reproducible)
	}
	return c.planners[nest]
}

// Cycles returns what the model expects of a nest on the reference target.
func (c Chooser) Cycles(nest *form.Nest) float64 {
	pl, p := c.planner(nest), plan.Plan{ISA: reference}
	if pl.jams() {
		p.Rows = triedRows[0]
	}
	return pl.search(p).cycles
}

// Best returns a planner for the candidate that the model finds fastest. Options that
// shape vectors are a request for them, so with those scalar code is the last resort.
func (c Chooser) Best(candidates []*form.Nest) (best *Planner) {
	least := math.Inf(1)
	for _, nest := range candidates {
		pl, wantsRows := c.planner(nest), c.options.Rows > 1
		switch {
		case best == nil:
		case nest.Scalar && !best.Nest.Scalar && (c.options.ShapesVectors() || best.Gain() > scalarReach):
			continue
		case nest.Scalar && best.gainsOnSomeTarget(pl):
			best.addScalar()
			continue
		case wantsRows && best.jams() && !pl.jams():
			continue
		}
		cycles := c.Cycles(nest)
		if root := nest.Body.Root(); root.Body.Trips == analysis.FlatTrips && !root.Body.Has(ir.OpLoop) ||
			root.Body.Grain > 0 && nest.Site.Func.Root().Body.Constant == 0 {
			cycles *= analysis.OuterTrips / analysis.FlatTrips
		}
		if nest.Interchanged {
			cycles /= forwarding
		}
		replacesScalar := best != nil && best.Nest.Scalar && !nest.Scalar && c.options.ShapesVectors()
		if cycles*worthwhile < least || wantsRows && pl.jams() && !best.jams() || replacesScalar {
			best, least = pl, cycles
		}
	}
	return best
}

// gainsOnSomeTarget reports whether the lanes of a flat loop beat scalar code anywhere.
func (pl *Planner) gainsOnSomeTarget(scalar *Planner) bool {
	return !pl.Nest.Scalar && pl.isFlat() && scalar.isFlat() &&
		slices.ContainsFunc(judged, func(isa plan.ISA) bool {
			return pl.handicapped(plan.Plan{ISA: isa}) < scalar.handicapped(plan.Plan{ISA: isa})
		})
}

func (pl *Planner) addScalar() {
	nest := *pl.Nest
	nest.Body, nest.Scalar = opt.Rewrite(nest.Body, func(*opt.Rewriter, *ir.Value) *ir.Value { return nil }), true
	nest.Body.Root().Body.Role = ir.Sequential
	pl.scalar = newPlanner(&nest, pl.reproducible)
}

// bestFor returns the planner whose code suits a plan for assembly.
func (pl *Planner) bestFor(p plan.Plan) *Planner {
	if pl.scalar != nil && p.Chains == 0 && pl.scalar.handicapped(p) < pl.handicapped(p) {
		return pl.scalar
	}
	return pl
}

// Gain returns the modelled speed-up over the source's own code.
func (pl *Planner) Gain() float64 { return pl.gainOn(plan.Plan{ISA: reference}) }

// gainOn is Gain for the routine that Choose returns for a plan in assembly.
func (pl *Planner) gainOn(p plan.Plan) float64 {
	return pl.gainAt(pl.bestFor(pl.tile(p)).search(pl.tile(p)).cycles)
}

// Pays reports whether that routine gains enough to be emitted.
func (pl *Planner) Pays(p plan.Plan) bool { return pl.pays(pl.tile(p)) }

func (pl *Planner) pays(p plan.Plan) bool {
	best := pl.bestFor(p)
	needed := leastGain * best.margin(p)
	branches := func(v *ir.Value) bool {
		return v.Op == ir.OpSelect || v.Op == ir.OpStore && !v.Args[2].Is(1) || v.Op == ir.OpStop && best.Nest.Scalar
	}
	if needed > leastGain && pl.isFlat() && !pl.Inner && !pl.Nest.Body.Body.Any(branches) {
		needed = leastStraightGain
	}
	return pl.gainAt(best.search(p).cycles) >= needed
}

func (pl *Planner) isFlat() bool { return !pl.Nest.Body.Root().Body.Has(ir.OpLoop) }

// margin returns by how much more code must gain if it is scalar in whole or in part.
func (pl *Planner) margin(p plan.Plan) float64 {
	if pl.Nest.Scalar || slices.ContainsFunc(pl.search(p).loops, func(l vector.Loop) bool { return l.Scatters }) {
		return scalarMargin
	}
	return 1
}

func (pl *Planner) handicapped(p plan.Plan) float64 { return pl.search(p).cycles * pl.margin(p) }

// tile returns a plan as the search sees it. An extension counts only where lanes gain nothing without it.
func (pl *Planner) tile(p plan.Plan) plan.Plan {
	if !pl.jams() {
		p.Rows = 1
	}
	base := p
	if base.ISA = p.ISA.Base(); base == p || pl.Nest.Scalar || pl.bestFor(base) == pl && pl.pays(base) {
		return base
	}
	return p
}

// PaysAnywhere reports whether some target's does.
func (pl *Planner) PaysAnywhere() bool {
	return slices.ContainsFunc(judged, func(isa plan.ISA) bool {
		return (isa == reference || !pl.Nest.Scalar) && pl.Pays(plan.Plan{ISA: isa})
	})
}

// IsScalarOn reports whether that routine has no lanes.
func (pl *Planner) IsScalarOn(p plan.Plan) bool {
	return pl.bestFor(pl.tile(p)).Nest.Scalar
}

func (pl *Planner) gainAt(cycles float64) float64 { return pl.Nest.Plain / (cycles + callCycles) }

// GainInRows is Gain for a flat loop that is called for each row of a nest.
func (pl *Planner) GainInRows() float64 {
	calls := max(pl.Nest.Body.Root().Body.Trips/analysis.InnerTrips, 1)
	return 1 / (1/pl.Gain() + calls*callCycles/pl.Nest.Plain)
}
