package nest

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// fuses reports whether products may round differently inside the loops. A lookup's
// first value is computed before them, and must tie with its equals inside.
func (c *compiler) fuses() bool { return !c.options.Exact && len(c.lookedUp) == 0 }

// narrowComplex computes complex64 products in float32. The Go compiler uses
// float64, which is as if it fused both products of each part; this fuses one.
func narrowComplex(f *ir.Func) *ir.Func {
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) *ir.Value {
		if v.Op != ir.OpConvert || v.Imm != ir.Fusable || v.Block.Depth == 0 || v.Args[0].Op != ir.OpAdd && v.Args[0].Op != ir.OpSub {
			return nil
		}
		var products []*ir.Value
		for _, term := range r.OfAll(v.Args[0].Args) {
			if !term.Fusable() || r.Singles(term.Args) == nil {
				return nil
			}
			products = append(products, r.Make(ir.Value{Op: ir.OpMul, Type: v.Type, Imm: ir.Fusable, Args: r.Singles(term.Args)}))
		}
		return r.Op(v.Args[0].Op, products...)
	})
}

// fuse joins each product that may be fused to the sums that use it. Deciding
// this once keeps the arithmetic of heads, main loops and tails the same.
func fuse(f *ir.Func) *ir.Func {
	users := f.Users()
	fusable := func(product, sum *ir.Value) bool {
		return product.Fusable() && product.Block == sum.Block && sum.Block.Depth > 0 &&
			!slices.ContainsFunc(users[product.ID], func(u *ir.Value) bool { return u.Op != ir.OpAdd && u.Op != ir.OpSub })
	}
	scans := map[*ir.Value]bool{}
	for _, loop := range f.Body.Loops() {
		for _, each := range analysis.Classify(loop) {
			scans[each.Param.Next()] = each.Class == analysis.Scan
		}
	}
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) *ir.Value {
		if v.Op != ir.OpAdd && v.Op != ir.OpSub || scans[v] {
			return nil
		}
		signed := func(x *ir.Value, side int) *ir.Value {
			if v.Op == ir.OpSub && side == 1 {
				return r.Op(ir.OpNeg, r.Of(x))
			}
			return r.Of(x)
		}
		for _, side := range []int{1, 0} {
			if product, other := v.Args[side], v.Args[1-side]; fusable(product, v) {
				return r.Op(ir.OpMulAdd, signed(product.Args[0], side), r.Of(product.Args[1]), signed(other, 1-side))
			}
		}
		return nil
	})
}
