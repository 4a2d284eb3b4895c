package loops

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// bound is a part of a loop's condition that compares an induction with a fixed value.
type bound struct {
	moving, fixed    *ir.Value
	step, start      analysis.Poly
	rises, inclusive bool
	unequal          bool
}

// FindLimits turns the parts of each loop's condition that count into its
// limit. What remains of the outermost loop's condition stops it instead.
// With triangles, it marks the loops whose limits the guard can follow from one outer iteration to the next.
func FindLimits(f *ir.Func, triangles bool) *ir.Func {
	polys, root := analysis.Polys{}, f.Root()
	widened := map[*ir.Value]func() *ir.Value{}
	counted := map[*ir.Block][]analysis.Literal{}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		switch {
		case v.Op == ir.OpConvert && v.Kind().Size() == 8 && v.Kind().IsInt() && widened[v.Args[0]] != nil:
			return r.Convert(v.Kind(), widened[v.Args[0]]())
		case v.Op == ir.OpBreak:
			stay := r.True()
			for _, term := range analysis.Conjuncts(v.Args[0], true) {
				if !slices.Contains(counted[v.Block], term) {
					stay = r.Op(ir.OpAnd, stay, term.Copy(r, r.Of))
				}
			}
			if v.Block == root.Body {
				r.StopUnless(stay)
			} else {
				r.Effect(ir.OpBreak, r.Op(ir.OpNot, stay))
			}
			return opt.Dropped
		case v.Op != ir.OpLoop || !v.Body.Has(ir.OpBreak):
			return nil
		}
		limit, exit := r.Of(v.Limit()), v.Body.Each(ir.OpBreak)[0]
		// A check in the condition may fail in its last evaluation, which only the plain loop makes.
		header := v.Body.Values[:slices.Index(v.Body.Values, exit)]
		whole, complete := true, v == root && !slices.ContainsFunc(header, mayAct)
		for _, term := range analysis.Conjuncts(exit.Args[0], true) {
			b, ok := asBound(term, v, polys)
			if !ok || v != root && !headerSurvives(r, exit, term) {
				whole = false
				continue
			}
			count, start, step, sound := b.count(r, v == root, triangles)
			if complete = complete && b.endsBeforeWrapping(); v != root {
				r.StopUnless(sound)
			}
			limit = r.Op(ir.OpMin, limit, r.Op(ir.OpSelect, sound, count, r.Int(0)))
			counted[v.Body] = append(counted[v.Body], term)
			if b.moving.Kind().Size() < 8 {
				widened[b.moving] = func() *ir.Value {
					return r.Op(ir.OpAdd, start, r.Op(ir.OpMul, r.Of(v.Counter()), step))
				}
			}
		}
		triangular := triangles && whole && isTriangular(limit)
		body := r.OpenLike(v, limit, r.OfAll(v.Args[1:])).Body
		body.Triangular, body.Complete = triangular, complete && whole
		results := r.Close(r.CopyBlock(v.Body)...)
		if whole && v != root {
			results[0] = r.OpImm(ir.OpMax, limit, 0)
		}
		return r.SetResults(v, results)
	})
}

// mayAct reports whether a value has an effect, or is a region that may hold one.
func mayAct(v *ir.Value) bool { return v.HasEffect() || v.Body != nil }

// headerSurvives reports whether the checks in a loop's condition still catch
// everything once term is a limit, which skips the condition's last evaluation.
// It copies in front of the loop those that never change.
func headerSurvives(r *opt.Rewriter, exit *ir.Value, term analysis.Literal) bool {
	header := exit.Block.Values[:slices.Index(exit.Block.Values, exit)]
	for _, v := range header {
		switch {
		case v.Op == ir.OpStop && !v.Args[0].In(exit.Block.Owner):
			r.Copy(v)
		case v.Op == ir.OpStop && slices.Contains(analysis.Conjuncts(v.Args[0], false), term):
		case mayAct(v) && !depend.IsFact(v):
			return false
		}
	}
	return true
}

