package harness

import "math"

// kerngenSums describes all the sums of a run that may be regrouped.
type kerngenSums struct {
	terms    float64 // at most this many in one sum
	starts   float64 // terms that were added to zero
	negative bool    // some operand is
	rounds   bool    // some order of operations may round, whatever the grids say
	grids    [2]kerngenGrid
}

// kerngenGrid shows when sums of one format are exact in any order, as those of small whole numbers are.
type kerngenGrid struct {
	step           float64 // divides every operand
	total, partial float64 // of the terms' magnitudes; the largest running sum
}

func (s *kerngenSums) exact() bool { return !s.rounds }

// survey notes that a term is added to a running sum.
func (s *kerngenSums) survey(f *kerngenFormat, running, term float64) {
	if s.terms++; running == 0 && term != 0 {
		s.starts++
	}
	s.negative = s.negative || running < 0 || term < 0
	if s.rounds {
		return
	}
	g := &s.grids[f.size/8]
	for _, v := range [2]float64{running, term} {
		if !g.holds(v) {
			magnitude := math.Abs(v)
			if g.step = magnitude; math.Float64bits(v)<<12 != 0 {
				g.step -= math.Float64frombits(math.Float64bits(magnitude) & (math.Float64bits(magnitude) - 1))
			}
		}
	}
	g.total, g.partial = g.total+math.Abs(term), kerngenClamp(math.Abs(running), g.partial, f.most)
	s.rounds = g.step != 0 && (g.total+g.partial)/g.step > 1/f.unit
}

func (g *kerngenGrid) holds(v float64) bool {
	steps := math.Abs(v) / g.step
	return v == 0 || g.step != 0 && steps >= 1 && steps == math.Trunc(steps)
}

// sum perturbs r, the sum of a and b, if it may be regrouped. Any grouping gives the exact sum of
// terms that are off by one rounding for each addition that they pass through. The source's own
// error, one rounding of each running sum, must be outweighed too.
func (n *kerngenNoise) sum(site kerngenSite, f *kerngenFormat, a, b, r float64) float64 {
	if site&(kerngenCarried|kerngenCarriedRight) == 0 || !n.traits.regroups || !kerngenFinite(a) || !kerngenFinite(b) {
		return r
	}
	running, term, s := a, b, &n.sums
	if site&kerngenCarried == 0 {
		running, term = b, a
	}
	if n.run == 0 {
		s.rounds = s.rounds || n.traits.linear // the powers of its factor round
		s.survey(f, running, term)
		return r
	}
	if !kerngenFinite(r) {
		return n.move(site, f, r, 0)
	}
	if g := &s.grids[f.size/8]; s.exact() && g.holds(running) && g.holds(term) {
		return r
	}
	s.rounds = true
	// There are at least two partial sums, and on average a term joins half way.
	change := n.draw(site, r) * (2*f.unit*math.Abs(running) + (8+s.terms/4)*f.unit*math.Abs(term))
	low := -f.most
	if !s.negative && term >= 0 {
		low = running // such a sum never falls
		if n.traits.linear {
			low = 0 // but the product that it starts from may be rounded down
		}
	}
	if change == 0 {
		return r // keeps the sign of a zero
	}
	return kerngenClamp(r+change, low, f.most)
}
