package values

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// FindIdioms applies opt.Idioms to the data that the loops compute.
func FindIdioms(f *ir.Func) *ir.Func {
	n := newNarrower(f)
	return applyRules(f, opt.Idioms, func(v *ir.Value) bool {
		// The bits of a product that fit 16 are cheaper from its lower half.
		return !n.skips(v) && (v.Op != ir.OpShr || v.Args[0].Op != ir.OpMul || n.width(v.Args[0]) > 16)
	})
}

// applyRules rewrites the values that are wanted. It returns f itself if no rule matches one.
func applyRules(f *ir.Func, rules opt.Rules, wanted func(*ir.Value) bool) *ir.Func {
	ranges := analysis.NewRanges()
	if !f.Body.Any(func(v *ir.Value) bool { return rules.Match(v, ranges) && wanted(v) }) {
		return f
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if !wanted(v) {
			return nil
		}
		if copied := r.Copy(v); copied.Op.Lanewise() {
			return r.Apply(rules, copied)
		}
		return nil
	})
}
