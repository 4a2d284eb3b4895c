package values

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// Contract joins each product that may be contracted to the sums that use it. Deciding
// this once keeps the arithmetic of heads, main loops and tails the same.
func Contract(f *ir.Func) *ir.Func {
	users, apart := f.Users(), keptApart(f)
	contracts := func(product, sum *ir.Value) bool {
		return product.Fusable() && product.Block == sum.Block && sum.Block.Depth > 0 &&
			!slices.ContainsFunc(users[product.ID], func(u *ir.Value) bool { return !isSum(u) || apart[u] })
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if !isSum(v) {
			return nil
		}
		signed := func(x *ir.Value, side int) *ir.Value {
			if v.Op == ir.OpSub && side == 1 {
				return r.Op(ir.OpNeg, r.Of(x))
			}
			return r.Of(x)
		}
		for _, side := range []int{1, 0} {
			if product, other := v.Args[side], v.Args[1-side]; contracts(product, v) {
				return r.Op(ir.OpMulAdd, signed(product.Args[0], side), r.Of(product.Args[1]), signed(other, 1-side))
			}
		}
		return nil
	})
}

func isSum(v *ir.Value) bool { return v.Op == ir.OpAdd || v.Op == ir.OpSub }

// keptApart returns the sums that must not be contracted. That can turn an exact zero into a small number
// of either sign, which would spoil a difference of equal products, and make a square root a NaN.
func keptApart(f *ir.Func) map[*ir.Value]bool {
	apart, underRoot, signs := map[*ir.Value]bool{}, map[*ir.Value]bool{}, analysis.Signs{}
	var markUnderRoot func(v *ir.Value)
	markUnderRoot = func(v *ir.Value) {
		if !underRoot[v] {
			underRoot[v], apart[v] = true, true
			for _, source := range sources(v) {
				markUnderRoot(source)
			}
		}
	}
	products := products{}
	for v := range f.Body.All() {
		switch {
		case isSum(v) && products.has(v.Args[0]) && products.has(v.Args[1]):
			apart[v] = true
		case v.Op == ir.OpResult && v.Kind().IsFloat():
			p := v.Args[0].Body.Params[v.Imm]
			signs[v] = signs.NonNegative(p.Init()) && analysis.Links(p)[p.Next()] && analysis.Rises(p)
		case v.Op == ir.OpSqrt && !signs.NonNegative(v.Args[0]):
			markUnderRoot(v.Args[0])
		}
	}
	for _, loop := range f.Body.Loops() {
		for _, c := range analysis.Classify(loop) {
			if c.Class == analysis.Scan && c.Factor == nil && c.Op != ir.OpSelect {
				apart[c.Param.Next()] = true // it needs its step as a value
			}
		}
	}
	return apart
}

// sources returns the values that v is computed or carried from, short of memory.
func sources(v *ir.Value) []*ir.Value {
	switch {
	case v.Op == ir.OpResult:
		return v.Args[0].Body.Params[v.Imm:][:1]
	case v.Op == ir.OpParam && v.Kind().IsFloat():
		return []*ir.Value{v.Init(), v.Next()}
	case v.Op.Lanewise():
		return v.Args
	}
	return nil
}

// products finds and remembers the floats that may be a product, passed on with at most a change of sign or width.
type products map[*ir.Value]bool

func (known products) has(v *ir.Value) bool {
	if _, seen := known[v]; !seen && v.Kind().IsFloat() {
		known[v] = v.Op == ir.OpMul
		switch v.Op {
		case ir.OpParam:
			known[v] = known.has(v.Next()) // a sum that only starts as a product is worth contracting
		case ir.OpResult:
			known[v] = known.has(sources(v)[0])
		case ir.OpNeg, ir.OpAbs, ir.OpConvert, ir.OpSelect,
			ir.OpMin, ir.OpMax, ir.OpMathMin, ir.OpMathMax, ir.OpLesser, ir.OpGreater:
			known[v] = slices.ContainsFunc(v.Args, known.has)
		}
	}
	return known[v]
}
