package lower

import (
	"math"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// convert converts a value's lanes as Go does.
func (s *splitter) convert(v *ir.Value, to ir.Kind) registers {
	from, lanes, within := v.Kind(), v.Type.Lanes, s.ranges.Of(v)
	same := func(all registers, op ir.Op, k ir.Kind) registers {
		return apply(all, func(x *ir.Value) *ir.Value { return s.op(op, k, 0, x) })
	}
	switch {
	case from == ir.Bool:
		return apply(s.mask(v, to.Size()), func(x *ir.Value) *ir.Value { return s.Op(ir.OpNeg, s.Bitcast(to, x)) })
	case from.IsInt() && to.IsInt():
		if x, clamp := analysis.Unclamp(v); to.Size() < from.Size() && from.IsSigned() && from.Size() <= 4 &&
			clamp.Within(s.ranges.Of(x)) == analysis.Whole(to).Within(s.ranges.Of(x)) && x != v {
			return s.saturate(s.vector(x), to)
		}
		if wide := s.loadWide(v, to); wide != nil {
			return wide
		}
		return s.resize(s.vector(v), lanes, to, within)
	case from == ir.F32 && to == ir.F64:
		if wide := s.loadWide(v, to); wide != nil {
			return wide
		}
		return s.widen(s.vector(v), lanes, to)
	case from == ir.F64 && to == ir.F32:
		return s.narrowFloats(s.vector(v), to)
	case from.IsFloat() && to.Size() <= 4 && to != ir.U32:
		truncate := func(all registers) registers {
			if from == ir.F64 {
				return s.narrowFloats(all, ir.I32)
			}
			return same(all, ir.OpConvert, ir.I32)
		}
		x, lo, hi := unclampFloat(v)
		clampsToKind := !to.IsSigned() && to.Size() < 4 && lo == 0 && 0 <= hi && hi <= float64(to.Greatest())
		if !clampsToKind || s.target.Has(ir.OpPack, ir.U16, ir.I32, ir.I32) {
			return s.resize(truncate(s.vector(v)), lanes, to, analysis.Whole(ir.I32))
		}
		// Packing is the lower clamp, and a NaN becomes 0 either way.
		capped := apply(s.vector(x), func(r *ir.Value) *ir.Value { return s.Op(ir.OpLesser, s.Float(r.Type, hi), r) })
		return s.saturate(truncate(capped), to)
	case from.IsFloat():
		// The front end has made sure that the value is under 2^63.
		return s.resize(same(s.convertOrKeep(v, ir.F64), ir.OpConvert, ir.I64), lanes, to, analysis.Whole(ir.I64))
	case within.Fits(ir.I32) && to == ir.F64:
		if wide := s.loadWide(v, to); from == ir.I32 && wide != nil {
			return wide
		}
		return s.widen(s.convertOrKeep(v, ir.I32), lanes, to)
	case within.Fits(ir.I32):
		return same(s.convertOrKeep(v, ir.I32), ir.OpConvert, to)
	case from == ir.U32 && to == ir.F32:
		return same(s.vector(v), ir.OpConvert, to)
	case within.Magnitude() < 1<<51:
		doubles := apply(s.convertOrKeep(v, ir.I64), s.smallIntToFloat)
		if to == ir.F32 {
			return s.narrowFloats(doubles, to)
		}
		return doubles
	case to == ir.F32:
		return s.narrowFloats(same(apply(s.vector(v), s.roundToOdd), ir.OpConvert, ir.F64), to)
	}
	return same(s.vector(v), ir.OpConvert, to)
}

// unclampFloat returns the float that v clamps, unless that is a NaN, and between which constants.
func unclampFloat(v *ir.Value) (x *ir.Value, lo, hi float64) {
	bound, clamps := map[ir.Op]int{ir.OpLesser: 0, ir.OpGreater: 0, ir.OpMin: 1, ir.OpMax: 1}[v.Op]
	if !clamps || v.Args[bound].Op != ir.OpConst || math.IsNaN(v.Kind().Decode(v.Args[bound].Imm)) {
		return v, math.Inf(-1), math.Inf(1)
	}
	x, lo, hi = unclampFloat(v.Args[1-bound])
	c := v.Kind().Decode(v.Args[bound].Imm)
	if v.Op == ir.OpMin || v.Op == ir.OpLesser {
		return x, min(lo, c), min(hi, c)
	}
	return x, max(lo, c), max(hi, c)
}

func (s *splitter) convertOrKeep(v *ir.Value, to ir.Kind) registers {
	if v.Kind() == to {
		return s.vector(v)
	}
	return s.convert(v, to)
}

// widen converts the lanes of some registers to a wider kind.
func (b builder) widen(all registers, lanes int, to ir.Kind) registers {
	ratio := to.Size() / all[0].Kind().Size()
	return each(max(lanes*to.Size()/b.target.VectorBytes, 1), func(i int) *ir.Value {
		return b.op(ir.OpWiden, to, 0, b.part(all[i/ratio], i%ratio*b.target.VectorBytes/ratio))
	})
}

// pairs joins registers two by two. A single one is joined with itself.
func pairs(all registers, join func(a, b *ir.Value) *ir.Value) registers {
	return each((len(all)+1)/2, func(i int) *ir.Value { return join(all[2*i], all[min(2*i+1, len(all)-1)]) })
}

func (b builder) narrowFloats(all registers, to ir.Kind) registers {
	halves := apply(all, func(x *ir.Value) *ir.Value { return b.op(ir.OpNarrow, to, 0, x) })
	if len(halves) == 1 {
		return halves
	}
	return pairs(halves, func(x, y *ir.Value) *ir.Value { return b.op(ir.OpJoin, to, 0, x, y) })
}

// resize extends or truncates integers, all of which lie within a range.
func (b builder) resize(all registers, lanes int, to ir.Kind, within analysis.Range) registers {
	if from := all[0].Kind(); from.Size() < to.Size() {
		all = b.widen(all, lanes, from.Resized(to.Size()))
	}
	for size := all[0].Kind().Size(); size > to.Size(); size /= 2 {
		op, k := ir.OpPack, ir.Unsigned(size/2)
		if size < 8 && !b.target.Has(ir.OpPack, k, ir.Signed(size), ir.Signed(size)) {
			// Saturating changes nothing that fits, and the rest is made to fit first.
			if op = ir.OpPackSat; within.Fits(ir.Signed(size / 2)) {
				k = ir.Signed(size / 2)
			} else if !within.Fits(k) {
				within = analysis.Whole(ir.Unsigned(to.Size()))
				all = apply(all, func(x *ir.Value) *ir.Value { return b.OpImm(ir.OpAnd, x, within.Hi) })
			}
		}
		all = pairs(all, func(x, y *ir.Value) *ir.Value {
			return b.op(op, k, 0, b.Bitcast(ir.Signed(size), x), b.Bitcast(ir.Signed(size), y))
		})
	}
	return b.casts(to, all)
}

// saturate clamps signed integers to a narrower kind.
func (b builder) saturate(all registers, to ir.Kind) registers {
	for size := all[0].Kind().Size() / 2; size >= to.Size(); size /= 2 {
		k := ir.Signed(size)
		if size == to.Size() {
			k = to
		}
		all = pairs(all, func(x, y *ir.Value) *ir.Value { return b.op(ir.OpPackSat, k, 0, x, y) })
	}
	return all
}
