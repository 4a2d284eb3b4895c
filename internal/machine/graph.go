package machine

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// node is an instruction or an exit that is to be scheduled.
type node struct {
	ir.Cost
	v     *ir.Value
	args  []*ir.Value
	needs []*node
	users []*node
	twin  *node // the load of the next vector in memory
	waits int   // needs that are neither done nor lazy
	lazy  bool  // it is done only when a user is
	done  bool

	height           float64 // the cycles from its start to the end of the run
	earliest, finish float64
}

// last is a height that puts a node behind everything.
const last = -1e9

// graph links the instructions of a run by their values, by memory and by exits.
func (s *scheduler) graph(values []*ir.Value) []*node {
	nodes, of := make([]*node, len(values)), map[*ir.Value]*node{}
	var store, exit *node
	var loads []*node
	for i, v := range values {
		n := &node{v: v, args: operands(v, s.folded)}
		nodes[i], of[v] = n, n
		after := func(earlier ...*node) {
			n.needs = append(n.needs, slices.DeleteFunc(earlier, func(e *node) bool { return e == nil })...)
		}
		for _, arg := range n.args {
			after(of[arg])
		}
		load := v
		if i := slices.IndexFunc(v.Args, func(arg *ir.Value) bool { return s.folded[arg] }); i >= 0 {
			load = v.Args[i]
		}
		switch {
		case v.Op == ir.OpBreak:
			after(store, exit)
			exit = n
		case v.Writes():
			// Even a read-only array may be the stored one, used in place.
			after(append(loads, store, exit)...)
			store, loads = n, nil
		case load.Reads():
			if after(exit); !load.ReadOnly {
				after(store)
			}
			loads = append(loads, n)
		case slices.ContainsFunc(n.args, func(arg *ir.Value) bool { return arg.Op == ir.OpParam }):
			after(exit) // which needs the old value, so an update could not overwrite it
		}
		for _, need := range n.needs {
			need.users = append(need.users, n)
		}
	}
	s.markLazy(nodes, of)
	s.measure(nodes)
	if s.target.PairsLoads {
		s.findTwins(nodes)
	}
	return nodes
}

// markLazy puts off the loads, and the scalar work, that wait for nothing else.
func (s *scheduler) markLazy(nodes []*node, of map[*ir.Value]*node) {
	for _, n := range nodes {
		takesVectors := slices.ContainsFunc(n.args, func(arg *ir.Value) bool {
			return s.weight(arg) > 0 && (of[arg] == nil || !of[arg].v.Reads())
		})
		for _, need := range n.needs {
			if !need.lazy {
				n.waits++
			}
		}
		onlyFeedsUsers := len(n.users) > 0 && !n.v.HasEffect()
		isLeaf := n.v.Reads() || s.weight(n.v) == 0 || len(n.needs) == 0
		n.lazy = n.waits == 0 && onlyFeedsUsers && isLeaf && !takesVectors
	}
}

// measure gives each node its cost and height.
func (s *scheduler) measure(nodes []*node) {
	for _, n := range slices.Backward(nodes) {
		if n.v.Inst != nil {
			n.Cost = n.v.Inst.Cost
		}
		for _, user := range n.users {
			n.height = max(n.height, user.height)
		}
		if n.height += n.Delay; len(n.users) == 0 && s.weight(n.v) == 0 && !n.v.HasEffect() {
			n.height = last // so that the next counter can take the register of this one
		}
	}
}

// findTwins pairs the lazy loads of adjacent vectors.
func (s *scheduler) findTwins(nodes []*node) {
	type place struct {
		base *ir.Value
		disp int64
	}
	single := map[place]*node{}
	for _, n := range nodes {
		if !n.lazy || !n.v.Reads() || s.weight(n.v) == 0 {
			continue
		}
		before := place{n.args[0], n.v.Disp - int64(s.target.VectorBytes)}
		if first := single[before]; first != nil && first.twin == nil {
			first.twin = n
		} else {
			single[place{n.args[0], n.v.Disp}] = n
		}
	}
}
