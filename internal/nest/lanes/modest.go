package lanes

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// modestBits bounds the integers for which the usual call is made. The bounds on strides then hold by themselves.
const modestBits = 26

// assumeModest simplifies the checks of a driver for when the integers that they compute with are small and not
// negative, which settles most signs and rules out most overflows. One more check sees to that.
func assumeModest(driver *ir.Func) *ir.Func {
	inputs := productInputs(driver)
	if len(inputs) == 0 {
		return driver
	}
	r, ranges := opt.NewRewriter(driver), analysis.NewRanges()
	all := r.Int(0)
	for _, in := range inputs {
		all = r.Op(ir.OpOr, all, r.Of(in))
		ranges.Assume(r.Of(in), analysis.Range{Hi: 1<<modestBits - 1})
	}
	r.StopUnless(r.Op(ir.OpInRange, all, r.Int(1<<modestBits)))
	r.Hook = func(v *ir.Value) *ir.Value {
		if !v.Op.OneOf(ir.OpMin, ir.OpMax, ir.OpLt, ir.OpInRange) || v.Args[0].Kind() != ir.I64 {
			return nil
		}
		x, y := r.Of(v.Args[0]), r.Of(v.Args[1])
		xs, ys := ranges.Of(x), ranges.Of(y)
		switch {
		case v.Op == ir.OpLt && xs.Hi < ys.Lo, v.Op == ir.OpInRange && xs.Lo >= 0 && xs.Hi < ys.Lo:
			return r.True()
		case v.Op == ir.OpLt && ys.Hi <= xs.Lo:
			return r.False()
		case v.Op == ir.OpMin && xs.Hi <= ys.Lo, v.Op == ir.OpMax && ys.Hi <= xs.Lo:
			return x
		case v.Op == ir.OpMin && ys.Hi <= xs.Lo, v.Op == ir.OpMax && xs.Hi <= ys.Lo:
			return y
		}
		return nil
	}
	return r.Return(r.CopyBlock(driver.Body)...)
}

// productInputs returns the inputs of unknown range that a driver's checks multiply by anything but a constant.
func productInputs(driver *ir.Func) (inputs []*ir.Value) {
	checked, multiplied := map[*ir.Value]bool{}, map[*ir.Value]bool{}
	for _, v := range slices.Backward(slices.Collect(driver.Body.All())) {
		if v.Op != ir.OpStop && !checked[v] {
			continue
		}
		isProduct := v.Op == ir.OpMul && v.Args[1].Op != ir.OpConst
		for _, arg := range v.Args {
			checked[arg], multiplied[arg] = true, multiplied[arg] || multiplied[v] || isProduct
		}
	}
	return slices.DeleteFunc(slices.Clone(driver.Inputs), func(in *ir.Value) bool {
		return !multiplied[in] || in.Kind() != ir.I64 || in.Data != nil
	})
}
