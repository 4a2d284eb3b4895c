package ops

import (
	"fmt"

	"github.com/kerngen/kerngen/internal/ir"
)

// read adds a load of any sort from the next operand.
func (c *testCase) read(v ir.Value, elements int, offset value, rest ...value) value {
	v.Args = append([]value{c.array(pool{kind: v.Kind()}, elements), offset}, rest...)
	return c.Make(v)
}

func (all *catalogue) contiguous() {
	for _, k := range numbers {
		for _, lanes := range []int{0, 1, 2} {
			all.add("copy", k, lanes, func(c *testCase) value {
				c.write(ir.Value{Op: ir.OpStore}, c.typ(k).Bytes(), c.True(), c.in(k))
				return nil
			})
		}
	}
	all.lengths("copy", widths, func(c *testCase, k ir.Kind) value { return c.in(k) })
	for name, streaming := range map[string]bool{"aligned": false, "streaming": true} {
		store := ir.Value{Op: ir.OpStore, Access: ir.Access{Aligned: true, Streaming: streaming}}
		for bytes := 16; bytes <= all.vectorBytes; bytes *= 2 {
			all.add(name+" copy", ir.I32, bytes/4, func(c *testCase) value {
				c.Skew = 0
				load := ir.Value{Op: ir.OpLoad, Type: c.typ(ir.I32), Access: ir.Access{Aligned: true}}
				c.write(store, bytes, c.True(), c.read(load, c.lanes, c.Int(0), c.True()))
				return nil
			})
		}
	}
	all.each("splat from memory", ints, func(c *testCase, k ir.Kind) value {
		load := ir.Value{Op: ir.OpLoad, Type: ir.Scalar(k), Access: ir.Access{ReadOnly: true}}
		return c.Splat(c.read(load, 1, c.Int(0), c.True()), c.lanes)
	})
	all.each("prefetch", signed[:1], func(c *testCase, k ir.Kind) value {
		c.Make(ir.Value{Op: ir.OpPrefetch, Args: []value{c.pointers[0], c.Int(0)}, Access: ir.Access{Disp: 1 << 20}})
		return c.in(k)
	})
}

// addresses has each displacement that a target treats in its own way, undone by the offset, and a scaled index.
func (all *catalogue) addresses() {
	for _, disp := range []int64{0, -256, 255, 264, -257, 4095, 40001} {
		all.both(fmt.Sprint("load displaced by ", disp), widths, func(c *testCase, k ir.Kind) value {
			index := c.load(pool{kind: ir.I64, lo: 0, hi: 16}, 0)
			offset := c.OpImm(ir.OpAdd, c.OpImm(ir.OpMul, index, int64(k.Size())), -disp)
			c.Trials = min(c.Trials, 32)
			load := ir.Value{Op: ir.OpLoad, Type: c.typ(k), Access: ir.Access{Disp: disp}}
			return c.read(load, max(c.lanes, 1), offset, c.True())
		})
	}
}

