package nest

import (
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/loops"
	"github.com/kerngen/kerngen/internal/opt"
)

// UnitStrides returns a version of a flat site for when each variable by which it strides is 1, as the increments
// of BLAS mostly are, and the Go condition for that. It returns nil if there is no such variable. In an inner
// loop, a stride beside a fixed offset is taken for the length of a row.
func UnitStrides(site *form.Site, inner bool) (unit *form.Site, cond string) {
	f := loops.FindInductions(site.Func)
	if !f.Body.Has(ir.OpLoop) || f.Root().Body.Has(ir.OpLoop) {
		return nil, ""
	}
	advances := func(v *ir.Value) bool {
		return v.Op == ir.OpInput && slices.ContainsFunc(site.Func.Root().Args[2:], func(init *ir.Value) bool {
			return init.Op == ir.OpInput && init.Imm == v.Imm
		})
	}
	polys, ones := analysis.Polys{}, map[int64]bool{}
	var conds []string
	for _, v := range f.Root().Body.Values {
		if !v.IsAccess() {
			continue
		}
		stride, start, regular := polys.Of(v.Args[1]).Stride(f.Root())
		if !regular || len(stride) != 1 || len(stride[0].Factors) != 1 ||
			ir.Magnitude(stride[0].Coef) != int64(v.AccessKind().Size()) {
			continue
		}
		by := stride[0].Factors[0]
		if _, fixed := start.Divide(by); by.Op == ir.OpInput && !ones[by.Imm] && (!inner || fixed.All(advances)) {
			ones[by.Imm], conds = true, append(conds, site.Inputs[by.Imm].Expr+" == 1")
		}
	}
	if conds == nil {
		return nil, ""
	}
	cond = strings.Join(conds, " && ")
	return withOnes(site, ones).Needing(cond), cond
}

func withOnes(site *form.Site, ones map[int64]bool) *form.Site {
	specialise := func(f *ir.Func) *ir.Func {
		r := opt.NewRewriter(f)
		for number := range int64(len(f.Inputs)) {
			if ones[number] {
				r.Set(f.Inputs[number], r.Const(f.Inputs[number].Type, 1))
			}
		}
		return r.Return(r.CopyBlock(f.Body)...)
	}
	unit := *site
	if unit.Func, unit.Rolled = specialise(site.Func), nil; site.Plain != nil {
		unit.Plain = specialise(site.Plain)
	}
	return &unit
}
