package identify

import (
	"math/bits"

	"github.com/kerngen/kerngen/internal/ir"
)

// weights writes the bits of a value, read as unsigned, as a sum modulo its width: for each bit of the
// leaf that is set, its weight is added. A byte swap has a power of two for each, and a population count ones.
type weights [64]uint64

// sameWeights compares two cones that only move, mask and add up the bits of one leaf.
func sameWeights(a, b *cone) bool {
	x, y := a.weights(), b.weights()
	return x != nil && y != nil && *x == *y
}

// weights returns nil unless a cone is such a sum.
func (c *cone) weights() *weights {
	if len(c.leaves) > 1 {
		return nil
	}
	all := make([]*weights, len(c.nodes))
	all[0] = &weights{}
	for bit := range c.leaves[0].Kind().Bits() {
		all[0][bit] = 1 << bit
	}
	for i := 1; i < len(c.nodes); i++ {
		if v := c.nodes[i]; v.Op != ir.OpConst && v.Kind().IsInt() && all[c.args[i][0]] != nil {
			if w := weigh(v, all[c.args[i][0]], all[c.args[i][len(v.Args)-1]]); w != nil {
				all[i] = w.each(func(w uint64) uint64 { return w & lowBits(v.Kind().Bits()) })
			}
		}
	}
	return all[c.top]
}

func lowBits(n int64) uint64 { return 1<<n - 1 }

// weigh returns the weights of v from those of its first and last operands, or nil.
func weigh(v *ir.Value, x, y *weights) *weights {
	from := v.Args[0].Kind()
	if last := v.Args[len(v.Args)-1]; last.Op == ir.OpConst {
		return weighWithConstant(v.Op, from, x, uint64(last.Imm))
	} else if y == nil {
		return nil
	}
	xBits, xApart := x.occupied()
	yBits, yApart := y.occupied()
	switch {
	case v.Op == ir.OpAdd, v.Op.OneOf(ir.OpOr, ir.OpXor) && xApart && yApart && xBits&yBits == 0:
		return x.plus(y, 1)
	case v.Op == ir.OpSub:
		return x.plus(y, -1)
	case v.Op == ir.OpConvert && (v.Kind().Size() <= from.Size() || x.isNumber(from)):
		return x
	case v.Op == ir.OpPopCount && xApart:
		return x.each(func(w uint64) uint64 { return uint64(bits.OnesCount64(w)) })
	case v.Op == ir.OpByteSwap && xApart:
		return x.each(func(w uint64) uint64 { return bits.ReverseBytes64(w) >> (64 - from.Bits()) })
	}
	return nil
}

func weighWithConstant(op ir.Op, k ir.Kind, x *weights, c uint64) *weights {
	switch op {
	case ir.OpMul:
		return x.each(func(w uint64) uint64 { return w * c })
	case ir.OpShl:
		return x.each(func(w uint64) uint64 { return w << c })
	case ir.OpShr:
		if c < uint64(k.Bits()) && x.staysUnder(int64(c)) && x.isNumber(k) {
			return x.each(func(w uint64) uint64 { return w >> c })
		}
	case ir.OpAnd:
		for edge := int64(1); edge < k.Bits(); edge++ {
			if (c>>edge^c>>(edge-1))&1 == 1 && !x.staysUnder(edge) {
				return nil
			}
		}
		return x.each(func(w uint64) uint64 { return w & c })
	}
	return nil
}

// staysUnder reports whether the sum of the weights' n low bits never carries out of them.
func (x *weights) staysUnder(n int64) bool {
	room := lowBits(n)
	for _, w := range x {
		if w &= lowBits(n); w > room {
			return false
		}
		room -= w
	}
	return true
}

// isNumber reports whether the sum is the very value that a kind makes of it: it neither wraps nor sets a sign.
func (x *weights) isNumber(k ir.Kind) bool {
	taken, _ := x.occupied()
	n := k.Bits() - ir.Truth(k.IsSigned())
	return taken <= lowBits(n) && x.staysUnder(n)
}

// occupied returns the bits that any weight has, and whether no two share one, so that nothing carries.
func (x *weights) occupied() (taken uint64, apart bool) {
	apart = true
	for _, w := range x {
		taken, apart = taken|w, apart && taken&w == 0
	}
	return taken, apart
}

func (x *weights) each(change func(uint64) uint64) *weights {
	var changed weights
	for i, w := range x {
		changed[i] = change(w)
	}
	return &changed
}

func (x *weights) plus(y *weights, times int64) *weights {
	sum := *x
	for i, w := range y {
		sum[i] += w * uint64(times)
	}
	return &sum
}
