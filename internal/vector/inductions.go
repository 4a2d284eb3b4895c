package vector

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// along splits an integer into a stride along the lanes and a start, if both
// are the same in every lane.
func (w *widener) along(s *scope, v *ir.Value) (stride, start analysis.Poly, ok bool) {
	uniform := func(f *ir.Value) bool { return !s.strip.varies[f] }
	stride, start = w.polys.Of(v).Divide(s.strip.loop.Counter())
	return stride, start, stride.All(uniform) && start.All(uniform)
}

// scalar computes a polynomial for one instance, with a given value for the counter of the lanes.
func (w *widener) scalar(s *scope, p analysis.Poly, instance int, counter *ir.Value) *ir.Value {
	// The rows of a tile, and the iterations of an unrolled loop, then differ by what their loop does not change.
	firsts := map[*ir.Value]*ir.Value{}
	for _, f := range p.Factors() {
		if f.IsCounter() && (f.Block.Role == ir.Jammed || s.strip == nil && !f.Block.Owner.InLanes()) {
			if row := w.get(s, f)[instance]; row.Op == ir.OpAdd && row.Args[1].Op == ir.OpConst {
				p, firsts[f] = p.Shift(f, row.Args[1].Imm), row.Args[0]
			}
		}
	}
	return p.Build(w.Builder, func(f *ir.Value) *ir.Value {
		if s.strip != nil && f == s.strip.loop.Counter() {
			return counter
		} else if firsts[f] != nil {
			return firsts[f]
		}
		return w.get(s, f)[instance]
	})
}

// ramp makes an integer that rises evenly along the lanes from its first lane,
// in its own width. It returns nil for any other value.
func (w *widener) ramp(s *scope, v *ir.Value) []*ir.Value {
	if s.lanes(v) == 0 || !v.Kind().IsInt() {
		return nil
	}
	if w.cycles(s, v) && s.strip.inStep && v.Args[1].Imm < int64(s.strip.lanes) {
		// Every strip has the same low bits, so those of the first serve.
		whole := w.rampAt(s, v.Args[0], w.Int(0))
		return each(s.n, func(i int) *ir.Value { return w.OpImm(ir.OpAnd, whole[i-i%s.strip.chains], v.Args[1].Imm) })
	}
	return w.rampAt(s, v, s.strip.at)
}

// cycles reports whether v is some low bits of a ramp.
func (w *widener) cycles(s *scope, v *ir.Value) bool {
	if v.Op != ir.OpAnd || !v.Kind().IsInt() || v.Args[1].Op != ir.OpConst || v.Args[1].Imm < 0 {
		return false
	}
	stride, _, ok := w.along(s, v.Args[0])
	return ok && len(stride) > 0
}

func (w *widener) rampAt(s *scope, v, at *ir.Value) []*ir.Value {
	stride, _, ok := w.along(s, v)
	if !ok {
		return nil
	}
	t := ir.Type{Kind: v.Kind(), Lanes: s.strip.lanes}
	return each(s.n, func(i int) *ir.Value {
		c, rest := w.polys.Of(v).Split()
		first := w.Convert(t.Kind, w.scalar(s, rest, i, at))
		iteration := func(lane int64) int64 { return s.strip.offset(i) + lane }
		if step, fixed := stride.Const(); fixed {
			offset := func(lane int64) int64 { return c + iteration(lane)*step }
			return w.Op(ir.OpAdd, w.Splat(first, t.Lanes), w.Vector(t, offset))
		}
		steps := w.timesStride(s, i, w.Vector(t, iteration), stride)
		return w.Op(ir.OpAdd, w.Splat(first, t.Lanes), w.OpImm(ir.OpAdd, steps, c))
	})
}

// timesStride multiplies each lane of a vector by a stride that is the same in all of them.
func (w *widener) timesStride(s *scope, i int, x *ir.Value, stride analysis.Poly) *ir.Value {
	return w.Op(ir.OpMul, x, w.Splat(w.Convert(x.Kind(), w.scalar(s, stride, i, nil)), x.Type.Lanes))
}
