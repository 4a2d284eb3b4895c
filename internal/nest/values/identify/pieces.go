package identify

import (
	"cmp"
	"math/bits"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// maxPieces is the most linear pieces that a function may have.
const maxPieces = 24

// piece follows a cone of one leaf from one point upward, for as long as each node that matters
// stays linear: t steps on, node i is values[i] + t*slopes[i], modulo its width.
type piece struct {
	*cone
	slopes map[int]int64
	reach  uint64 // the last t for which that holds
}

// reachFrom returns for how many steps past x a cone keeps its slope.
func (c *cone) reachFrom(x int64) uint64 {
	c.at(point{x})
	p := piece{c, map[int]int64{0: 1}, uint64(c.domain[0].Hi - x)}
	p.slope(c.top)
	return p.reach
}

// hasPieces reports whether a cone is a function of one integer whose values are ordered as int64.
func (c *cone) hasPieces() bool {
	if len(c.leaves) > 1 || c.leaves[0].Kind() == ir.U64 && !c.domain[0].Known() {
		return false
	}
	return !c.hasFloats()
}

// pieces returns the intervals on which a cone is linear, or nil if there are many.
// Their ends are the samples that show the shape of a function too wide for a table.
func (c *cone) pieces() (all []analysis.Range) {
	for x := c.domain[0].Lo; c.hasPieces() && len(all) < maxPieces; x++ {
		reach := c.reachFrom(x)
		all = append(all, analysis.Range{Lo: x, Hi: x + int64(reach)})
		if x += int64(reach); x == c.domain[0].Hi {
			return all
		}
	}
	return nil
}

func (p *piece) slope(i int) int64 {
	slope, known := p.slopes[i]
	if v := p.nodes[i]; !known && v.Op != ir.OpConst {
		if slope = p.derive(v, p.args[i]); v.Kind().IsInt() {
			slope = ir.Signed(v.Kind().Size()).Wrap(slope)
		}
		p.slopes[i] = slope
	}
	return slope
}

func (p *piece) derive(v *ir.Value, args [3]int) int64 {
	x, y := args[0], args[len(v.Args)-1]
	if v.Op == ir.OpSelect {
		p.slope(x) // the piece ends where the condition changes
		return p.slope(args[2-p.values[x]])
	}
	dx, dy := p.slope(x), p.slope(y)
	if dx == 0 && dy == 0 {
		return 0
	}
	switch v.Op {
	case ir.OpAdd:
		return dx + dy
	case ir.OpSub:
		return dx - dy
	case ir.OpNeg, ir.OpNot:
		return -dx
	case ir.OpConvert:
		if v.Kind().Size() > v.Args[0].Kind().Size() {
			p.unwrapped(x)
		}
		return dx
	case ir.OpAbs:
		negative := func(t uint64) bool { return p.after(x, t) < 0 }
		if p.unwrapped(x).while(func(t uint64) bool { return negative(t) == negative(0) }); negative(0) {
			return -dx
		}
		return dx
	case ir.OpEq, ir.OpLt, ir.OpLe:
		p.order(x, y)
		return 0
	case ir.OpMin, ir.OpMax:
		if p.order(x, y) < 0 == (v.Op == ir.OpMin) {
			return dx
		}
		return dy
	}
	if dx == 0 && v.Op.Commutes() {
		x, y, dx, dy = y, x, dy, dx
	}
	switch c := p.values[y]; {
	case dx == 0 && v.Op == ir.OpAndNot:
		return -p.masked(ir.OpAnd, y, p.values[x])
	case dy != 0:
	case v.Op == ir.OpMul:
		return dx * c
	case v.Op == ir.OpShl:
		return dx << uint64(c)
	case v.Op == ir.OpShr:
		p.keepAbove(x, uint64(c))
		return 0
	case v.Op == ir.OpAndNot:
		return p.masked(ir.OpAnd, x, ^c)
	case v.Op.OneOf(ir.OpAnd, ir.OpOr, ir.OpXor):
		return p.masked(v.Op, x, c)
	}
	p.reach = 0
	return 0
}

// masked returns the slope of a node combined bitwise with c. The low bits in which c does not
// change are all kept, inverted or fixed, and the piece ends where any other bit of the node changes.
func (p *piece) masked(op ir.Op, x int, c int64) int64 {
	set := c&1 == 1
	if run := bits.TrailingZeros64(uint64(c ^ -(c & 1))); int64(run) < p.nodes[x].Kind().Bits() {
		p.keepAbove(x, uint64(run))
	}
	switch {
	case op == ir.OpXor && set:
		return -p.slope(x)
	case op == ir.OpXor || set == (op == ir.OpAnd):
		return p.slope(x)
	}
	return 0
}

// keepAbove ends the piece where a node changes in any but some low bits.
func (p *piece) keepAbove(x int, low uint64) {
	p.unwrapped(x).while(func(t uint64) bool { return p.after(x, t)>>low == p.values[x]>>low })
}

// order compares two nodes, and ends the piece where that changes.
func (p *piece) order(x, y int) int {
	compare := func(t uint64) int {
		if p.nodes[x].Kind().IsSigned() {
			return cmp.Compare(p.after(x, t), p.after(y, t))
		}
		return cmp.Compare(uint64(p.after(x, t)), uint64(p.after(y, t)))
	}
	p.unwrapped(x).unwrapped(y).while(func(t uint64) bool { return compare(t) == compare(0) })
	return compare(0)
}

// unwrapped ends the piece before a node overflows, which leaves the node monotonic.
func (p *piece) unwrapped(x int) *piece {
	switch k, slope := p.nodes[x].Kind(), p.slope(x); {
	case slope > 0:
		p.reach = min(p.reach, uint64(k.Greatest()-p.values[x])/uint64(slope))
	case slope < 0:
		p.reach = min(p.reach, uint64(p.values[x]-k.Least())/uint64(-slope))
	}
	return p
}

func (p *piece) after(x int, t uint64) int64 { return p.values[x] + p.slopes[x]*int64(t) }

// while ends the piece at the last step that meets a condition. That holds at first, and never again once it fails.
func (p *piece) while(holds func(t uint64) bool) {
	for good := uint64(0); !holds(p.reach); {
		if middle := good + (p.reach-good)/2; middle > good && holds(middle) {
			good = middle
		} else {
			p.reach = middle
		}
	}
}
