package identify

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// Prices are for a byte of lanes, in halves of a simple instruction, and midway between the targets.
const (
	simple    = 2
	widening  = 2
	narrowing = 1
)

var prices = map[ir.Op]int{
	ir.OpMul: 3, ir.OpMulHigh: 3, ir.OpDiv: 8, ir.OpRem: 10, ir.OpSqrt: 16, ir.OpSelect: 3, ir.OpAbsDiff: 4,
	ir.OpPopCount: 7, ir.OpLeadingZeros: 10, ir.OpTrailingZeros: 10, ir.OpBitcast: 0,
}

func price(v *ir.Value) int {
	from := v.Args[0].Kind()
	switch price, listed := prices[v.Op]; {
	case v.Op == ir.OpConvert && from.IsInt() && v.Kind().IsInt():
		return 0
	case from == ir.Bool && len(v.Args) == 1:
		return 1 // its user often absorbs it
	case v.Op == ir.OpSelect && (v.Args[1].Is(0) || v.Args[2].Is(0)):
		return simple
	case v.Op == ir.OpLt && !from.IsSigned():
		return simple + 1
	case v.Op.OneOf(ir.OpShl, ir.OpShr) && from.Size() == 1:
		return simple + 1
	case listed:
		return price
	}
	return simple
}

// cost estimates the work for each element that a cone does for its root alone, once it has
// been narrowed. It also counts the operations that do that work.
func (f *Finder) cost(c *cone) (total, operations int) {
	own := map[*ir.Value]bool{c.root: true}
	isShared := func(user *ir.Value) bool { return !own[user] }
	for _, v := range slices.Backward(c.nodes[len(c.leaves):]) {
		own[v] = own[v] || f.IsDraft(v) || !slices.ContainsFunc(f.users[v.ID], isShared)
	}
	widened := map[*ir.Value]bool{}
	for _, v := range c.nodes[len(c.leaves):] {
		if !own[v] || v.Block != c.root.Block || v.Op == ir.OpConst {
			continue
		}
		size, widest := f.size(v), f.widest(v.Args)
		total += price(v) * max(size, widest)
		operations += min(price(v), 1)
		if size < widest {
			total += narrowing * widest
		}
		for _, arg := range v.Args {
			if narrow := f.size(arg); 0 < narrow && narrow < size && !widened[arg] {
				total, widened[arg] = total+widening*size, true
				operations += int(ir.Truth(v.Op == ir.OpAbs)) // whose upper bits may not be needed
			}
		}
	}
	return total, operations
}

// size returns the bytes of the lanes that v will have, or zero if it can be had in any for free.
func (f *Finder) size(v *ir.Value) int {
	size, known := f.sizes[v]
	switch {
	case known || v.Block.Depth == 0:
	case v.Op.Lanewise():
		size = f.laneSize(v, f.widest(v.Args))
		f.sizes[v] = size
	default:
		size = v.Kind().Size()
	}
	return size
}

func (f *Finder) widest(values []*ir.Value) (size int) {
	for _, v := range values {
		size = max(size, f.size(v))
	}
	return size
}

// laneSize returns the bytes in which v is computed, given the most that an operand has.
func (f *Finder) laneSize(v *ir.Value, widest int) int {
	last := v.Args[len(v.Args)-1]
	switch {
	case v.Kind().IsFloat():
		return v.Kind().Size()
	case last.Kind() == ir.Bool || v.Op != ir.OpConvert && last.Kind().IsFloat():
		return widest
	case v.Op == ir.OpConvert:
		return min(widest, v.Kind().Size())
	}
	r, needed := f.ranges.Of(v), int64(64)
	if v.Op.OneOf(ir.OpEq, ir.OpLt, ir.OpMin, ir.OpMax, ir.OpAbs, ir.OpShr, ir.OpDiv, ir.OpRem) {
		r = r.Union(f.ranges.Of(v.Args[0])).Union(f.ranges.Of(last))
	} else if !f.IsDraft(v) {
		needed = f.needed[v.ID]
	}
	size := max(widest, 1)
	if v.Op.OneOf(ir.OpMul, ir.OpDiv, ir.OpRem) {
		size = max(size, 2) // few machines multiply bytes
	}
	for size < min(holder(r).Size(), last.Kind().Size()) && int64(8*size) < needed {
		size *= 2
	}
	return size
}

// holder returns the narrowest kind that holds a range, unsigned if it can be.
func holder(r analysis.Range) ir.Kind {
	for _, k := range []ir.Kind{ir.U8, ir.I8, ir.U16, ir.I16, ir.I32, ir.U32} {
		if r.Fits(k) {
			return k
		}
	}
	return ir.I64
}
