package loops

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// ringCounter is a carried index that goes up by one, and back to first on reaching bound + past.
type ringCounter struct {
	bound  *ir.Value
	past   int64
	first  *ir.Value // or nil for zero
	masked bool      // it wraps only if that size is a power of two
}

// UnwrapCounters is UnwrapRings for an index that is carried round its ring, as by j = (j+1)%n
// or by j++; if j == n { j = 0 }. Each run ends with the iteration that wraps.
func UnwrapCounters(f *ir.Func) *ir.Func {
	polys, users, root := analysis.Polys{}, f.Users(), f.Root()
	rings := map[*ir.Value]ringCounter{}
	for _, p := range root.Body.Params[1:] {
		if ring, ok := asRingCounter(polys, p); ok && analysis.IsIndexed(p, users) {
			rings[p] = ring
		}
	}
	if len(rings) == 0 || root.Body.Has(ir.OpLoop) {
		return f
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v != root {
			return nil
		}
		r.Note("each run ends where an index wraps")
		counter, sizes := r.Reopen(root).Counter(), map[*ir.Value]*ir.Value{}
		for _, p := range root.Body.Params {
			if ring, ok := rings[p]; ok {
				r.Set(p, r.Op(ir.OpAdd, r.Of(p.Init()), counter))
				sizes[p] = ring.size(r)
				r.Effect(ir.OpAssume, r.Of(p), sizes[p])
			}
		}
		results := r.Close(r.CopyBlock(root.Body)...)
		for i, p := range root.Body.Params {
			if ring, ok := rings[p]; ok {
				next, first := r.Op(ir.OpAdd, r.Of(p.Init()), results[0]), r.Int(0)
				if ring.first != nil {
					first = r.Of(ring.first)
				}
				results[i] = r.Op(ir.OpSelect, r.Op(ir.OpEq, next, sizes[p]), first, next)
			}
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
	case next.Op == ir.OpSelect && next.Args[0].Op.OneOf(ir.OpEq, ir.OpLt):
		test := next.Args[0]
		moving := int(ir.Truth(test.Args[1].In(loop)))
		// The index goes on while it is under the bound, or until it is at or over it.
		goes, wraps, over := next.Args[2], next.Args[1], ir.Truth(test.Op == ir.OpLt && moving == 1)
		if test.Op == ir.OpLt && moving == 0 {
			goes, wraps = wraps, goes
		}
		for lead := range int64(2) {
			if isAhead(test.Args[moving], lead) && isAhead(goes, 1) && !wraps.In(loop) {
				ring = ringCounter{bound: test.Args[1-moving], past: 1 - lead + over, first: wraps}
			}
		}
	}
	if ring.bound == nil || ring.bound.In(loop) {
		return ring, false
	}
	n, fixed := ring.bound.Const()
	return ring, !fixed || n+ring.past >= leastRing && (!ring.masked || n&(n+1) == 0)
}
