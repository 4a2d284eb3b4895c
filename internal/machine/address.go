package machine

import (
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// SplitAddress moves into a base the terms of an offset that change least often.
func SplitAddress(b *opt.Builder, base, offset *ir.Value) (_, index *ir.Value) {
	for offset.Op == ir.OpAdd {
		outer, inner := offset.Args[0], offset.Args[1]
		if outer.Block.Depth > inner.Block.Depth {
			outer, inner = inner, outer
		}
		if outer.Block.Depth == inner.Block.Depth && inner.Op != ir.OpMul {
			break
		}
		base, offset = b.Op(ir.OpAdd, b.Convert(ir.I64, base), outer), inner
	}
	return base, offset
}

// splitAddresses leaves of each offset what the target's addresses can add: a scaled index.
func splitAddresses(f *ir.Func, t *Target) *ir.Func {
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if !v.Reads() && !v.Writes() {
			return nil
		}
		like := *v
		like.Args = r.OfAll(v.Args)
		base, index := SplitAddress(r.Builder, like.Args[0], like.Args[1])
		hasVectorIndex := v.Op == ir.OpGather || v.Op == ir.OpScatter
		invariant := max(index.Block.Depth, base.Block.Depth) < v.Block.Depth // so the sum leaves the loop
		switch {
		case index.Is(0):
		case !t.Indexed || hasVectorIndex || invariant:
			base, index = r.Op(ir.OpAdd, r.Convert(ir.I64, base), index), r.Int(0)
		case index.Op == ir.OpMul && index.Args[1].Op == ir.OpConst && index.Args[1].Imm > 0:
			factor := index.Args[1].Imm
			like.Scale = int8(min(factor&-factor, 8))
			index = r.OpImm(ir.OpMul, index.Args[0], factor/int64(like.Scale))
		}
		like.Args[0], like.Args[1] = base, index
		return r.Make(like)
	})
}
