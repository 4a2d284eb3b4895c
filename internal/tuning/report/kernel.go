package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/tuning/timing"
	"github.com/kerngen/kerngen/internal/tuning/tunefile"
)

// kernel analyses one profile.
type kernel struct {
	timing.Profile
	machine machine
}

func anyVariant(plan.Plan) bool { return true }

// fastest returns the best timing of the variants whose plans match, or a zero one. The plain loop has the zero plan.
func fastest(p timing.Point, where timing.Placement, match func(plan.Plan) bool) (best timing.Timing) {
	for _, t := range p.Timings {
		choice, err := plan.Parse(t.Variant)
		isVariant := err == nil || t.Variant == tunefile.Plain
		if isVariant && t.Placement == where && match(choice) && (best.Nanos == 0 || t.Nanos < best.Nanos) {
			best = t
		}
	}
	return best
}

func (k kernel) last() timing.Point { return k.Points[len(k.Points)-1] }

func (k kernel) hasFlops() bool { return k.last().Work.Flops > 0 }

// work is in flops, or in iterations for a kernel that has none.
func (k kernel) work(p timing.Point) float64 {
	if k.hasFlops() {
		return p.Work.Flops
	}
	return p.Work.Iterations
}

func (k kernel) units() (work, rate string) {
	if k.hasFlops() {
		return "flops", "GFLOP/s"
	}
	return "iterations", "G iterations/s"
}

// rate is on aligned buffers, and zero if it was not measured.
func (k kernel) rate(p timing.Point, variant string) float64 {
	if nanos := p.Nanos(variant, timing.Aligned); nanos > 0 {
		return k.work(p) / nanos
	}
	return 0
}

func (k kernel) peak() float64 {
	if k.Float32 {
		return 2 * k.machine.peak
	}
	return k.machine.peak
}

// best returns the variant of the range that holds a point.
func (k kernel) best(p timing.Point) string {
	variant := tunefile.Plain
	for _, r := range k.Ranges {
		if p.Length > 0 && p.Length >= r.From {
			variant = r.Variant
		}
	}
	return variant
}

func (k kernel) top() timing.Point {
	byRate := func(a, b timing.Point) int { return cmp.Compare(k.rate(a, k.best(a)), k.rate(b, k.best(b))) }
	return slices.MaxFunc(k.Points, byRate)
}

// defaults lists the plain loop and the first variant of each kind of code.
func (k kernel) defaults() []string {
	names, seen := []string{tunefile.Plain}, map[plan.ISA]bool{}
	for _, t := range k.Points[0].Timings {
		if p, err := plan.Parse(t.Variant); err == nil && !seen[p.ISA] {
			names, seen[p.ISA] = append(names, t.Variant), true
		}
	}
	return names
}

// fit returns Pmax and I in P = Pmax·F/(I+F), over the sizes that fit the first
// cache and reach the variant. That is the line time = (I+F)/Pmax, and weights
// make it follow relative errors. ok is false if the times lie on no rising line.
func (k kernel) fit(variant string) (pmax, overhead float64, ok bool) {
	var work, nanos, weights []float64
	for _, p := range k.Points {
		t := p.Nanos(variant, timing.Aligned)
		cached := p.Footprint <= min(k.machine.levels[0].bytes*3/4, 1<<20)
		if t > 0 && p.Length > 0 && (cached || len(work) < 3) {
			work, nanos, weights = append(work, k.work(p)), append(nanos, t), append(weights, 1/(t*t))
		}
	}
	if len(work) < 3 {
		return 0, 0, false
	}
	// The library's variance expects weights that count observations.
	floats.Scale(float64(len(weights))/floats.Sum(weights), weights)
	fixed, each := stat.LinearRegression(work, nanos, weights, false)
	return 1 / each, max(fixed/each, 0), each > 0
}

// overtakes returns the first point from which a variant is at least 5% faster than the plain loop three times running.
func (k kernel) overtakes(variant string) (timing.Point, bool) {
	for i, p := range k.Points {
		if p.Length > 0 && !slices.ContainsFunc(k.Points[i:min(i+3, len(k.Points))], func(p timing.Point) bool {
			return k.rate(p, variant) <= 1.05*k.rate(p, tunefile.Plain)
		}) {
			return p, true
		}
	}
	return timing.Point{}, false
}

// bound names what limits the best variant at a point: the call if that takes over
// half the time, or else a level of memory if that has a lower roof than the CPU and the kernel nears it.
func (k kernel) bound(p timing.Point) string {
	if _, overhead, ok := k.fit(k.Usual); ok && k.work(p) < overhead {
		return "the call"
	}
	// Data that fills half a cache starts to spill into the next level.
	for _, l := range k.machine.levels[k.machine.levelOf(p.Footprint) : k.machine.levelOf(2*p.Footprint+1)+1] {
		moving := traffic(p) / cmp.Or(l.bandwidth, math.Inf(1))
		if moving > p.Work.Flops/k.peak() && moving > 0.4*p.Nanos(k.best(p), timing.Aligned) {
			return l.name
		}
	}
	return "the CPU"
}
