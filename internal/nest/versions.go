package nest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/loops"
	"github.com/kerngen/kerngen/internal/opt"
)

// Version is a site for when some of its variables have values that make it faster.
type Version struct {
	*form.Site
	When string // in Go
	Name string // for its routines
}

// Versions returns those of a flat site. No two of them apply at once.
func Versions(site *form.Site, inner bool) (versions []Version) {
	f := loops.FindInductions(site.Func)
	if !f.Body.Has(ir.OpLoop) || f.Root().Body.Has(ir.OpLoop) {
		return nil
	}
	if strides := strideInputs(f, site, inner); strides != nil {
		return []Version{specialise(site, "unit", 1, strides...)}
	}
	if input := lagInput(f); input != nil {
		for lag := int64(1); lag <= mostChannels; lag++ {
			versions = append(versions, specialise(site, fmt.Sprint("lag", lag), lag, input.Imm))
		}
	}
	return versions
}

// mostChannels is the longest lag that gets a version. Such a lag mostly counts the channels of a pixel or a sample.
const mostChannels = 4

// lagInput returns the variable that says how many iterations before an integer was stored which
// the loop accumulates into the one that it stores now. It returns nil if there is none.
func lagInput(f *ir.Func) *ir.Value {
	polys, root := analysis.Polys{}, f.Root()
	for _, store := range root.Body.Each(ir.OpStore) {
		k, offset := store.AccessKind(), polys.Of(store.Args[1])
		step, _, fixed := offset.Step(root)
		if !fixed || step != int64(k.Size()) || !k.IsInt() || mostChannels*step > ir.Segment {
			continue
		}
		for _, load := range root.Body.Each(ir.OpLoad) {
			lag := offset.Sub(polys.Of(load.Args[1]))
			isVariable := len(lag) == 1 && lag[0].Coef == step && len(lag[0].Factors) == 1
			if load.Args[0] != store.Args[0] || !isVariable || lag[0].Factors[0].Op != ir.OpInput {
				continue
			} else if _, links := analysis.ChainTo(store.Args[3], load, analysis.Dependents(root, load)); links != nil {
				return lag[0].Factors[0]
			}
		}
	}
	return nil
}

// strideInputs returns the numbers of the variables by which a loop strides. They are mostly 1, as the increments
// of BLAS are. In an inner loop, a stride beside a fixed offset is taken for the length of a row.
func strideInputs(f *ir.Func, site *form.Site, inner bool) (inputs []int64) {
	advances := func(v *ir.Value) bool {
		return v.Op == ir.OpInput && slices.ContainsFunc(site.Func.Root().Args[2:], func(init *ir.Value) bool {
			return init.Op == ir.OpInput && init.Imm == v.Imm
		})
	}
	polys := analysis.Polys{}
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
		_, fixed := start.Divide(by)
		if by.Op == ir.OpInput && !slices.Contains(inputs, by.Imm) && (!inner || fixed.All(advances)) {
			inputs = append(inputs, by.Imm)
		}
	}
	return inputs
}

// specialise returns the version in which some inputs all have one value.
func specialise(site *form.Site, name string, value int64, inputs ...int64) Version {
	fix := func(f *ir.Func) *ir.Func {
		r := opt.NewRewriter(f)
		for _, number := range inputs {
			r.Set(f.Inputs[number], r.Const(f.Inputs[number].Type, value))
		}
		return r.Return(r.CopyBlock(f.Body)...)
	}
	own := *site
	if own.Func, own.Rolled = fix(site.Func), nil; site.Plain != nil {
		own.Plain = fix(site.Plain)
	}
	var conds []string
	for _, number := range inputs {
		conds = append(conds, fmt.Sprint(site.Inputs[number].Expr, " == ", value))
	}
	when := strings.Join(conds, " && ")
	return Version{own.Needing(when), when, name}
}
