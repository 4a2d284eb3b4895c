package values

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// ClampInvariants keeps a wide invariant, such as a threshold of type int, from widening the narrow data
// that it meets. Past some range all its values act alike, so it is clamped to that in front of the loop.
func ClampInvariants(f *ir.Func) *ir.Func {
	n := newNarrower(f)
	isData := n.plainData(f)
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		switch {
		case !isData(v):
		case v.Op.OneOf(ir.OpEq, ir.OpLt):
			return compareNarrow(r, n.ranges, v)
		case v.Op.OneOf(ir.OpMin, ir.OpMax):
			return clampOffset(r, n.ranges, v)
		}
		return nil
	})
}

// wideInvariant returns which operand of v is fixed and needs wider lanes than the other has, or -1.
func wideInvariant(ranges *analysis.Ranges, v *ir.Value) int {
	for i, fixed := range v.Args {
		data := v.Args[1-i]
		if fixed.Block.Depth > 0 || fixed.Op == ir.OpConst || !fixed.Kind().IsInt() || data.Block.Depth == 0 {
			continue
		}
		size := ranges.Source(data).Kind().Size()
		if size < smallest(ranges.Of(fixed), 1, fixed.Kind()).Size() && ranges.Of(data).Fits(fixed.Kind()) {
			return i
		}
	}
	return -1
}

func clampTo(r *opt.Rewriter, x *ir.Value, to analysis.Range) *ir.Value {
	return r.OpImm(ir.OpMin, r.OpImm(ir.OpMax, x, to.Lo), to.Hi)
}

// compareNarrow compares with the nearest value that the data can have, and corrects for one that it cannot.
func compareNarrow(r *opt.Rewriter, ranges *analysis.Ranges, v *ir.Value) *ir.Value {
	i := wideInvariant(ranges, v)
	if i < 0 {
		return nil
	}
	data, fixed := ranges.Source(v.Args[1-i]), r.Of(v.Args[i])
	nearest := clampTo(r, fixed, ranges.Of(v.Args[1-i]))
	var narrow, beyond [2]*ir.Value
	narrow[i], narrow[1-i] = r.Convert(data.Kind(), nearest), r.Of(data)
	beyond[i], beyond[1-i] = fixed, nearest
	if v.Op == ir.OpEq {
		return r.Op(ir.OpAnd, r.Op(v.Op, narrow[:]...), r.Op(v.Op, beyond[:]...))
	}
	return r.Op(ir.OpOr, r.Op(v.Op, narrow[:]...), r.Op(v.Op, beyond[:]...))
}

// clampOffset bounds what is added to data in front of a clamp. The guard sees that the sum cannot overflow.
func clampOffset(r *opt.Rewriter, ranges *analysis.Ranges, v *ir.Value) *ir.Value {
	sum, to := analysis.Unclamp(v)
	if !sum.Op.OneOf(ir.OpAdd, ir.OpSub) || !v.Kind().IsSigned() || v.Kind().Size() < 4 || to.Magnitude() > 1<<16 {
		return nil
	}
	i := wideInvariant(ranges, sum)
	if i < 0 || ranges.Of(sum.Args[1-i]).Magnitude() > 1<<16 {
		return nil
	}
	most, reach := int64(1)<<(v.Kind().Bits()-3), int64(to.Magnitude()+ranges.Of(sum.Args[1-i]).Magnitude())
	args := r.OfAll(sum.Args)
	r.Effect(ir.OpAssume, r.OpImm(ir.OpAdd, r.Convert(ir.I64, args[i]), most), r.Int(2*most))
	args[i] = clampTo(r, args[i], analysis.Range{Lo: -reach, Hi: reach})
	return clampTo(r, r.Op(sum.Op, args...), to)
}