func asBound(term analysis.Literal, loop *ir.Value, polys analysis.Polys) (b bound, ok bool) {
	compare := term.Cond
	if compare.Op != ir.OpLt && (compare.Op != ir.OpEq || !term.Negated) || !compare.Args[0].Kind().IsInt() {
		return b, false
	}
	b = bound{moving: compare.Args[0], fixed: compare.Args[1], rises: !term.Negated, inclusive: term.Negated}
	if b.fixed.In(loop) {
		b.moving, b.fixed, b.rises = b.fixed, b.moving, !b.rises
	}
	b.step, b.start, ok = polys.Of(b.moving).Stride(loop)
	step, isConst := b.step.Const()
	if compare.Op == ir.OpEq {
		b.unequal, b.rises, b.inclusive = true, step > 0, false
		ok = ok && isConst && (step == 1 || step == -1)
	}
	return b, ok && !b.fixed.In(loop) && (!isConst || step != 0 && step > 0 == b.rises)
}

// endsBeforeWrapping reports whether the step that passes the bound cannot wrap round, and meet it again.
func (b bound) endsBeforeWrapping() bool {
	step, fixed := b.step.Const()
	past := analysis.NewRanges().Of(b.fixed).Add(analysis.Range{Lo: min(step, 0), Hi: max(step, 0)})
	return fixed && (ir.Magnitude(step) == 1 && !b.inclusive || past.Fits(b.moving.Kind()))
}

// count returns how often the bound holds, with the first value and the step
// as I64. All that is so only if sound is: the induction must run the right
// way, and not wrap. The outermost loop's count may be too low, since the plain
// loop goes on from there.
func (b bound) count(r *opt.Rewriter, root, triangles bool) (count, start, step, sound *ir.Value) {
	k := b.moving.Kind()
	first, end := r.Convert(k, b.start.Build(r, r.Of)), r.Of(b.fixed)
	step = r.Convert(ir.I64, r.Convert(ir.Signed(k.Size()), b.step.Build(r, r.Of)))
	lo, hi, absStep, edge := first, end, step, k.Greatest()
	if !b.rises {
		lo, hi, absStep, edge = end, first, r.Op(ir.OpNeg, step), k.Least()
	}
	entered, beyond := r.Op(ir.OpLt, lo, hi), int64(0)
	if b.inclusive {
		entered, beyond = r.Op(ir.OpLe, lo, hi), 1
	}
	sound = r.Op(ir.OpLt, r.Int(0), absStep)
	if b.unequal {
		sound = r.Op(ir.OpLe, lo, hi)
	}
	distance := func(lo, hi *ir.Value) *ir.Value {
		return r.Op(ir.OpSub, r.Convert(ir.U64, hi), r.Convert(ir.U64, lo))
	}
	stride := r.Convert(ir.U64, r.OpImm(ir.OpMax, absStep, 1))
	if !root && (b.inclusive || !absStep.Is(1)) {
		room := distance(end, r.Const(end.Type, edge))
		if !b.rises {
			room = r.Op(ir.OpNeg, room)
		}
		sound = r.Op(ir.OpAnd, sound, r.Op(ir.OpLe, r.OpImm(ir.OpAdd, stride, beyond-1), room))
	}
	start = r.Convert(ir.I64, first)
	polys := analysis.Polys{}
	apart, depth := polys.Of(hi).Sub(polys.Of(lo)), max(lo.Block.Depth, hi.Block.Depth)
	if triangles && k == ir.I64 && absStep.Is(1) && !b.unequal && isTriangular(r.Op(ir.OpSub, hi, lo)) &&
		analysis.Affine(polys.Of(lo)) {
		stopIfHuge(r, lo)
		count = apart.Add(analysis.Constant(beyond)).Build(r, func(f *ir.Value) *ir.Value { return f })
		stopIfHuge(r, count)
		return count, start, step, r.True()
	}
	if k == ir.I64 && !root && apart.All(func(f *ir.Value) bool { return f.Block.Depth < depth }) {
		// Both ends move with an outer loop, and the count does not, unless they overflow.
		length := apart.Build(r, func(f *ir.Value) *ir.Value { return f })
		stopIfHuge(r, lo)
		stopIfHuge(r, length)
		lo, hi = r.Int(0), length
		entered = r.Op(ir.OpLt, r.Int(-beyond), hi)
		sound = r.Op(ir.OpInRange, r.OpImm(ir.OpSub, absStep, 1), r.Int(1<<60))
		if b.unequal {
			sound = r.Op(ir.OpLe, lo, hi)
		}
	}
	// With a unit step a difference that cannot overflow is the count, negative or not.
	ranges := analysis.NewRanges()
	his, los := ranges.Of(hi), ranges.Of(lo)
	fits := his.Sub(los).Known() || !b.inclusive && los.Lo >= 0 && his.Lo >= 0
	if absStep.Is(1) && k != ir.U64 && fits {
		return r.OpImm(ir.OpAdd, r.Convert(ir.I64, distance(lo, hi)), beyond), start, step, sound
	}
	if absStep.Is(1) && k == ir.I64 && lo.Is(0) && !b.inclusive {
		return hi, start, step, sound
	}
	// A count that overflows is not positive, which will do for the outermost loop. An inner one that
	// rises to the greatest value is not sound, but one may count down from there.
	if absStep.Is(1) && k == ir.I64 && (root || los.Lo >= 0 && (!b.inclusive || b.rises)) {
		count = r.OpImm(ir.OpAdd, r.Op(ir.OpSub, hi, lo), beyond)
		return r.Op(ir.OpSelect, entered, count, r.Int(0)), start, step, sound
	}
	steps := r.Op(ir.OpDiv, r.OpImm(ir.OpAdd, distance(lo, hi), beyond-1), stride)
	count = r.OpImm(ir.OpAdd, r.Convert(ir.I64, r.OpImm(ir.OpMin, steps, math.MaxInt64/2)), 1)
	return r.Op(ir.OpSelect, entered, count, r.Int(0)), start, step, sound
}

