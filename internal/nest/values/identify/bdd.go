package identify

// bit is a Boolean function, as a node of a reduced ordered binary decision diagram. Equal functions are equal bits.
type bit int32

const (
	zero bit = iota
	one
)

// maxSteps is the work after which a diagram is given up. Products make them grow exponentially.
const maxSteps = 40000

// decision is a node: yes if a variable is set, and otherwise no. Higher variables are nearer the top.
type decision struct {
	variable int32
	yes, no  bit
}

// diagram makes and shares the nodes.
type diagram struct {
	nodes  []decision
	unique map[decision]bit
	chosen map[[3]bit]bit
}

func newDiagram() *diagram {
	return &diagram{[]decision{{variable: -1}, {variable: -1}}, map[decision]bit{}, map[[3]bit]bit{}}
}

// exhausted reports whether the diagram has been given up, so that its bits mean nothing.
func (d *diagram) exhausted() bool { return len(d.chosen) >= maxSteps }

func (d *diagram) node(n decision) bit {
	if n.yes == n.no {
		return n.yes
	}
	made, known := d.unique[n]
	if !known {
		made = bit(len(d.nodes))
		d.nodes, d.unique[n] = append(d.nodes, n), made
	}
	return made
}

// choose returns yes where cond holds and no elsewhere. Every other operation is made of it.
func (d *diagram) choose(cond, yes, no bit) bit {
	switch {
	case cond == one || yes == no || d.exhausted():
		return yes
	case cond == zero:
		return no
	case yes == one && no == zero:
		return cond
	}
	key := [3]bit{cond, yes, no}
	if made, known := d.chosen[key]; known {
		return made
	}
	top, set, unset := max(d.nodes[cond].variable, d.nodes[yes].variable, d.nodes[no].variable), key, key
	for i, b := range key {
		if n := d.nodes[b]; n.variable == top {
			set[i], unset[i] = n.yes, n.no
		}
	}
	made := d.node(decision{top, d.choose(set[0], set[1], set[2]), d.choose(unset[0], unset[1], unset[2])})
	d.chosen[key] = made
	return made
}

func (d *diagram) not(x bit) bit    { return d.choose(x, zero, one) }
func (d *diagram) and(x, y bit) bit { return d.choose(x, y, zero) }
func (d *diagram) or(x, y bit) bit  { return d.choose(x, one, y) }
func (d *diagram) xor(x, y bit) bit { return d.choose(x, d.not(y), y) }
