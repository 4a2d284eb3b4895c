package machine

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// schedule orders the instructions between regions and exits. The vectoriser
// leaves chains interleaved, which hides latency best; that order is kept until
// the vector registers run short, and from then on one chain is finished before
// the next is advanced. Loads wait until something needs them.
func schedule(f *ir.Func, t *Target, folded map[*ir.Value]bool) {
	s := scheduler{target: t, folded: folded, left: make([]int, f.Size)}
	for v := range f.Body.All() {
		if !folded[v] && !isTest(v) {
			for _, arg := range operands(v, folded) {
				s.left[arg.ID]++
			}
		}
	}
	s.block(f.Body)
}

type scheduler struct {
	target *Target
	folded map[*ir.Value]bool
	left   []int // by ID, the uses not yet scheduled
	in     *ir.Block
	live   int // vector values of that block
}

type node struct {
	v       *ir.Value
	args    []*ir.Value
	needs   []*node
	users   []*node
	twin    *node // the load of the next vector in memory
	waits   int   // needs that are neither done nor lazy
	order   int
	depth   int // its place in depth-first order
	lazy    bool
	done    bool
	visited bool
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
		case v.Op == ir.OpInst:
			run = append(run, v)
		default:
			ordered, run = append(append(ordered, s.run(run, v)...), v), nil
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

// graph links the instructions of a run by their values and by memory.
func (s *scheduler) graph(values []*ir.Value) []*node {
	nodes, of := make([]*node, len(values)), map[*ir.Value]*node{}
	var store *node
	var loads []*node
	for i, v := range values {
		n := &node{v: v, args: operands(v, s.folded), order: i}
		nodes[i], of[v] = n, n
		for _, arg := range n.args {
			if of[arg] != nil {
				n.needs = append(n.needs, of[arg])
			}
		}
		load := v
		if i := slices.IndexFunc(v.Args, func(arg *ir.Value) bool { return s.folded[arg] }); i >= 0 {
			load = v.Args[i]
		}
		if store != nil && (v.Writes() || load.Reads() && !load.ReadOnly) {
			n.needs = append(n.needs, store)
		}
		// Even a read-only array may be the stored one, used in place.
		if v.Writes() {
			n.needs, store, loads = append(n.needs, loads...), n, nil
		} else if load.Reads() {
			loads = append(loads, n)
		}
		for _, need := range n.needs {
			need.users = append(need.users, n)
		}
	}
	for _, n := range nodes {
		takesVectors := slices.ContainsFunc(n.args, func(arg *ir.Value) bool { return s.weight(arg) > 0 && (of[arg] == nil || !of[arg].v.Reads()) })
		for _, need := range n.needs {
			if !need.lazy {
				n.waits++
			}
		}
		if len(n.users) == 0 && s.weight(n.v) == 0 && !n.v.Writes() {
			// The next counter comes last, so that it can take the register of this one.
			n.order, n.depth, n.visited = n.order+len(nodes), 1<<30, true
		}
		n.lazy = n.waits == 0 && len(n.users) > 0 && !n.v.Writes() && !takesVectors && (n.v.Reads() || s.weight(n.v) == 0 || len(n.needs) == 0)
	}
	return nodes
}

// run orders a straight run of instructions, which end is to follow.
func (s *scheduler) run(values []*ir.Value, end *ir.Value) (ordered []*ir.Value) {
	nodes := s.graph(values)
	numberDepthFirst(nodes, operands(end, s.folded))
	if s.target.PairsLoads {
		s.findTwins(nodes)
	}
	plenty := len(s.target.Registers[Vector]) - 2
	var ready []*node
	for _, n := range nodes {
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
		s.retire(n.v, n.args)
		for _, user := range n.users {
			if !n.lazy {
				if user.waits--; user.waits == 0 {
					ready = append(ready, user)
				}
			}
		}
		if n.twin != nil && s.live < plenty {
			emit(n.twin)
		}
	}
	for len(ready) > 0 {
		first := slices.MinFunc(ready, func(a, b *node) int { return a.order - b.order })
		if s.live+s.growth(first) > plenty {
			rank := func(n *node) int { return min(s.growth(n), 1)<<24 + n.depth }
			first = slices.MinFunc(ready, func(a, b *node) int { return rank(a) - rank(b) })
		}
		ready = slices.DeleteFunc(ready, func(n *node) bool { return n == first })
		emit(first)
	}
	return ordered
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

func numberDepthFirst(nodes []*node, wanted []*ir.Value) {
	count := 0
	var visit func(n *node)
	visit = func(n *node) {
		if n.visited {
			return
		}
		n.visited = true
		for _, need := range n.needs {
			visit(need)
		}
		count++
		n.depth = count
	}
	for _, n := range nodes {
		if len(n.users) == 0 || n.v.Writes() || slices.Contains(wanted, n.v) {
			visit(n)
		}
	}
}