// SubtractSides makes a loop's condition compare with zero where both its sides
// move, as in i < j. Both must start far from where they would wrap.
func SubtractSides(f *ir.Func) *ir.Func {
	polys, compares := analysis.Polys{}, map[*ir.Value]bool{}
	for v := range f.Body.All() {
		if v.Op == ir.OpBreak {
			for _, term := range analysis.Conjuncts(v.Args[0], true) {
				test := term.Cond
				compares[test] = test.Op == ir.OpLt && test.Block == v.Block && test.Args[0].Kind() == ir.I64
			}
		}
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if !compares[v] {
			return nil
		}
		var starts []analysis.Poly
		for _, side := range v.Args {
			_, start, moves := polys.Of(side).SmallStep(v.Block.Owner, analysis.MaxFixedStride)
			if !moves {
				return nil
			}
			starts = append(starts, start)
		}
		for _, start := range starts {
			stopIfHuge(r, start.Build(r, r.Of))
		}
		return r.OpImm(ir.OpLt, r.Op(ir.OpSub, r.OfAll(v.Args)...), 0)
	})
}

// stopIfHuge stops unless v is within 2^60 of zero, so that sums of a few such values cannot wrap.
// HoistBounds hands that to the guard if v is affine.
func stopIfHuge(r *opt.Rewriter, v *ir.Value) {
	r.StopUnless(r.Op(ir.OpInRange, r.OpImm(ir.OpAdd, v, 1<<60), r.Int(1<<61)))
}

// isTriangular reports whether a limit moves with the loops around it, of which the outermost is counted.
func isTriangular(limit *ir.Value) bool {
	root := limit.Block
	for root.Depth > 1 {
		root = root.Parent
	}
	return root.Depth == 1 && !root.Owner.Limit().Is(math.MaxInt64) && analysis.IsTriangular(analysis.Polys{}.Of(limit))
}
