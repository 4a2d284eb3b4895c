package loops

import (
	"cmp"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// ringCounter is a carried index that goes up by one, and back to first on reaching bound + past.
type ringCounter struct {
	bound  *ir.Value
	past   int64
	first  *ir.Value // or nil for zero
	early  *ir.Value // the index, if it is the param after a wrap and the next value is one more
	masked bool      // it wraps only if that size is a power of two
}

// UnwrapCounters is UnwrapRings for an index that is carried round its ring, as by j = (j+1)%n
// or by j++; if j == n { j = 0 }. Each run ends with the iteration that wraps.
func UnwrapCounters(f *ir.Func) *ir.Func {
	polys, users, root := analysis.Polys{}, f.Users(), f.Root()
	rings := map[*ir.Value]ringCounter{}
	for _, p := range root.Body.Params[1:] {
		if ring, ok := asRingCounter(polys, p); ok && analysis.IsIndexed(cmp.Or(ring.early, p), users) {
			rings[p] = ring
		}
	}
	if len(rings) == 0 || root.Body.Has(ir.OpLoop) {
		return f
	}
	wrapped := map[*ir.Value]*ir.Value{}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v != root {
			return wrapped[v]
		}
		r.Note("each run ends where an index wraps")
		counter, starts, sizes := r.Reopen(root).Counter(), map[*ir.Value]*ir.Value{}, map[*ir.Value]*ir.Value{}
		for _, p := range root.Body.Params {
			ring, ok := rings[p]
			if !ok {
				continue
			}
			index := cmp.Or(ring.early, p)
			starts[p] = r.Substitute(index, root, map[*ir.Value]*ir.Value{p: r.Of(p.Init())})
			wrapped[index], sizes[p] = r.Op(ir.OpAdd, starts[p], counter), ring.size(r)
			r.Set(index, wrapped[index])
			r.Effect(ir.OpAssume, wrapped[index], sizes[p])
		}
		results := r.Close(r.CopyBlock(root.Body)...)
		for i, p := range root.Body.Params {
			ring, ok := rings[p]
			if !ok {
				continue
			}
			next, first := r.Op(ir.OpAdd, starts[p], results[0]), r.Int(0)
			if ring.first != nil {
				first = r.Of(ring.first)
			}
			if ring.early == nil {
				next = r.Op(ir.OpSelect, r.Op(ir.OpEq, next, sizes[p]), first, next)
			}
			results[i] = r.Op(ir.OpSelect, r.OpImm(ir.OpEq, results[0], 0), r.Of(p.Init()), next)
		}
		return r.SetResults(root, results)
	})
}

// size returns the index that is never reached. It is zero, which fails the guard, for a ring that is none.
func (ring ringCounter) size(r *opt.Rewriter) *ir.Value {
	bound := r.Of(ring.bound)
	size := r.OpImm(ir.OpMax, r.OpImm(ir.OpAdd, bound, ring.past), 0)
	if ring.masked {
		r.Effect(ir.OpAssume, r.Op(ir.OpAnd, size, bound), r.Int(1))
	}
	return size
}

func asRingCounter(polys analysis.Polys, p *ir.Value) (ring ringCounter, ok bool) {
	loop, next := p.Block.Owner, p.Next()
	isAhead := func(v *ir.Value, by int64) bool {
		c, fixed := polys.Of(v).Sub(analysis.Factor(p)).Const()
		return v.Kind() == ir.I64 && fixed && c == by
	}
	switch {
	case p.Kind() != ir.I64:
	case next.Op == ir.OpRem && isAhead(next.Args[0], 1):
		ring.bound = next.Args[1]
	case next.Op == ir.OpAnd:
		for i, arg := range next.Args {
			if isAhead(arg, 1) {
				ring = ringCounter{bound: next.Args[1-i], past: 1, masked: true}
			}
		}
	case next.Op == ir.OpSelect:
		ring = asReset(next, 1, isAhead)
	case next.Op == ir.OpAdd && next.Args[1].Is(1) && next.Args[0].Op == ir.OpSelect && next.Args[0].In(loop):
		ring = asReset(next.Args[0], 0, func(v *ir.Value, _ int64) bool { return v == p })
		ring.early = next.Args[0]
	}
	if ring.bound == nil || ring.bound.In(loop) {
		return ring, false
	}
	n, fixed := ring.bound.Const()
	return ring, !fixed || n+ring.past >= leastRing && (!ring.masked || n&(n+1) == 0)
}

// asReset reads a choice between a first index and one that is ahead of the param by some step.
func asReset(choice *ir.Value, step int64, isAhead func(v *ir.Value, by int64) bool) ringCounter {
	test, loop := choice.Args[0], choice.Block.Owner
	if loop == nil || !test.Op.OneOf(ir.OpEq, ir.OpLt) {
		return ringCounter{}
	}
	// The index goes on while it is under the bound, or until it is at or over it.
	moving := ir.Truth(test.Args[1].In(loop))
	goes, first, over := choice.Args[2], choice.Args[1], ir.Truth(test.Op == ir.OpLt && moving == 1)
	if test.Op == ir.OpLt && moving == 0 {
		goes, first = first, goes
	}
	for lead := range step + 1 {
		if isAhead(test.Args[moving], lead) && isAhead(goes, step) && !first.In(loop) {
			return ringCounter{bound: test.Args[1-moving], past: step - lead + over, first: first}
		}
	}
	return ringCounter{}
}
