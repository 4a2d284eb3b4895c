package loops

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// WidenIndices computes in 64 bits each affine index that the source computes
// in 32, and has the guard check that it never wraps.
func WidenIndices(f *ir.Func) *ir.Func {
	polys, indices := analysis.Polys{}, map[*ir.Value]bool{}
	for v := range f.Body.All() {
		if v.Op == ir.OpInRange {
			for _, factor := range polys.Of(v.Args[0]).Factors() {
				indices[factor] = true
			}
		}
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if !indices[v] || v.Op != ir.OpConvert || v.Block.Depth == 0 {
			return nil
		}
		k := v.Args[0].Kind()
		if !k.IsInt() || k.Size() != 4 || !analysis.Affine(polys.Of(v.Args[0])) {
			return nil
		}
		wide := polys.Of(v.Args[0]).Build(r, r.Of)
		r.Effect(ir.OpAssume, r.OpImm(ir.OpSub, wide, k.Least()), r.Int(1<<32))
		return r.Convert(v.Kind(), wide)
	})
}

// HoistBounds hands every affine bounds check to the guard, and checks the
// whole range of the others in front of their loop where it can.
func HoistBounds(f *ir.Func) *ir.Func {
	h := hoister{
		Offsets:  analysis.NewOffsets(f),
		asserted: map[*ir.Value]bool{}, proved: map[*ir.Value]bool{},
		entered: map[*ir.Block][]*ir.Value{}, checked: map[*ir.Block]bool{},
	}
	for v := range f.Body.All() {
		if cond := v.Asserted(); cond != nil {
			h.asserted[cond] = true
		}
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		switch {
		case v.Op == ir.OpLoop && v != f.Root():
			return h.checkAhead(r, v)
		case v.Op == ir.OpLoad && v.Block.Depth > 0:
			load := *v
			load.Args = append(r.OfAll(v.Args[:2]), h.unproved(r, v.Args[2], v.Block))
			load.CheckedAt = h.checkedAt(v)
			return r.Make(load)
		case v.Asserted() != nil:
			r.StopUnless(h.unproved(r, v.Asserted(), v.Block))
			return opt.Dropped
		case v.Op != ir.OpInRange || v.Block.Depth == 0:
			return nil
		case h.proved[v]:
			return r.True()
		}
		// A conditional counter's bound says nothing against a length that moves too.
		index, lagging := h.Bounding(v.Args[0])
		if !h.guardable(index, v.Args[1]) || lagging && !h.Of(v.Args[1]).Outside(f.Root()) {
			return nil
		}
		r.Effect(ir.OpAssume, index.Build(r, r.Of), r.Of(v.Args[1]))
		return r.True()
	})
}

type hoister struct {
	analysis.Offsets
	asserted map[*ir.Value]bool        // conditions whose failure always stops the iteration
	proved   map[*ir.Value]bool        // checks that hold in every iteration that their loop runs
	entered  map[*ir.Block][]*ir.Value // conditions that are checked in front of a loop
	checked  map[*ir.Block]bool        // the loops that have any check there
}

// checkedAt returns the depth of the innermost loop around a load that has checks in front of it. The outermost has
// the guard's. So has a triangular one for the checks made in it, which are not proved for where it does not run.
func (h *hoister) checkedAt(load *ir.Value) int8 {
	b := load.Block
	for b.Depth > 1 && !h.checked[b] && (!b.Triangular || !load.Args[2].In(b.Owner)) {
		b = b.Parent
	}
	return int8(b.Depth)
}

// guardable reports whether the guard can prove an index under a length.
func (h *hoister) guardable(index analysis.Poly, length *ir.Value) bool {
	return analysis.Affine(index) && (analysis.Affine(h.Of(length)) || analysis.IsRowLength(length, h.Polys))
}

// unproved returns the part of a condition that is not known to hold in a block.
// A check that no loop affects becomes the guard's, unless a branch protects it.
func (h *hoister) unproved(r *opt.Rewriter, cond *ir.Value, in *ir.Block) *ir.Value {
	rest := r.True()
	for _, term := range ir.Terms(ir.OpAnd, cond) {
		known := false
		for b := in; b != nil; b = b.Parent {
			known = known || slices.Contains(h.entered[b], term)
		}
		switch {
		case known:
		case term.Op == ir.OpInRange && term.Block.Depth == 0 && h.asserted[term]:
			r.Effect(ir.OpAssume, r.OfAll(term.Args)...)
		default:
			rest = r.Op(ir.OpAnd, rest, r.Of(term))
		}
	}
	return rest
}

// checkAhead checks both ends of each index that moves with an inner loop but
// that the guard cannot bound. If one fails, the loop is skipped and the
// iteration stops.
func (h *hoister) checkAhead(r *opt.Rewriter, loop *ir.Value) *ir.Value {
	if loop.Body.Has(ir.OpBreak) {
		return nil
	}
	limit, ok := r.Of(loop.Limit()), r.True()
	var entered []*ir.Value
	for _, v := range loop.Body.Values {
		cond := v.Asserted()
		if v.Op == ir.OpLoad {
			cond = v.Args[2]
		}
		if cond != nil {
			for _, term := range ir.Terms(ir.OpAnd, cond) {
				if h.asserted[term] && !term.In(loop) && term.Block.Depth > 0 {
					ok, entered = r.Op(ir.OpAnd, ok, h.unproved(r, term, loop.Block)), append(entered, term)
				}
			}
		}
		if v.Op != ir.OpInRange || v.Args[1].In(loop) || !h.asserted[v] {
			continue
		}
		index := h.Of(v.Args[0])
		step, start, fixed := index.Step(loop)
		if fixed && ir.Magnitude(step) < analysis.MaxFixedStride && !h.guardable(index, v.Args[1]) {
			first, length := start.Build(r, r.Of), r.Of(v.Args[1])
			last := r.Op(ir.OpAdd, first, r.OpImm(ir.OpMul, r.OpImm(ir.OpSub, limit, 1), step))
			bothEnds := r.Op(ir.OpAnd, r.Op(ir.OpInRange, first, length), r.Op(ir.OpInRange, last, length))
			if ok = r.Op(ir.OpAnd, ok, bothEnds); ir.Magnitude(step) > 1 {
				ok = r.Op(ir.OpAnd, ok, r.OpImm(ir.OpLt, limit, math.MaxInt32)) // or the last could have wrapped
			}
			h.proved[v] = true
		}
	}
	h.entered[loop.Body], h.checked[loop.Body] = entered, !ok.Is(1)
	if ok.Is(1) {
		return nil
	}
	fails := r.Op(ir.OpAnd, r.Op(ir.OpLt, r.Int(0), limit), r.Op(ir.OpNot, ok))
	r.Effect(ir.OpStop, fails)
	r.OpenLike(loop, r.Op(ir.OpSelect, fails, r.Int(0), limit), r.OfAll(loop.Args[1:]))
	return r.SetResults(loop, r.Close(r.CopyBlock(loop.Body)...))
}