func (all *catalogue) masked() {
	for name, cover := range map[string]ir.Cover{"anywhere": ir.Anywhere, "inside": ir.Inside} {
		access := ir.Access{Cover: cover}
		load := func(c *testCase, k ir.Kind) value {
			m := c.mask(k)
			x := c.read(ir.Value{Op: ir.OpLoad, Type: c.typ(k), Access: access}, max(c.lanes, 1), c.Int(0), m)
			return c.Op(ir.OpSelect, m, x, c.constant(k, 1))
		}
		store := func(c *testCase, k ir.Kind) value {
			c.write(ir.Value{Op: ir.OpStore, Access: access}, c.typ(k).Bytes(), c.mask(k), c.in(k))
			return nil
		}
		for _, k := range widths {
			all.add("conditional load "+name, k, 0, func(c *testCase) value { return load(c, k) })
			all.add("conditional store "+name, k, 0, func(c *testCase) value { return store(c, k) })
		}
		// The vectoriser masks no load that the target cannot.
		all.lengths("masked load "+name, all.maskable(), load)
		all.lengths("masked store "+name, widths, store)
	}
	all.lengths("expandload", []ir.Kind{ir.I32, ir.F64}, func(c *testCase, k ir.Kind) value {
		m := c.mask(k)
		load := c.Make(ir.Value{Op: ir.OpExpandLoad, Type: c.typ(k), Args: []value{c.pointers[0], c.Int(0), m}})
		return c.Op(ir.OpSelect, m, load, c.constant(k, 0))
	})
	for _, imm := range []int64{0, ir.MayOverrun} {
		all.lengths(fmt.Sprint("compressstore #", imm), widths, func(c *testCase, k ir.Kind) value {
			m, bytes := c.mask(k), c.typ(k).Bytes()
			c.write(ir.Value{Op: ir.OpCompressStore, Imm: imm}, 0, m, c.in(k))
			// An overrun is undefined, so it is cleared.
			kept := c.Op(ir.OpPopCount, c.make(ir.OpMaskBits, ir.Scalar(ir.I64), 0, m))
			rest := []value{c.pointers[Operands], c.OpImm(ir.OpMul, kept, int64(k.Size()))}
			if imm == ir.MayOverrun {
				c.write(ir.Value{Op: ir.OpStore, Args: rest}, 0, c.True(), c.constant(k, 0))
			}
			c.Stride = 2 * max(bytes, 8)
			return nil
		})
	}
}

func (all *catalogue) maskable() (kinds []ir.Kind) {
	for _, k := range widths {
		if all.maskedSize > 0 && k.Size() >= all.maskedSize {
			kinds = append(kinds, k)
		}
	}
	return kinds
}

func (all *catalogue) groups() {
	for _, fields := range []int{2, 3, 4, 5, 6} {
		for _, k := range signed {
			for bytes := max(all.vectorBytes/2, 16); bytes <= all.vectorBytes; bytes *= 2 {
				all.add(fmt.Sprint("loadgroup of ", fields), k, bytes/k.Size(), func(c *testCase) value {
					load := ir.Value{Op: ir.OpLoadGroup, Type: c.typ(k), Imm: int64(fields)}
					group := c.read(load, fields*c.lanes, c.Int(0))
					for f := range fields {
						c.store(c.Result(group, f, group.Type))
					}
					return nil
				})
				all.add(fmt.Sprint("storegroup of ", fields), k, bytes/k.Size(), func(c *testCase) value {
					c.write(ir.Value{Op: ir.OpStoreGroup, Imm: int64(fields)}, fields*bytes, c.fields(k, fields)...)
					return nil
				})
				if long := fields * bytes; long%all.vectorBytes == 0 {
					all.add(fmt.Sprint("interleave of ", fields), k, bytes/k.Size(), func(c *testCase) value {
						t := ir.Type{Kind: k, Lanes: fields * c.lanes}
						all := c.make(ir.OpInterleave, t, 0, c.fields(k, fields)...)
						c.write(ir.Value{Op: ir.OpStore}, long, c.True(), all)
						return nil
					})
				}
			}
		}
	}
}

// fields returns some vectors that differ.
func (c *testCase) fields(k ir.Kind, n int) []value {
	x, values := c.in(k), make([]value, n)
	for f := range values {
		values[f] = c.OpImm(ir.OpXor, x, int64(f))
	}
	return values
}

func (all *catalogue) columns() {
	const pitch = ir.Segment + 8
	for _, k := range signed[2:] {
		n := ir.Segment / k.Size()
		for bytes := ir.Segment; bytes <= 2*all.vectorBytes; bytes *= 2 {
			all.add("loadcolumns", k, bytes/k.Size(), func(c *testCase) value {
				load := ir.Value{Op: ir.OpLoadColumns, Type: c.typ(k), Imm: int64(n)}
				columns := c.read(load, c.lanes*pitch/k.Size(), c.Int(0), c.Int(pitch))
				for f := range n {
					c.store(c.Result(columns, f, columns.Type))
				}
				return nil
			})
			all.add("storecolumns", k, bytes/k.Size(), func(c *testCase) value {
				args := append([]value{c.Int(pitch)}, c.fields(k, n)...)
				c.write(ir.Value{Op: ir.OpStoreColumns}, c.lanes*pitch, args...)
				return nil
			})
		}
	}
}

