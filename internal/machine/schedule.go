package machine

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// schedule orders the instructions between regions. A core looks only some dozens
// of instructions ahead, so in a long body the order decides how much overlaps.
// It follows a clock, and takes next what can start soonest; of those, what has
// the longest way to go; and while vector registers are short, what frees them.
// Loads wait until something needs them.
func schedule(f *ir.Func, t *Target, folded map[*ir.Value]bool, perRegister float64) {
	s := scheduler{target: t, folded: folded, perRegister: perRegister, left: make([]int, f.Size)}
	for v := range f.Body.All() {
		if !folded[v] && !isTest(v) {
			for _, arg := range operands(v, folded) {
				s.left[arg.ID]++
			}
		}
	}
	s.block(f.Body)
}

// These were found by timing.
const (
	perHeight      = 0.02 // the cycles of waiting that are worth one more of the way to go
	lookAhead      = 1    // the cycles by which the clock stays behind an instruction that waits
	spareRegisters = 2
)

type scheduler struct {
	target *Target
	folded map[*ir.Value]bool
	left   []int // by ID, the uses not yet scheduled
	in     *ir.Block
	live   int // vector values of that block

	perRegister float64 // the cycles that taking a vector register costs while they are short

	now  float64
	free [ir.NumUnits]float64 // when each unit is
}

func (s *scheduler) block(b *ir.Block) {
	var ordered, run []*ir.Value
	s.in, s.live = b, 0
	for _, p := range b.Params {
		s.live += s.weight(p)
	}
	for _, v := range b.Values {
		switch {
		case s.folded[v] || isTest(v) || isKnown(v):
		case v.Op == ir.OpInst || v.Op == ir.OpBreak:
			run = append(run, v)
		default:
			ordered, run = append(append(ordered, s.run(run)...), v), nil
			s.retire(v, operands(v, s.folded))
			if live := s.live; v.Body != nil {
				s.block(v.Body)
				s.in, s.live = b, live
			}
		}
	}
	b.Values = ordered
}

func (s *scheduler) weight(v *ir.Value) int {
	if class := s.target.Class(v.Type); v.Block == s.in && !isKnown(v) && v.Kind() != ir.Void && class != Integer {
		return len(s.target.Registers[Vector]) / len(s.target.Registers[class]) // masks run short sooner
	}
	return 0
}

func (s *scheduler) retire(v *ir.Value, args []*ir.Value) {
	s.live += s.weight(v)
	for _, arg := range args {
		if s.left[arg.ID]--; s.left[arg.ID] == 0 {
			s.live -= s.weight(arg)
		}
	}
}

// short reports whether so many more vector registers are more than can be spared.
func (s *scheduler) short(more int) bool {
	return s.live+more > len(s.target.Registers[Vector])-spareRegisters
}

// run orders a straight run of instructions and exits.
func (s *scheduler) run(values []*ir.Value) (ordered []*ir.Value) {
	s.now, s.free = 0, [ir.NumUnits]float64{}
	var ready []*node
	for _, n := range s.graph(values) {
		if n.waits == 0 && !n.lazy {
			ready = append(ready, n)
		}
	}
	var emit func(n *node)
	emit = func(n *node) {
		if n.done {
			return
		}
		n.done = true
		for _, need := range n.needs {
			emit(need)
		}
		ordered = append(ordered, n.v)
		s.issue(n)
		for _, user := range n.users {
			if !n.lazy {
				user.earliest = max(user.earliest, n.finish)
				if user.waits--; user.waits == 0 {
					ready = append(ready, user)
				}
			}
		}
		if n.twin != nil && !s.short(1) {
			emit(n.twin)
		}
	}
	for len(ready) > 0 {
		best, least := 0, s.score(ready[0])
		for i, n := range ready[:min(len(ready), mostConsidered)] {
			if score := s.score(n); score < least {
				best, least = i, score
			}
		}
		next := ready[best]
		ready = slices.Delete(ready, best, best+1)
		emit(next)
	}
	return ordered
}

// mostConsidered keeps the time for a very wide body from growing with its square.
const mostConsidered = 256

// start returns when an instruction could begin, if it came next.
func (s *scheduler) start(n *node) float64 { return max(s.now, s.free[n.Unit], n.earliest) }

// score is lowest for the instruction that should come next.
func (s *scheduler) score(n *node) float64 {
	score := s.start(n) - perHeight*n.height
	if growth := s.growth(n); s.short(max(growth, 0)) {
		score += s.perRegister * float64(growth)
	}
	return score
}

func (s *scheduler) issue(n *node) {
	s.retire(n.v, n.args)
	at := s.start(n)
	if s.now += 1 / s.target.IssueRate; n.lazy {
		return
	}
	n.finish, s.now = at+n.Delay, max(s.now, at-lookAhead)
	if units := s.target.Units[n.Unit]; units > 0 {
		s.free[n.Unit] = at + n.Busy/units
	}
}

// growth returns how many more vector registers are in use after n.
func (s *scheduler) growth(n *node) int {
	growth := s.weight(n.v)
	for i, need := range n.needs {
		if !need.done && !slices.Contains(n.needs[:i], need) {
			growth += s.weight(need.v)
		}
	}
	for i, arg := range n.args {
		uses := 0
		for _, other := range n.args[i:] {
			if other == arg {
				uses++
			}
		}
		if s.left[arg.ID] == uses {
			growth -= s.weight(arg)
		}
	}
	return growth
}
