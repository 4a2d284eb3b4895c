package guard

import (
	"math/rand/v2"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// samples is how many inputs are tried before a guard is taken to fail on all.
const samples = 400

// sampleValues are what starts, lengths, pitches and offsets often are, in proportion to one another.
var sampleValues = []int64{0, 0, 1, 2, 8, 8, 32, 32, 33, 1024, 1 << 16}

// leastSampledTrips is the length under which a loop may pass a check just by being short.
const leastSampledTrips = 4

// requireWithinArray is Require for a condition on two places in one array, which no other arguments could cure.
func (g *Guard) requireWithinArray(cond *ir.Value) {
	g.Require(cond)
	g.withinArrays = append(g.withinArrays, cond)
}

// AlwaysMeets reports whether RequireLegal has found accesses to one array that seem to meet whatever
// the inputs are. count is what Count was before. This is a guess from samples, fit only for dropping a schedule.
func (g *Guard) AlwaysMeets(count *ir.Value) bool {
	if len(g.withinArrays) == 0 {
		return false
	}
	var trips []*ir.Value
	for _, loop := range g.Root().Body.Loops() {
		trips = append(trips, g.Trips(loop))
	}
	limit, r, met := g.Limit(), rand.New(rand.NewPCG(0, 0)), false
	for range samples {
		s := sample{map[*ir.Value]int64{}, r}
		s.values[count] = min(s.of(limit), 32)
		isShort := func(v *ir.Value) bool { return s.of(v) < leastSampledTrips }
		if isShort(count) || slices.ContainsFunc(trips, isShort) {
			continue
		} else if !slices.ContainsFunc(g.withinArrays, func(cond *ir.Value) bool { return s.of(cond) == 0 }) {
			return false
		}
		met = true
	}
	return met
}

// sample gives values to a driver's integers.
type sample struct {
	values map[*ir.Value]int64
	r      *rand.Rand
}

// of computes v, or draws it if it does not follow from its arguments.
func (s sample) of(v *ir.Value) int64 {
	x, known := s.values[v]
	switch {
	case known:
	case v.Op == ir.OpConst:
		x = v.Imm
	case v.Op == ir.OpResult && v.Args[0].Op == ir.OpIf && s.of(v.Args[0].Args[0]) != 0:
		x = s.of(v.Args[0].Body.Last().Args[v.Imm])
	case v.Op == ir.OpResult && v.Args[0].Op == ir.OpIf:
		x = s.of(v.Args[0].Args[1+v.Imm])
	case v.Op.Lanewise():
		var args []int64
		for _, arg := range v.Args {
			args = append(args, s.of(arg))
		}
		x, _ = ir.Eval(v, args...)
	default:
		x = v.Kind().Wrap(sampleValues[s.r.IntN(len(sampleValues))])
	}
	s.values[v] = x
	return x
}