func (all *catalogue) indexed() {
	const most = 31 // index
	for _, index := range []ir.Kind{ir.U8, ir.I32, ir.I64} {
		for _, masked := range []bool{false, true} {
			maskOf := func(c *testCase, k ir.Kind) value {
				if masked {
					return c.mask(k)
				}
				return c.constant(ir.Bool, 1)
			}
			name := fmt.Sprintf(" by %s, masked %t", index, masked)
			for _, stride := range []int64{1, 3} {
				all.each(fmt.Sprint("gather of stride ", stride, name), numbers, func(c *testCase, k ir.Kind) value {
					m, gather := maskOf(c, k), ir.Value{Op: ir.OpGather, Type: c.typ(k), Imm: stride * int64(k.Size())}
					gather.Element = int32(k.Size()) * int32(stride/3) // with it, idle lanes may read element 0
					x := c.read(gather, 1, c.Int(0), m, c.within(index, 0, most))
					return c.Op(ir.OpSelect, m, x, c.constant(k, 1))
				})
			}
			all.each("scatter"+name, numbers, func(c *testCase, k ir.Kind) value {
				c.Trials = min(c.Trials, 64)
				scatter := ir.Value{Op: ir.OpScatter, Imm: int64(k.Size())}
				c.write(scatter, (most+1)*k.Size(), maskOf(c, k), c.within(index, 0, most), c.in(k))
				return nil
			})
		}
	}
	// A target without gathers computes a cheap index again, in integer registers.
	all.each("gather by a computed index", signed, func(c *testCase, k ir.Kind) value {
		lanes := c.Vector(c.typ(ir.I32), func(lane int64) int64 { return lane })
		start := c.Splat(c.load(pool{kind: ir.I32, hi: most}, 0), c.lanes)
		index := c.Op(ir.OpAdd, c.Op(ir.OpXor, c.OpImm(ir.OpAnd, c.in(ir.I32), most), lanes), start)
		gather := ir.Value{Op: ir.OpGather, Type: c.typ(k), Imm: int64(k.Size())}
		return c.read(gather, 1, c.Int(0), c.constant(ir.Bool, 1), index)
	})
	// Registers 16 to 31 take another bit to encode as an index.
	all.each("gather and scatter among 20 live vectors", signed[2:], func(c *testCase, k ir.Kind) value {
		x, live := c.in(k), make([]value, 20)
		for i := range live {
			live[i] = c.OpImm(ir.OpShl, x, int64(i+1))
		}
		c.apart(func() {
			index, every, size := c.within(ir.I32, 0, most), c.constant(ir.Bool, 1), int64(k.Size())
			found := c.read(ir.Value{Op: ir.OpGather, Type: c.typ(k), Imm: size}, 1, c.Int(0), every, index)
			c.write(ir.Value{Op: ir.OpScatter, Imm: size}, (most+1)*k.Size(), every, index, found)
		})
		for _, x := range live {
			c.store(x)
		}
		c.Trials = leastTrials
		return nil
	})
	for _, reach := range []int{8, 16, 32, 64, 256} {
		all.each(fmt.Sprint("gather from a table of ", reach), signed[:3], func(c *testCase, k ir.Kind) value {
			gather := ir.Value{Op: ir.OpGather, Type: c.typ(k), Imm: int64(k.Size())}
			gather.Reach = int32(reach)
			index := c.within(ir.Unsigned(k.Size()), 0, int64(reach/k.Size()-1))
			return c.read(gather, 1, c.Int(0), c.constant(ir.Bool, 1), index)
		})
	}
}

// loops covers the test of a counter and that of a Break.
func (all *catalogue) loops() {
	all.add("loop", ir.I64, 0, func(c *testCase) value {
		limit, stop := c.within(ir.I64, -2, 6), c.within(ir.I64, 0, 6)
		counter := c.Open(ir.OpLoop, limit, c.Int(-1)).Counter()
		c.Effect(ir.OpBreak, c.Op(ir.OpEq, counter, stop))
		return c.Close(c.OpImm(ir.OpAdd, counter, 1))[0]
	})
}
