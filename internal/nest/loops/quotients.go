package loops

import (
	"math/bits"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// maxPeriod is the largest divisor of an index for which the guard waits for a multiple.
const maxPeriod = 64

// SplitQuotients simplifies an index divided by a power of two, and the remainder.
// Where the index steps by a multiple of the divisor, the quotient is affine. Where
// it steps by one, as in x[i/2], the counter alone is divided, and the vectoriser
// repeats each element. The guard sees to it that the index is not negative.
func SplitQuotients(f *ir.Func) *ir.Func {
	polys, users := analysis.Polys{}, f.Users()
	scaled := map[*ir.Value]func(length *ir.Value) *ir.Value{} // the bounds check of a quotient
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op == ir.OpConvert && v.Kind() == ir.I64 {
			scaled[v] = scaled[v.Args[0]]
		}
		if v.Op == ir.OpInRange && scaled[v.Args[0]] != nil && analysis.NewRanges().Of(v.Args[1]).Magnitude() <= 1<<56 {
			return scaled[v.Args[0]](r.Of(v.Args[1]))
		}
		divisor, divides := divisorOf(v)
		if divisor < 2 || v.Block.Depth == 0 || v.Kind().Size() < 8 || !analysis.Affine(polys.Of(v.Args[0])) {
			return nil
		}
		step, start, fixed := polys.Of(v.Args[0]).Step(v.Block.Owner)
		if !fixed || step == 0 || ir.Magnitude(step) > analysis.MaxFixedStride {
			return nil
		}
		whole, first, counter := r.Convert(ir.I64, r.Of(v.Args[0])), start.Build(r, r.Of), r.Of(v.Block.Params[0])
		log := int64(bits.TrailingZeros64(uint64(divisor)))
		shift := func(x *ir.Value) *ir.Value { return r.OpImm(ir.OpShr, x, log) }
		repeats := step == 1 && divisor <= maxPeriod && first.Block.Depth == 0 && analysis.IsIndexed(v, users)
		if v.Op == ir.OpShr && step%divisor != 0 && !repeats {
			return nil
		} else if v.Op != ir.OpAnd {
			r.AssumeNonNegative(whole)
		}
		var made *ir.Value
		switch {
		case step%divisor == 0 && !divides:
			made = r.OpImm(ir.OpAnd, first, divisor-1)
		case !divides:
			made = r.OpImm(ir.OpAnd, whole, divisor-1)
		case step%divisor == 0:
			made = r.Op(ir.OpAdd, shift(first), r.OpImm(ir.OpMul, counter, step/divisor))
		case repeats:
			r.Effect(ir.OpAssume, r.OpImm(ir.OpAnd, first, divisor-1), r.Int(1))
			made = r.Op(ir.OpAdd, shift(first), shift(counter))
			scaled[v] = func(length *ir.Value) *ir.Value {
				return r.Op(ir.OpInRange, whole, r.OpImm(ir.OpMul, length, divisor))
			}
		default:
			made = shift(whole)
		}
		return r.Convert(v.Kind(), made)
	})
}

// divisorOf returns the power of two by which v divides an integer or takes its remainder, or 0.
func divisorOf(v *ir.Value) (divisor int64, divides bool) {
	if !v.Kind().IsInt() || len(v.Args) != 2 || v.Args[1].Op != ir.OpConst {
		return 0, false
	}
	switch c := v.Args[1].Imm; v.Op {
	case ir.OpDiv, ir.OpRem:
		divisor = c
	case ir.OpShr:
		divisor = 1 << c
	case ir.OpAnd:
		divisor = c + 1
	}
	if divisor&(divisor-1) != 0 {
		return 0, false
	}
	return divisor, v.Op == ir.OpDiv || v.Op == ir.OpShr
}
