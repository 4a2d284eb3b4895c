package regroup

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/plan"
)

// ShadowSums carries beside each of some sums a copy that is scaled down, so that it cannot
// overflow in a number of iterations. The copy serves where the sum has not come out finite.
func ShadowSums(f *ir.Func, sums []*ir.Value, iterations float64, options plan.Options) *ir.Func {
	if len(sums) == 0 {
		return f
	}
	s := shadower{options: options, scales: map[*ir.Value]float64{}, shadows: map[*ir.Value]*ir.Value{}}
	for _, p := range sums {
		links := analysis.Links(p)
		_, exponent := math.Frexp(iterations * float64(len(links)))
		for link := range links {
			s.scales[link] = math.Ldexp(1, -exponent)
		}
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		switch {
		case v.Op == ir.OpLoop:
			return s.loop(r, v)
		case v.Op == ir.OpResult && s.scales[v] != 0:
			s.shadows[v] = s.shadows[v.Args[0].Body.Params[v.Imm]]
		case s.scales[v] != 0:
			s.shadows[v] = s.link(r, v)
		}
		return nil
	})
}

type shadower struct {
	options plan.Options
	scales  map[*ir.Value]float64   // for each link of a sum
	shadows map[*ir.Value]*ir.Value // of each link; for a param whose loop has ended, of its result
}

func (s shadower) loop(r *opt.Rewriter, v *ir.Value) *ir.Value {
	params := slices.DeleteFunc(slices.Clone(v.Body.Params), func(p *ir.Value) bool { return s.scales[p] == 0 })
	loop := r.Reopen(v)
	for _, p := range params {
		init := s.shadows[p.Init()]
		if init == nil {
			init = r.Op(ir.OpMul, r.Of(p.Init()), r.Float(p.Type, s.scales[p]))
		}
		s.shadows[p] = r.Carry(loop, init)
	}
	nexts := r.CopyBlock(v.Body)
	for _, p := range params {
		nexts = append(nexts, s.shadows[p.Next()])
	}
	results := r.Close(nexts...)
	for i, p := range params {
		s.shadows[p] = results[len(v.Body.Params)+i]
		if s.scales[p.Init()] == 0 {
			unscaled := r.Op(ir.OpMul, s.shadows[p], r.Float(p.Type, 1/s.scales[p]))
			results[p.Imm] = r.Op(ir.OpSelect, r.IsFinite(results[p.Imm]), results[p.Imm], unscaled)
		}
	}
	return r.SetResults(v, results)
}

// link returns the shadow of one step of a sum.
func (s shadower) link(r *opt.Rewriter, v *ir.Value) *ir.Value {
	scale, args := r.Float(v.Type, s.scales[v]), r.OfAll(v.Args)
	switch v.Op {
	case ir.OpSelect:
		return r.Op(v.Op, args[0], s.shadows[v.Args[1]], s.shadows[v.Args[2]])
	case ir.OpMulAdd:
		// The product may be out of range where the fused sum is not, so a factor is scaled. If that flushes it to
		// zero it stays as it is, which keeps an infinite product, and is lost in the rounding of a sum this large.
		if isSameInRows(v.Args[1]) {
			args[0], args[1] = args[1], args[0] // so that a tile scales it once
		}
		scaled := r.Op(ir.OpMul, args[0], scale)
		factor := r.Op(ir.OpSelect, r.Op(ir.OpEq, scaled, r.Float(v.Type, 0)), args[0], scaled)
		return r.Op(v.Op, factor, args[1], s.shadows[v.Args[2]])
	case ir.OpSub:
		scale = r.Op(ir.OpNeg, scale)
	}
	sum := slices.IndexFunc(v.Args, func(arg *ir.Value) bool { return s.scales[arg] != 0 })
	if s.options.Reproducible {
		return r.Op(ir.OpAdd, r.Op(ir.OpMul, args[1-sum], scale), s.shadows[v.Args[sum]])
	}
	return r.Op(ir.OpMulAdd, args[1-sum], scale, s.shadows[v.Args[sum]])
}

// isSameInRows reports whether v is a load that the loop around its own does not move.
func isSameInRows(v *ir.Value) bool {
	return v.Op == ir.OpLoad && v.Block.Depth > 1 &&
		!slices.Contains(analysis.Polys{}.Of(v.Args[1]).Factors(), v.Block.Parent.Params[0])
}
