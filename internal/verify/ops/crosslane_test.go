package ops

import (
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// widths has a kind of each size, and both floats, for operations that only move lanes.
var widths = slices.Concat(signed, floats)

func (all *catalogue) permutations() {
	all.each("splat", numbers, func(c *testCase, k ir.Kind) value { return c.Splat(c.load(pool{kind: k}, 0), c.lanes) })
	all.each("splat of each lane", widths, func(c *testCase, k ir.Kind) value {
		for x, lane := c.in(k), 0; lane < c.lanes; lane++ {
			c.store(c.Splat(c.Extract(x, lane), c.lanes))
		}
		return nil
	})
	all.each("extract of each lane", numbers, func(c *testCase, k ir.Kind) value {
		for x, lane := c.in(k), 0; lane < c.lanes; lane++ {
			c.store(c.Extract(x, lane))
		}
		return nil
	})
	all.lengths("slide by each count", widths, func(c *testCase, k ir.Kind) value {
		for x, y, by := c.in(k), c.in(k), 1; by < c.lanes; by++ {
			c.store(c.make(ir.OpSlide, x.Type, int64(by), x, y))
		}
		return nil
	})
	all.lengths("reverse", widths, func(c *testCase, k ir.Kind) value {
		return c.make(ir.OpReverse, c.typ(k), 0, c.in(k))
	})
	all.lengths("repeatlast of each period", signed, func(c *testCase, k ir.Kind) value {
		for x, period := c.in(k), 2; period <= min(ir.Segment/k.Size(), c.lanes, 7); period++ {
			c.store(c.make(ir.OpRepeatLast, x.Type, int64(period), x))
		}
		return c.in(k)
	})
	all.each("join", widths, func(c *testCase, k ir.Kind) value {
		c.Lowered = true // on NEON, lowering joins only what it has narrowed
		return c.make(ir.OpJoin, c.typ(k), 0, c.in(k), c.in(k))
	})
	for name, source := range map[string]func(i int64) int64{
		"words": func(i int64) int64 { return i ^ 12 },
		"bytes": func(i int64) int64 { return (i*7+3)%17 - 1 },
	} {
		all.each("shuffle of "+name, signed[:1], func(c *testCase, k ir.Kind) value {
			v := ir.Value{Op: ir.OpShuffle, Type: c.typ(k), Args: []value{c.in(k)}}
			for i := range int64(16) {
				v.Data = append(v.Data, source(i))
			}
			return c.Make(v)
		})
	}
}

func (all *catalogue) masks() {
	anyOf := func(c *testCase, m value) value { return c.make(ir.OpAny, ir.Scalar(ir.Bool), 0, m) }
	all.lengths("any", signed, func(c *testCase, k ir.Kind) value {
		m := c.mask(k)
		c.store(anyOf(c, m))
		c.store(anyOf(c, c.Op(ir.OpNot, m)))
		return c.branch(anyOf(c, c.Op(ir.OpOr, m, c.mask(k))))
	})
	all.lengths("maskbits", signed, func(c *testCase, k ir.Kind) value {
		bits := c.make(ir.OpMaskBits, ir.Scalar(ir.I64), 0, c.mask(k))
		c.store(c.Op(ir.OpPopCount, bits))
		return bits
	})
	all.lengths("moves of a mask", signed, func(c *testCase, k ir.Kind) value {
		m := c.mask(k)
		c.store(c.make(ir.OpReverse, m.Type, 0, m))
		c.store(c.make(ir.OpSlide, m.Type, 1, m, c.mask(k)))
		return c.Extract(m, c.lanes-1)
	})
}

func (all *catalogue) reductions() {
	reduced := map[ir.Op][]ir.Kind{ir.OpAdd: widths, ir.OpMul: floats, ir.OpMin: numbers, ir.OpXor: signed}
	for op, kinds := range reduced {
		all.lengths("reduce by "+op.String(), kinds, func(c *testCase, k ir.Kind) value {
			return c.make(ir.OpReduce, ir.Scalar(k), int64(op), c.in(k))
		})
	}
	all.each("reduce three together", widths, func(c *testCase, k ir.Kind) value {
		for _, x := range []value{c.in(k), c.in(k), c.in(k)} {
			c.store(c.make(ir.OpReduce, ir.Scalar(k), int64(ir.OpAdd), x))
		}
		return nil
	})
	scanned := append(floats, ir.U8, ir.I16, ir.U32, ir.I64)
	for _, op := range []ir.Op{ir.OpAdd, ir.OpMax} {
		all.lengths("scan by "+op.String(), scanned, func(c *testCase, k ir.Kind) value {
			if k.IsFloat() {
				return c.make(ir.OpScan, c.typ(k), int64(op), c.within(k, -1000, 1000)) // exact in any grouping
			}
			return c.make(ir.OpScan, c.typ(k), int64(op), c.in(k))
		})
	}
}

// accumulations compares totals, since a term may go to any lane.
func (all *catalogue) accumulations() {
	into := func(c *testCase, op ir.Op, terms ...value) value {
		acc := c.load(pool{kind: ir.I32}, terms[0].Type.Bytes()/4)
		sum := c.make(op, acc.Type, 0, append([]value{acc}, terms...)...)
		c.store(c.make(ir.OpReduce, ir.Scalar(ir.I32), int64(ir.OpAdd), sum))
		sum = c.make(op, acc.Type, 0, append([]value{c.Const(acc.Type, 0)}, terms...)...)
		return c.make(ir.OpReduce, ir.Scalar(ir.I32), int64(ir.OpAdd), sum)
	}
	factors := [][2]ir.Kind{{ir.I8, ir.I8}, {ir.U8, ir.U8}, {ir.I8, ir.U8}, {ir.U8, ir.I8}, {ir.I16, ir.I16}}
	for _, kinds := range factors {
		k := kinds[0]
		for lanes := 2 * all.full(k); lanes*k.Size() >= 8; lanes /= 2 {
			all.add(fmt.Sprint("dotinto with ", kinds[1]), k, lanes, func(c *testCase) value {
				return into(c, ir.OpDotInto, c.in(k), c.in(kinds[1]))
			})
			if k == kinds[1] {
				all.add("suminto", k, lanes, func(c *testCase) value { return into(c, ir.OpSumInto, c.in(k)) })
			}
		}
	}
	all.each("suminto of absdiff", unsigned[:1], func(c *testCase, k ir.Kind) value {
		return into(c, ir.OpSumInto, c.Op(ir.OpAbsDiff, c.in(k), c.in(k)))
	})
}
