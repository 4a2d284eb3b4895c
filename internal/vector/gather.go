package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// indexed returns a gather or scatter. The index keeps its own narrow lanes if
// it is one value, so that no widening can overflow.
func (w *widener) indexed(
	s *scope, v *ir.Value, i int, op ir.Op, t ir.Type, mask *ir.Value, value ...*ir.Value,
) ir.Value {
	var uniform, moving analysis.Poly
	for _, term := range w.polys.Of(v.Args[1]) {
		if slices.ContainsFunc(term.Factors, func(f *ir.Value) bool { return s.strip.varies[f] }) {
			moving = append(moving, term)
		} else {
			uniform = append(uniform, term)
		}
	}
	lanes, scale, reach := s.strip.lanes, int64(1), int64(0)
	var offset, index *ir.Value
	if stride, _, regular := w.along(s, v.Args[1]); regular {
		offset = w.scalar(s, w.polys.Of(v.Args[1]), i, w.OpImm(ir.OpAdd, s.strip.at, s.strip.offset(i)))
		steps := ir.Type{Kind: ir.I64, Lanes: lanes}
		if c, ok := stride.Const(); ok && ir.Magnitude(c) < ir.MaxDisp {
			steps.Kind = ir.I32
		}
		index = w.timesStride(s, i, w.Vector(steps, func(lane int64) int64 { return lane }), stride)
	} else if len(moving) == 1 && len(moving[0].Factors) == 1 && moving[0].Coef > 0 && moving[0].Coef < ir.MaxDisp {
		offset = w.scalar(s, uniform, i, nil)
		index, scale = w.get(s, w.ranges.Source(moving[0].Factors[0]))[i], moving[0].Coef
		if op == ir.OpGather && offset.Op == ir.OpConst && scale == int64(t.Kind.Size()) && v.Args[0].Op == ir.OpInput {
			reach = tableReach(v, offset.Imm, w.ranges.Of(moving[0].Factors[0]))
		}
	} else {
		offset = w.scalar(s, uniform, i, nil)
		index = w.Op(ir.OpSub, w.Convert(ir.I64, w.get(s, v.Args[1])[i]), w.Splat(offset, lanes))
	}
	at := address{w.get(s, v.Args[0])[i], offset, 0}
	made := w.access(op, t, v, at, append([]*ir.Value{mask, index}, value...)...)
	made.Imm, made.Reach = scale, int32(reach)
	if offset.Is(int64(v.Before)) && v.Args[0].Op == ir.OpInput && !v.Args[2].Is(1) {
		made.Element = v.Element // the guard has seen to it that index 0 exists
	}
	return made
}

// tableReach returns a round number of bytes from start on that lie in a load's
// array and hold all that some indices can reach, or zero.
func tableReach(v *ir.Value, start int64, indices analysis.Range) int64 {
	size, left := int64(v.Kind().Size()), int64(v.Origin+v.Reach)-start
	if start < int64(v.Origin) || left <= 0 || indices.Lo < 0 && start > int64(v.Origin) {
		return 0
	}
	needed := min(min(max(indices.Hi, 0), left)*size+size, left)
	for _, reach := range []int64{(needed + 15) &^ 15, 8, 4, 2} {
		if needed <= reach && reach <= left {
			return reach
		}
	}
	return 0
}

// loadRepeated loads elements that each serve several lanes. The strip starts at a multiple of its lanes.
func (w *widener) loadRepeated(s *scope, v *ir.Value, i int) *ir.Value {
	t, period := s.strip, s.strip.routes[v].period
	shift, k := period.Args[1].Imm, v.Kind()
	offset := w.polys.Of(v.Args[1]).Build(w.Builder, func(f *ir.Value) *ir.Value {
		if f == period {
			return w.OpImm(ir.OpShr, w.OpImm(ir.OpAdd, t.at, t.offset(i)), shift)
		}
		return w.get(s, f)[i]
	})
	load := func(lanes int) *ir.Value {
		at := address{w.get(s, v.Args[0])[i], offset, 0}
		return w.Make(w.access(ir.OpLoad, ir.Type{Kind: k, Lanes: lanes}, v, at, w.and(lanes)))
	}
	if t.lanes>>shift <= 1 {
		return w.Splat(load(0), t.lanes)
	}
	wide := w.Convert(ir.Unsigned(k.Size()<<shift), w.Bitcast(ir.Unsigned(k.Size()), load(t.lanes>>shift)))
	for bits := k.Bits(); bits < wide.Kind().Bits(); bits *= 2 {
		wide = w.Op(ir.OpOr, wide, w.OpImm(ir.OpShl, wide, bits))
	}
	return w.Bitcast(k, wide)
}
