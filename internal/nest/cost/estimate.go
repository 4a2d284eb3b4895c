// Package cost estimates how long an iteration of a scalar nest takes once it is vectorised.
//
// The estimate is a sum of fixed prices for operations and accesses, with each inner loop multiplied
// by its trip count. An access is priced as cached, streamed or scattered by the strides of its offset.
// Trip counts are known only at run time, so the estimate is built as IR for the driver to evaluate.
//
// It bounds the time of a call and decides whether threads pay. It does not choose between plans,
// and it saturates rather than overflows. Plain is the other estimate here: what a fast path has to beat.
package cost

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// CallBudget is how long one call of a variant may take, in the picoseconds
// that Iteration estimates. Assembly cannot be preempted, so this is how long the
// collector may have to wait. It leaves a margin of five to the promised 2 ms.
const CallBudget = 400_000_000

// Estimated picoseconds.
const (
	perByteComputed = 8    // in a vector operation
	perByteDivided  = 60   // or under a square root
	perByteOfMath   = 200  // in a function of package math
	perByteStreamed = 125  // from main memory
	perByteCached   = 12   // read again by an enclosing loop
	perScattered    = 8000 // for an access that may miss every cache
	perScalar       = 400  // for an operation outside any innermost loop
)

// Iteration estimates the time of one iteration of a loop, as an I64 that the driver
// can compute. A loop of unknown length counts once; loops.CapLoops bounds the rest.
// r must have copied the limits of the rectangular loops.
func Iteration(r *opt.Rewriter, loop *ir.Value) *ir.Value { return WithTriangles(r, loop, nil) }

// WithTriangles is Iteration, given the longest run of each triangular loop.
func WithTriangles(r *opt.Rewriter, loop *ir.Value, longest func(loop *ir.Value) *ir.Value) *ir.Value {
	polys := analysis.Polys{}
	var own int64 = 1
	total := r.Int(0)
	for _, v := range loop.Body.Values {
		switch {
		case v.Op == ir.OpLoop:
			inner := WithTriangles(r, v, longest)
			if analysis.Rectangular(v) {
				inner = r.Op(ir.OpMul, inner, r.OpImm(ir.OpMax, r.OpImm(ir.OpMin, r.Of(v.Limit()), ir.MaxTrips), 1))
			} else if longest != nil && analysis.Counted(v) {
				inner = r.Op(ir.OpMul, inner, longest(v))
			}
			total = r.Op(ir.OpAdd, total, inner)
		case v.IsAccess():
			own += accessTime(v, polys.Of(v.Args[1]))
		case v.Op == ir.OpMath:
			own += perByteOfMath * int64(v.Kind().Size())
		case !v.Op.Lanewise():
		case v.Kind().IsInt() && strided(polys.Of(v), loop): // addressing is free
		case loop.Body.Has(ir.OpLoop):
			own += perScalar
		case v.Op == ir.OpDiv || v.Op == ir.OpSqrt:
			own += perByteDivided * int64(v.Kind().Size())
		default:
			own += perByteComputed * int64(v.Args[len(v.Args)-1].Kind().Size())
		}
	}
	return r.OpImm(ir.OpMin, r.OpImm(ir.OpAdd, total, own), 1<<40)
}

// strided reports whether only counters move p while a loop runs.
func strided(p analysis.Poly, loop *ir.Value) bool {
	return p.All(func(f *ir.Value) bool { return f.IsCounter() || !f.In(loop) })
}

func accessTime(v *ir.Value, offset analysis.Poly) int64 {
	size, step, reused := int64(v.AccessKind().Size()), int64(64), false
	for b := v.Block; b.Owner != nil; b = b.Parent {
		stride, _ := offset.Divide(b.Params[0])
		reused = reused || len(stride) == 0 && strided(offset, b.Owner)
		if c, ok := stride.Const(); ok && c != 0 {
			step = min(step, ir.Magnitude(c))
		}
	}
	switch {
	case reused:
		return perByteCached * size
	case v.Block.Owner != nil && !strided(offset, v.Block.Owner):
		return perScattered
	}
	return perByteStreamed * max(step, size)
}
