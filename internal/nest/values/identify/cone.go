package identify

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/verify/interp"
)

// maxNodes is the size of the largest cone, constants included.
const maxNodes = 160

// cone is an expression as a function of a cut.
type cone struct {
	root   *ir.Value
	leaves cut
	domain [2]analysis.Range // of each leaf; a missing one is zero
	nodes  []*ir.Value       // the leaves, and then each node after its operands
	args   [][3]int          // for each node, the places of its operands
	top    int               // the place of the root

	values []int64     // of the nodes, at the last point
	stubs  []*ir.Value // the nodes as the interpreter takes them, made on demand
}

// point holds a value for each leaf.
type point [2]int64

// cone returns nil if there are too many nodes.
func (f *Finder) cone(root *ir.Value, leaves cut) *cone {
	c := &cone{root: root, leaves: leaves, nodes: slices.Clone(leaves), args: make([][3]int, len(leaves))}
	for i, leaf := range leaves {
		c.domain[i] = f.ranges.Of(leaf)
	}
	if c.top = c.place(root); len(c.nodes) > maxNodes {
		return nil
	}
	c.values, c.stubs = make([]int64, len(c.nodes)), make([]*ir.Value, len(c.nodes))
	return c
}

func (c *cone) place(v *ir.Value) int {
	if i := slices.Index(c.nodes, v); i >= 0 || len(c.nodes) > maxNodes {
		return i
	}
	var args [3]int
	for i, arg := range v.Args {
		args[i] = c.place(arg)
	}
	c.nodes, c.args = append(c.nodes, v), append(c.args, args)
	return len(c.nodes) - 1
}

// span returns one less than the number of values in a range.
func span(r analysis.Range) uint64 { return uint64(r.Hi - r.Lo) }

// isSmall reports whether the domain has at most 16 bits.
func (c *cone) isSmall() bool {
	x, y := span(c.domain[0]), span(c.domain[1])
	return x < 1<<16 && y < 1<<16 && (x+1)*(y+1) <= 1<<16
}

func (c *cone) hasFloats() bool {
	return slices.ContainsFunc(c.nodes, func(v *ir.Value) bool { return v.Kind().IsFloat() })
}

// at returns the value at a point, and whether every machine agrees on it.
func (c *cone) at(p point) (int64, bool) {
	copy(c.values, p[:len(c.leaves)])
	for i := len(c.leaves); i < len(c.nodes); i++ {
		if !c.evaluate(i) {
			return 0, false
		}
	}
	return c.values[c.top], true
}

func (c *cone) evaluate(i int) (ok bool) {
	v, places := c.nodes[i], &c.args[i]
	if v.Op == ir.OpConst {
		c.values[i] = v.Imm
		return true
	}
	args := [3]int64{c.values[places[0]], c.values[places[1]], c.values[places[2]]}
	if c.stubs[i] == nil && !v.Kind().IsFloat() && !v.Args[0].Kind().IsFloat() {
		if c.values[i], ok = ir.Eval(v, args[:len(v.Args)]...); ok {
			return true
		}
	}
	if c.stubs[i] == nil {
		c.stubs[i] = &ir.Value{Op: v.Op, Type: v.Type}
		for j, arg := range v.Args {
			c.stubs[i].Args = append(c.stubs[i].Args, &ir.Value{Op: ir.OpInput, Type: arg.Type, Imm: int64(j)})
		}
	}
	var machine interp.Machine
	c.values[i] = machine.Eval(c.stubs[i], args[:])
	// A product that rounds gives another sum where it is fused.
	return !machine.Unportable && (!v.Fusable() || !machine.Rounded)
}
