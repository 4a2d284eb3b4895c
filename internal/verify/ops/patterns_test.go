package ops

import (
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// patterns covers the trees of operations that some target or lowering takes as one.
func (all *catalogue) patterns() {
	bitwise := []ir.Op{ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot}
	for _, outer := range bitwise {
		for _, inner := range bitwise {
			all.nested(outer, inner, signed[2:3])
		}
		for negated := 1; negated < 4; negated++ {
			all.each(fmt.Sprintf("%s negating %02b", outer, negated), signed[2:3], func(c *testCase, k ir.Kind) value {
				first := c.negate(ir.OpNot, negated, []value{c.in(k)})[0]
				return c.Op(outer, first, c.negate(ir.OpNot, negated>>1, []value{c.in(k)})[0])
			})
		}
	}
	for _, op := range append(bitwise, ir.OpAdd, ir.OpSub) {
		for _, by := range []struct {
			op ir.Op
			c  int64
		}{{ir.OpMul, 4}, {ir.OpMul, 16}, {ir.OpShl, 3}, {ir.OpShr, 3}} {
			name := fmt.Sprintf("%s of x and %s y, %d", op, by.op, by.c)
			all.both(name, []ir.Kind{ir.I16, ir.I64, ir.U64}, func(c *testCase, k ir.Kind) value {
				scaled := c.OpImm(by.op, c.in(k), by.c)
				x := c.in(k)
				c.store(c.Op(op, scaled, x))
				return c.Op(op, x, c.OpImm(by.op, c.in(k), by.c))
			})
		}
	}
	all.nested(ir.OpAdd, ir.OpMul, ints)
	all.nested(ir.OpSub, ir.OpMul, ints)
	all.each("add of popcount", ints, func(c *testCase, k ir.Kind) value {
		return c.Op(ir.OpAdd, c.in(k), c.Op(ir.OpPopCount, c.in(k)))
	})
	all.each("rotation", ints, func(c *testCase, k ir.Kind) value {
		x := c.in(k)
		return c.Op(ir.OpOr, c.OpImm(ir.OpShl, x, 3), c.OpImm(ir.OpShr, x, k.Bits()-3))
	})
	all.each("max less min", ints, func(c *testCase, k ir.Kind) value {
		x, y := c.in(k), c.in(k)
		return c.Op(ir.OpSub, c.Op(ir.OpMax, x, y), c.Op(ir.OpMin, x, y))
	})
	all.floatPatterns()
	all.maskPatterns()
	all.wideningPatterns()
	all.rangePatterns()
}

// nested adds an operation on the result of another, on either side.
func (all *catalogue) nested(outer, inner ir.Op, kinds []ir.Kind) {
	all.each(fmt.Sprintf("%s of %s and z", outer, inner), kinds, func(c *testCase, k ir.Kind) value {
		return c.Op(outer, c.Op(inner, c.in(k), c.in(k)), c.in(k))
	})
	all.each(fmt.Sprintf("%s of x and %s", outer, inner), kinds, func(c *testCase, k ir.Kind) value {
		return c.Op(outer, c.in(k), c.Op(inner, c.in(k), c.in(k)))
	})
}

func (all *catalogue) floatPatterns() {
	for negated := 1; negated < 8; negated++ {
		all.each(fmt.Sprintf("fma negating %03b", negated), floats, func(c *testCase, k ir.Kind) value {
			return c.Op(ir.OpFMA, c.negate(ir.OpNeg, negated, []value{c.in(k), c.in(k), c.in(k)})...)
		})
	}
	all.each("products by a lane", floats, func(c *testCase, k ir.Kind) value {
		x, y, lane := c.in(k), c.in(k), c.Splat(c.Extract(c.in(k), 1), c.lanes)
		c.store(c.Op(ir.OpFMA, lane, x, y))
		c.store(c.Op(ir.OpFMA, c.Op(ir.OpNeg, x), lane, y))
		return c.Op(ir.OpMul, x, lane)
	})
	all.add("twoproducts of two registers", ir.F32, 2*all.full(ir.F32), func(c *testCase) value {
		return c.Op(ir.OpTwoProducts, c.in(ir.F32), c.in(ir.F32), c.in(ir.F32), c.in(ir.F32))
	})
	all.each("abs of sub", floats, func(c *testCase, k ir.Kind) value {
		return c.Op(ir.OpAbs, c.Op(ir.OpSub, c.in(k), c.in(k)))
	})
	all.each("neither is a NaN", floats, func(c *testCase, k ir.Kind) value {
		x, y := c.in(k), c.in(k)
		return c.Op(ir.OpAnd, c.Op(ir.OpEq, x, x), c.Op(ir.OpEq, y, y))
	})
}

func (all *catalogue) maskPatterns() {
	for negated := range 2 {
		all.each(fmt.Sprint("no common bits negating ", negated), ints, func(c *testCase, k ir.Kind) value {
			return c.negate(ir.OpNot, negated, []value{c.OpImm(ir.OpEq, c.Op(ir.OpAnd, c.in(k), c.in(k)), 0)})[0]
		})
	}
	for _, op := range []ir.Op{ir.OpAdd, ir.OpSub} {
		all.each(op.String()+" of a mask", ints, func(c *testCase, k ir.Kind) value {
			return c.Op(op, c.in(k), c.Convert(k, c.mask(k)))
		})
	}
	all.each("select or zero", numbers, func(c *testCase, k ir.Kind) value {
		x, m := c.in(k), c.mask(k)
		c.store(c.Op(ir.OpSelect, m, x, c.constant(k, 0)))
		return c.Op(ir.OpSelect, m, c.constant(k, 0), x)
	})
	all.each("select by a constant", numbers, func(c *testCase, k ir.Kind) value {
		m := c.Vector(c.typ(ir.Bool), func(lane int64) int64 { return ir.Truth(lane%3 == 0) })
		x := c.in(k)
		c.store(c.Op(ir.OpSelect, m, x, c.Splat(c.load(pool{kind: k}, 0), c.lanes)))
		return c.Op(ir.OpSelect, m, x, c.in(k))
	})
	all.each("select by a scalar", numbers, func(c *testCase, k ir.Kind) value {
		m := c.Op(ir.OpLt, c.load(pool{kind: k}, 0), c.load(pool{kind: k}, 0))
		return c.Op(ir.OpSelect, c.Splat(m, c.lanes), c.in(k), c.in(k))
	})
	for op, kinds := range map[ir.Op][]ir.Kind{ir.OpAdd: numbers, ir.OpSub: numbers, ir.OpMul: numbers,
		ir.OpMin: ints, ir.OpMax: ints, ir.OpLesser: floats, ir.OpGreater: floats} {
		all.each(op.String()+" under a mask", kinds, func(c *testCase, k ir.Kind) value {
			x, y, m := c.in(k), c.in(k), c.mask(k)
			c.store(c.Op(ir.OpSelect, m, c.Op(op, x, y), y))
			return c.Op(ir.OpSelect, m, x, c.Op(op, x, y))
		})
	}
}

func (all *catalogue) wideningPatterns() {
	for _, k := range slices.Concat(signed[:3], unsigned[:3]) {
		wide := k.Resized(2 * k.Size())
		add := func(name string, build func(c *testCase, x, y value) value) {
			all.add(name, k, all.full(k), func(c *testCase) value {
				x, y := c.Op(ir.OpNot, c.in(k)), c.Op(ir.OpNot, c.in(k)) // a load would widen by itself
				return build(c, c.Convert(wide, x), c.Convert(wide, y))
			})
		}
		for _, op := range []ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul} {
			name := op.String() + " of widened and "
			add(name+"widened", func(c *testCase, x, y value) value { return c.Op(op, x, y) })
			add(name+"constant", func(c *testCase, x, _ value) value { return c.OpImm(op, x, 101) })
			add(name+"wide", func(c *testCase, x, _ value) value { return c.Op(op, c.in(wide), x) })
			add(name+"scalar", func(c *testCase, x, _ value) value {
				return c.Op(op, x, c.Splat(c.Convert(wide, c.load(pool{kind: k}, 0)), c.lanes))
			})
			add(name+"their product", func(c *testCase, x, y value) value {
				return c.Op(op, c.in(wide), c.Op(ir.OpMul, x, y))
			})
		}
		add("shl of widened", func(c *testCase, x, _ value) value { return c.OpImm(ir.OpShl, x, k.Bits()) })
		for _, by := range []int64{3, k.Bits(), k.Bits() + 1} {
			all.add(fmt.Sprint("narrowing of shr by ", by), wide, all.full(k), func(c *testCase) value {
				x := c.in(wide)
				c.store(c.Convert(k, c.OpImm(ir.OpShr, x, by)))
				return c.Convert(k, c.OpImm(ir.OpShr, c.Op(ir.OpAdd, x, c.in(wide)), by))
			})
		}
	}
}

// rangePatterns has operands that are known to be small, on both sides of each limit.
func (all *catalogue) rangePatterns() {
	for _, op := range []ir.Op{ir.OpMul, ir.OpLt} {
		for _, by := range []int64{1, 31, 32} {
			name := fmt.Sprint(op, " after shr by ", by)
			all.each(name, []ir.Kind{ir.I64, ir.U64}, func(c *testCase, k ir.Kind) value {
				return c.Op(op, c.OpImm(ir.OpShr, c.in(k), by), c.OpImm(ir.OpShr, c.in(k), by))
			})
		}
	}
	for _, factor := range []int64{17, 19} {
		all.each(fmt.Sprint("mul of a nibble by ", factor), unsigned[:1], func(c *testCase, k ir.Kind) value {
			return c.OpImm(ir.OpMul, c.OpImm(ir.OpAnd, c.in(k), 15), factor)
		})
	}
	all.each("shr of a positive", signed, func(c *testCase, k ir.Kind) value {
		return c.OpImm(ir.OpShr, c.OpImm(ir.OpAnd, c.in(k), k.Greatest()), 2)
	})
}
