package values

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// NarrowCounters lets indices that are compared, divided or converted to floats use
// 32-bit lanes. The guard leaves indices past 2^31 to the plain loop.
func NarrowCounters(f *ir.Func) *ir.Func {
	polys, indices, places := analysis.Polys{}, map[string]bool{}, map[*ir.Value]bool{}
	base := func(v *ir.Value) string { _, rest := polys.Of(v).Split(); return rest.Key() }
	for v := range f.Body.All() {
		if v.Op == ir.OpAssume {
			indices[base(v.Args[0])] = true
		} else if v.IsAccess() {
			for _, factor := range polys.Of(v.Args[1]).Factors() {
				places[factor] = true
			}
		}
	}
	isIndex := func(v *ir.Value) bool {
		offset, _ := polys.Of(v).Split()
		wide := v.Kind().IsInt() && v.Kind().Size() == 8 && v.Block.Depth > 0
		affine := analysis.Affine(polys.Of(v)) && ir.Magnitude(offset) < 1<<20
		return wide && affine && (v.IsCounter() || indices[base(v)])
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if places[v] && v.Op.OneOf(ir.OpDiv, ir.OpRem) {
			return divideIndex(r, polys, v)
		}
		toFloat := v.Op == ir.OpConvert && v.Kind().IsFloat()
		if toFloat && !isIndex(v.Args[0]) {
			return convertRamp(r, polys, v)
		}
		if !toFloat && !v.Op.OneOf(ir.OpEq, ir.OpLt) || !slices.ContainsFunc(v.Args, isIndex) ||
			slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Block.Depth > 0 && !isIndex(arg) }) {
			return nil
		}
		narrow := *v
		narrow.Args = r.OfAll(v.Args)
		for i, arg := range narrow.Args {
			if least := max(arg.Kind().Least(), -math.MaxInt32); isIndex(v.Args[i]) {
				r.Effect(ir.OpAssume, r.OpImm(ir.OpSub, r.Convert(ir.I64, arg), least), r.Int(math.MaxInt32-least))
			} else {
				arg = r.OpImm(ir.OpMax, r.OpImm(ir.OpMin, arg, math.MaxInt32), max(arg.Kind().Least(), math.MinInt32))
			}
			narrow.Args[i] = r.Convert(ir.I32, arg)
		}
		return r.Make(narrow)
	})
}

// divideIndex divides in 32 bits an integer that moves with the counters, as in x[i*from/to].
func divideIndex(r *opt.Rewriter, polys analysis.Polys, v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	if v.Kind() != ir.I64 || x.Block.Depth == 0 || y.Block.Depth > 0 || !analysis.Affine(polys.Of(x)) {
		return nil
	}
	narrow := func(arg *ir.Value) *ir.Value {
		r.Effect(ir.OpAssume, r.Of(arg), r.Int(1<<32))
		return r.Convert(ir.U32, r.Of(arg))
	}
	return r.Convert(ir.I64, r.Op(v.Op, narrow(x), narrow(y)))
}

// convertRamp converts any other integer that the outermost loop moves by a small
// fixed step, as the upper bits of its first value plus a 32-bit offset. Both are exact.
func convertRamp(r *opt.Rewriter, polys analysis.Polys, v *ir.Value) *ir.Value {
	x := v.Args[0]
	if x.Kind() != ir.I64 || x.Block.Depth != 1 {
		return nil
	}
	step, start, moves := polys.Of(x).SmallStep(x.Block.Owner, maxRampStep)
	if !moves {
		return nil
	}
	first, most := start.Build(r, r.Of), int64(1<<62)
	if v.Kind() == ir.F32 {
		most = 1 << 51 // or it would be rounded twice
	}
	low := r.OpImm(ir.OpAnd, first, 1<<30-1)
	offset := r.Op(ir.OpAdd, low, r.OpImm(ir.OpMul, r.Of(x.Block.Params[0]), step))
	r.Effect(ir.OpAssume, r.OpImm(ir.OpAdd, r.OpImm(ir.OpShr, first, 1), most/2), r.Int(most))
	r.Effect(ir.OpAssume, r.OpImm(ir.OpAdd, offset, math.MaxInt32), r.Int(2*math.MaxInt32))
	high := r.Convert(ir.F64, r.Op(ir.OpSub, first, low))
	return r.Convert(v.Kind(), r.Op(ir.OpAdd, high, r.Convert(ir.F64, r.Convert(ir.I32, offset))))
}

const maxRampStep = 1 << 10
