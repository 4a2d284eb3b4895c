package ops

import (
	"fmt"
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

var (
	signed   = []ir.Kind{ir.I8, ir.I16, ir.I32, ir.I64}
	unsigned = []ir.Kind{ir.U8, ir.U16, ir.U32, ir.U64}
	floats   = []ir.Kind{ir.F32, ir.F64}
	ints     = slices.Concat(signed, unsigned)
	numbers  = slices.Concat(ints, floats)
	short    = []ir.Kind{ir.I8, ir.I16, ir.U8, ir.U16}
)

// lanewise lists the lanewise operations, and the kinds on which the stages before lowering make them.
var lanewise = []struct {
	ops      []ir.Op
	operands int
	kinds    []ir.Kind
}{
	{[]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpMin, ir.OpMax, ir.OpEq, ir.OpLt, ir.OpLe}, 2, numbers},
	{[]ir.Op{ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot}, 2, ints},
	{[]ir.Op{ir.OpNot, ir.OpPopCount, ir.OpLeadingZeros, ir.OpTrailingZeros}, 1, ints},
	{[]ir.Op{ir.OpNeg}, 1, numbers},
	{[]ir.Op{ir.OpAbs}, 1, slices.Concat(signed, floats)},
	{[]ir.Op{ir.OpByteSwap}, 1, slices.Concat(signed[1:], unsigned[1:])},
	{[]ir.Op{ir.OpMulHigh}, 2, slices.Concat(signed[:2], unsigned)},
	{[]ir.Op{ir.OpAddSat, ir.OpSubSat}, 2, short},
	{[]ir.Op{ir.OpAverage}, 2, unsigned[:2]},
	{[]ir.Op{ir.OpAbsDiff}, 2, ints},
	{[]ir.Op{ir.OpInRange}, 2, []ir.Kind{ir.I64}},
	{[]ir.Op{ir.OpDiv, ir.OpMathMin, ir.OpMathMax, ir.OpLesser, ir.OpGreater}, 2, floats},
	{[]ir.Op{ir.OpSqrt, ir.OpFloor, ir.OpCeil, ir.OpTrunc, ir.OpRoundEven}, 1, floats},
	{[]ir.Op{ir.OpFMA, ir.OpMulAdd}, 3, floats},
	{[]ir.Op{ir.OpTwoProducts}, 4, floats[:1]},
}

