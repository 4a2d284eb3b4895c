package threads

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// takeSnapshot chooses the loads that Start and Merge get from the guard: those that they use, and
// that no state affects. If the source never gets to one, another goroutine may change it between two reads.
func (s *State) takeSnapshot() {
	moves := map[*ir.Value]bool{}
	for _, i := range s.inputs {
		moves[s.Inputs[i]] = true
	}
	for _, v := range s.prelude() {
		moves[v] = moves[v] || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return moves[arg] })
		if v.Op == ir.OpLoad && !moves[v] {
			s.snapshot = append(s.snapshot, v)
		}
	}
	unused := map[*ir.Value]int{}
	for _, f := range []*ir.Func{s.start(), s.merge()} {
		users := f.Users()
		for i, in := range f.Inputs[len(f.Inputs)-len(s.snapshot):] {
			unused[s.snapshot[i]] += int(ir.Truth(len(users[in.ID]) == 0))
		}
	}
	s.snapshot = slices.DeleteFunc(s.snapshot, func(load *ir.Value) bool { return unused[load] == 2 })
}

func (s *State) prelude() []*ir.Value { return s.Body.Values[:slices.Index(s.Body.Values, s.root)] }

// copyPrelude copies the values that precede the nest, with new inputs in place of the snapshot.
func (s *State) copyPrelude(r *opt.Rewriter) {
	for _, v := range s.prelude() {
		if slices.Contains(s.snapshot, v) {
			r.Set(v, r.Input(v.Type))
		} else if !v.HasEffect() {
			r.Set(v, r.Copy(v))
		}
	}
}
