package vector

import (
	"math/bits"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// filter stores side by side the lanes that each chain's mask chooses.
type filter func(store *ir.Value, masks, values []*ir.Value)

// storeOutputs makes all the stores of a filter to one array, when v is the last.
// Several to an iteration are interleaved, and then are as one of more lanes.
func (w *widener) storeOutputs(s *scope, v *ir.Value) {
	t, r := s.strip, s.strip.routes[v]
	if slices.ContainsFunc(r.outputs, func(u *ir.Value) bool { return u.ID > v.ID }) {
		return
	}
	n := padded(len(r.outputs))
	masks, values := make([]*ir.Value, s.n), make([]*ir.Value, s.n)
	for i := range s.n {
		conds, fields := spread([]*ir.Value{w.Splat(w.False(), t.lanes)}, n), make([]*ir.Value, n)
		for f, store := range r.outputs {
			conds[f] = w.and(t.lanes, w.get(s, store.Args[2])[i], t.commit)
			fields[f] = w.wide(s, store.Args[3], t.lanes)[i]
		}
		if masks[i], values[i] = conds[0], fields[0]; n > 1 {
			masks[i], values[i] = w.interleaveMasks(conds, v.AccessKind().Size()), w.interleave(fields)
		}
	}
	t.filters[r.filter.Param](r.outputs[0], masks, values)
}

// padded rounds a number of outputs up to a power of two.
func padded(outputs int) int { return 1 << bits.Len(uint(outputs-1)) }

// counter keeps a conditional count as a scalar, and makes the stores that it places.
//
// The quick way to store the chosen lanes is a whole vector, whose other lanes land past
// the last output. Those bytes may be another goroutine's, so where masks are slow the
// vectors go to a buffer in the frame, from which only the outputs are copied.
type counter struct {
	loopContext
	inOrder
	counts  []*ir.Value // the conditions under each of which it advances
	buffers []buffer
}

type buffer struct{ store, space *ir.Value }

// flushFrom is how many vectors of outputs repay the branches of a copy.
const flushFrom = 64

func newCounter(b loopContext, chains int) *counter {
	c := &counter{loopContext: b, counts: b.Counts()}
	if b.overruns(b.layout) || b.shape.MaskedSize == 1 || b.shape.Has == nil {
		return c
	}
	for _, store := range b.loop.Body.Each(ir.OpStore) {
		k, r := store.Args[3].Kind(), b.routes[store]
		isOwn := r.kind == compressed && r.filter == b.Carried && r.outputs[0] == store
		if isOwn && b.shape.Has(ir.OpCompress, k, k, ir.Mask(k.Size())) {
			// After the main loop's last check come less than a strip, a tail, and the rest of its vector.
			space := b.Scratch((flushFrom+(chains+2)*padded(len(c.counts)))*b.lanes*k.Size(), true)
			c.buffers = append(c.buffers, buffer{store, space})
		}
	}
	return c
}

// fresh returns the count. With buffers it is in two parts: what they hold, and the rest.
func (c *counter) fresh() accumulator {
	if c.buffers == nil {
		return accumulator{c.inits[c.Param]}
	}
	return accumulator{c.Int(0), c.inits[c.Param]}
}

func (c *counter) total(acc accumulator) *ir.Value { return c.tree(ir.OpAdd, acc) }

func (c *counter) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	b, k, t := c.Builder, c.Param.Kind(), s.strip
	// before returns the counter ahead of a chain, given the lanes that count.
	before := func(chain int, lanes *ir.Value) accumulator {
		acc := slices.Clone(accs[0])
		for earlier := range chain {
			for _, cond := range c.counts {
				counted := c.maskBits(c.and(c.lanes, c.own(s, cond)[earlier], lanes))
				acc[0] = b.Op(ir.OpAdd, acc[0], b.Convert(k, b.Op(ir.OpPopCount, counted)))
			}
		}
		return acc
	}
	t.filters[c.Param] = func(store *ir.Value, masks, values []*ir.Value) {
		c.compress(t, store, masks, values, func(chain int) accumulator { return before(chain, t.commit) })
	}
	start := func(chain int) *ir.Value { return c.total(before(chain, t.active)) }
	provides := providers{c.Param: func() []*ir.Value {
		return each(t.chains, func(chain int) *ir.Value {
			step := c.tree(ir.OpAdd, each(len(c.counts), func(i int) *ir.Value {
				counted := c.and(c.lanes, c.own(s, c.counts[i])[chain], t.active)
				return b.Convert(ir.Signed(min(c.narrowest, k.Size())), counted)
			}))
			earlier := b.Op(ir.OpSub, c.prefixes(ir.OpAdd, step), step)
			return b.Op(ir.OpAdd, b.Splat(start(chain), c.lanes), b.Convert(k, earlier))
		})
	}}
	c.expansions(s, provides, start)
	return provides, func() []accumulator {
		next := before(t.chains, t.commit)
		if !t.repeats || c.buffers == nil {
			return []accumulator{next}
		}
		full := b.Op(ir.OpLe, b.Int(int64(flushFrom*c.lanes)), next[0])
		return []accumulator{c.outOfLine(full, "the buffer is full", progress{b.Int(0), next}, func() []*ir.Value {
			c.flushVectors(next)
			return accumulator{b.Int(0), c.total(next)}
		})}
	}
}