// immediates returns constants on both sides of what an instruction can hold, or a rewrite can use.
func immediates(k ir.Kind) []int64 {
	if k.IsFloat() {
		return []int64{0, k.Encode(math.Copysign(0, -1)), k.Encode(-1.5), k.Encode(math.Inf(1)), k.Encode(math.NaN())}
	}
	all := []int64{0, 3, 8, -5, k.Least(), k.Greatest()}
	if k.Size() == 8 {
		all = append(all, 4095, 4096, -4095, 0xff0, 1<<31-1, 1<<31, -1<<31, 1<<32+1)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (all *catalogue) operations() {
	for _, row := range lanewise {
		for _, op := range row.ops {
			apply := func(c *testCase, k ir.Kind) value {
				args := make([]value, row.operands)
				for i := range args {
					args[i] = c.in(k)
				}
				return c.Op(op, args...)
			}
			all.both(op.String(), row.kinds, apply)
			all.forms(op.String(), row.kinds[max(len(row.kinds)-3, 0):], min(row.operands, 3), apply)
			if row.operands == 2 {
				all.withImmediates(op, row.kinds)
			}
		}
	}
}

func (all *catalogue) withImmediates(op ir.Op, kinds []ir.Kind) {
	for i, k := range kinds {
		for _, bits := range immediates(k) {
			all.both(fmt.Sprintf("%s x, %#x", op, bits), kinds[i:i+1], func(c *testCase, k ir.Kind) value {
				return c.Op(op, c.in(k), c.constant(k, bits))
			})
			if !op.Commutes() {
				all.both(fmt.Sprintf("%s %#x, x", op, bits), kinds[i:i+1], func(c *testCase, k ir.Kind) value {
					return c.Op(op, c.constant(k, bits), c.in(k))
				})
			}
		}
	}
}

func (all *catalogue) shifts() {
	for _, op := range []ir.Op{ir.OpShl, ir.OpShr} {
		all.both(op.String(), ints, func(c *testCase, k ir.Kind) value {
			return c.Op(op, c.in(k), c.within(k, 0, k.Bits()))
		})
		for i, k := range ints {
			for _, by := range []int64{1, k.Bits()/2 - 1, k.Bits() / 2, k.Bits() - 1} {
				all.both(fmt.Sprint(op, " x, ", by), ints[i:i+1], func(c *testCase, k ir.Kind) value {
					return c.OpImm(op, c.in(k), by)
				})
			}
		}
	}
}

// convertible returns an operand that Go converts in the same way on every CPU.
func (c *testCase) convertible(from, to ir.Kind) value {
	if !from.IsFloat() || to.IsFloat() {
		return c.in(from)
	}
	// The front end leaves larger floats to the plain loop.
	const limit = 1<<63 - 1<<40
	most := int64(min(uint64(to.Greatest()), limit))
	return c.load(pool{kind: from, lo: max(to.Least(), -limit), hi: most, fractions: true}, c.lanes)
}

func (all *catalogue) conversions() {
	for _, from := range numbers {
		for _, to := range numbers {
			name := fmt.Sprint("convert to ", to)
			for _, lanes := range slices.Compact([]int{0, all.full(from), all.full(to)}) {
				all.add(name, from, lanes, func(c *testCase) value { return c.Convert(to, c.convertible(from, to)) })
			}
			if from.Size() < to.Size() {
				// A load that a store has followed cannot be made again as one that widens.
				all.add(name+" in a register", from, all.full(from), func(c *testCase) value {
					x := c.convertible(from, to)
					c.store(x)
					return c.Convert(to, x)
				})
			}
			if from.Size() == to.Size() && from != to {
				all.both(fmt.Sprint("bitcast to ", to), []ir.Kind{from}, func(c *testCase, k ir.Kind) value {
					return c.Bitcast(to, c.in(k))
				})
			}
			if from.IsInt() && from != to {
				all.narrowRanges(from, to)
			}
		}
	}
	for _, to := range signed {
		for _, from := range signed {
			name, lanes := fmt.Sprint("mask to ", to), max(all.full(from), all.full(to))
			all.add(name, from, lanes, func(c *testCase) value { return c.Convert(to, c.mask(from)) })
		}
	}
	for _, to := range unsigned[:2] {
		for _, from := range floats {
			all.add(fmt.Sprint("clamp to ", to), from, all.full(to), func(c *testCase) value {
				x := c.load(pool{kind: from, lo: -1 << 33, hi: 1 << 33, fractions: true}, c.lanes)
				x = c.Op(ir.OpMax, x, c.Float(x.Type, 0))
				return c.Convert(to, c.Op(ir.OpMin, x, c.Float(x.Type, float64(to.Greatest()))))
			})
		}
	}
}

// narrowRanges converts integers whose range is known, for which lowering has shorter sequences.
func (all *catalogue) narrowRanges(from, to ir.Kind) {
	lanes := max(all.full(from), all.full(to))
	if to.IsInt() && to.Size() >= from.Size() {
		return
	}
	for _, bits := range []int64{to.Bits() - 1, to.Bits(), 51, 52} {
		if bits < from.Bits() {
			all.add(fmt.Sprintf("convert %d bits to %s", bits, to), from, lanes, func(c *testCase) value {
				return c.Convert(to, c.OpImm(ir.OpShr, c.in(from), from.Bits()-bits))
			})
		}
	}
	if to.IsInt() && from.IsSigned() {
		all.add(fmt.Sprint("clamp to ", to), from, lanes, func(c *testCase) value {
			return c.Convert(to, c.OpImm(ir.OpMin, c.OpImm(ir.OpMax, c.in(from), to.Least()), to.Greatest()))
		})
	}
}

// conditions covers what is done with a Bool: logic, choices and branches.
func (all *catalogue) conditions() {
	choose := func(c *testCase, k ir.Kind) value {
		yes, no := c.in(k), c.in(k)
		return c.Op(ir.OpSelect, c.mask(k), yes, no)
	}
	all.both("select", numbers, choose)
	all.forms("select", signed[2:], 3, choose)
	all.forms("select by a live mask", signed[2:], 2, func(c *testCase, k ir.Kind) value {
		yes, no, m := c.in(k), c.in(k), c.mask(k)
		chosen := c.Op(ir.OpSelect, m, yes, no)
		c.apart(func() { c.store(m) })
		return chosen
	})
	all.both("select of masks", signed, func(c *testCase, k ir.Kind) value {
		return c.Op(ir.OpSelect, c.Op(ir.OpLt, c.in(k), c.in(k)), c.mask(k), c.mask(k))
	})
	all.add("branch on a stored Bool", ir.Bool, 0, func(c *testCase) value { return c.branch(c.within(ir.Bool, 0, 1)) })
	for _, op := range []ir.Op{ir.OpEq, ir.OpLt, ir.OpLe} {
		compare := func(c *testCase, k ir.Kind) value { return c.Op(op, c.in(k), c.in(k)) }
		all.both("not "+op.String(), numbers, func(c *testCase, k ir.Kind) value {
			return c.Op(ir.OpNot, compare(c, k))
		})
		all.both("select by "+op.String(), numbers, func(c *testCase, k ir.Kind) value {
			return c.Op(ir.OpSelect, compare(c, k), c.in(k), c.in(k))
		})
		for _, k := range numbers {
			all.add("branch on "+op.String(), k, 0, func(c *testCase) value { return c.branch(compare(c, k)) })
		}
	}
	for _, op := range []ir.Op{ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot, ir.OpEq} {
		for negated := range 4 {
			name := fmt.Sprintf("%s of masks negating %02b", op, negated)
			all.both(name, append(floats, signed...), func(c *testCase, k ir.Kind) value {
				first := c.negate(ir.OpNot, negated, []value{c.Op(ir.OpLt, c.in(k), c.in(k))})[0]
				second := c.Op(ir.OpEq, c.within(k, 0, 1), c.within(k, 0, 1))
				return c.Op(op, first, c.negate(ir.OpNot, negated>>1, []value{second})[0])
			})
		}
		// Neither mask is a comparison, which an instruction could absorb.
		all.both("not "+op.String()+" of combined masks", signed, func(c *testCase, k ir.Kind) value {
			x, y := c.in(k), c.in(k)
			first := c.Op(ir.OpXor, c.Op(ir.OpLt, x, y), c.mask(k))
			return c.Op(ir.OpNot, c.Op(op, first, c.Op(ir.OpXor, c.OpImm(ir.OpLt, x, 1), c.OpImm(ir.OpLt, y, 1))))
		})
	}
}

// negate applies a negation to the values whose bits are set.
func (c *testCase) negate(op ir.Op, which int, values []value) []value {
	for i, x := range values {
		if which>>i&1 != 0 {
			values[i] = c.Op(op, x)
		}
	}
	return values
}

// branch returns 2 if an If on cond is entered, and otherwise 1.
func (c *testCase) branch(cond value) value {
	return c.If(cond, []value{c.Int(1)}, func() []value { return []value{c.Int(2)} })[0]
}
