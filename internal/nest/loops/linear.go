package loops

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// FindLinear gives each first-order linear recurrence in integers the form p = p*factor + step,
// however it is spelt. A hash such as h = h<<5 + h + c is one.
func FindLinear(f *ir.Func) *ir.Func {
	type recurrence struct {
		param        *ir.Value
		factor, step analysis.Poly
	}
	polys, found := analysis.Polys{}, map[*ir.Value]recurrence{}
	for _, loop := range f.Body.Loops() {
		for _, p := range loop.Body.Params[1:] {
			if !p.Kind().IsInt() || p.Next().Block != loop.Body {
				continue
			}
			factor, step := polys.Of(p.Next()).Divide(p)
			c, fixed := factor.Const()
			if fixed && (p.Kind().Wrap(c) == 0 || p.Kind().Wrap(c) == 1) || !factor.Outside(loop) {
				continue
			}
			depends := analysis.Dependents(loop, p)
			if step.All(func(v *ir.Value) bool { return !depends[v] }) {
				found[p.Next()] = recurrence{p, factor, step}
			}
		}
	}
	if len(found) == 0 {
		return f
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		own, isNext := found[v]
		if !isNext {
			return nil
		}
		build := func(p analysis.Poly) *ir.Value { return r.Convert(v.Kind(), p.Build(r, r.Of)) }
		return r.Op(ir.OpAdd, r.Op(ir.OpMul, r.Of(own.param), build(own.factor)), build(own.step))
	})
}