// compress makes one store for every chain of a strip, given the counter ahead of each.
func (c *counter) compress(t *strip, store *ir.Value, masks, values []*ir.Value, before func(chain int) accumulator) {
	all := c.and(c.lanes)
	buffered := slices.IndexFunc(c.buffers, func(b buffer) bool { return b.store == store })
	// With the output to itself, a main loop may overrun it, and put back what was there.
	overruns, past := c.overruns(c.layout) && t.repeats, c.total(before(t.chains))
	var old *ir.Value
	if overruns {
		old = c.Make(c.inOutput(store, ir.OpLoad, values[0].Type, past, all))
	}
	for chain, mask := range masks {
		made := c.inOutput(store, ir.OpCompressStore, ir.Type{}, c.total(before(chain)), mask, values[chain])
		if buffered >= 0 {
			made = c.inBuffer(c.buffers[buffered], made.Op, made.Type, before(chain)[0], mask, values[chain])
		}
		made.Imm, made.Cover = ir.MayOverrun*ir.Truth(overruns || buffered >= 0), store.Cover
		if t.active != nil || padded(len(c.counts)) > len(c.counts) {
			made.Cover = ir.Anywhere // less than a vector of outputs may be left
		}
		c.Make(made)
	}
	if overruns {
		c.Make(c.inOutput(store, ir.OpStore, ir.Type{}, past, all, old))
	}
}

// inBuffer returns an access to element n of a buffer.
func (c *counter) inBuffer(b buffer, op ir.Op, t ir.Type, n *ir.Value, rest ...*ir.Value) ir.Value {
	offset := c.OpImm(ir.OpMul, n, int64(b.store.AccessKind().Size()))
	return c.access(op, t, b.store, address{b.space, offset, 0}, rest...)
}

// inOutput returns an access to where a store goes when the counter is n.
func (c *counter) inOutput(store *ir.Value, op ir.Op, t ir.Type, n *ir.Value, rest ...*ir.Value) ir.Value {
	offset := c.polys.Of(store.Args[1]).Build(c.Builder, func(f *ir.Value) *ir.Value {
		if f == c.Param {
			return n
		}
		return c.get(c.outer, f)[0]
	})
	return c.access(op, t, store, address{c.get(c.outer, store.Args[0])[0], offset, 0}, rest...)
}

// copyOut copies some lanes of each buffer, from its element n on.
func (c *counter) copyOut(acc accumulator, n *ir.Value, lanes int) {
	for _, b := range c.buffers {
		t, all := ir.Type{Kind: b.store.Args[3].Kind(), Lanes: lanes}, c.and(lanes)
		value := c.Make(c.inBuffer(b, ir.OpLoad, t, n, all))
		c.Make(c.inOutput(b.store, ir.OpStore, ir.Type{}, c.Builder.Op(ir.OpAdd, acc[1], n), all, value))
	}
}

// flushVectors empties buffers that hold at least a vector. The last one overlaps the one before.
func (c *counter) flushVectors(acc accumulator) {
	info := profile{flushFrom / 2, "copy the outputs"}
	c.repeat(acc[0], c.lanes, info, progress{at: c.Int(0)}, func(p progress) []*ir.Value {
		c.copyOut(acc, p.at, c.lanes)
		return nil
	})
	c.copyOut(acc, c.OpImm(ir.OpSub, acc[0], int64(c.lanes)), c.lanes)
}

func (c *counter) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	finals[c.Param] = c.total(acc)
	if c.buffers == nil {
		return
	}
	held := acc[0]
	fills := c.Builder.Op(ir.OpLe, c.Int(int64(c.lanes)), held)
	copied := c.region(ir.OpIf, fills, profile{trips: 1}, progress{at: c.Int(0)}, func(progress) progress {
		c.flushVectors(acc)
		return progress{at: held}
	})
	c.repeat(held, 1, profile{note: "copy less than a vector"}, copied, func(p progress) []*ir.Value {
		c.copyOut(acc, p.at, 0)
		return nil
	})
}
