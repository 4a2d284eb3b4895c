package nest

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// accessOrder holds, for a stored array and another that is loaded, the depth
// of the innermost loop that holds both accesses, or else never if a load comes
// after a store within one iteration. Loads may be moved ahead of stores, so
// two arrays may be the same only if that changes nothing.
type accessOrder map[[2]int64]int

const never = 1 << 30

func findAccessOrder(f *ir.Func) accessOrder {
	order := accessOrder{}
	type use struct {
		input int64
		block *ir.Block
	}
	var loads, stores []use
	for v := range f.Body.All() {
		if !isAccess(v) || v.Args[0].Op != ir.OpInput {
			continue
		}
		u := use{v.Args[0].Imm, v.Block}
		if v.Op == ir.OpStore {
			if !slices.Contains(stores, u) {
				stores = append(stores, u)
			}
			for _, load := range loads {
				pair := [2]int64{u.input, load.input}
				order[pair] = max(order[pair], commonBlock(u.block, load.block).Depth)
			}
			continue
		}
		if !slices.Contains(loads, u) {
			loads = append(loads, u)
		}
		for _, store := range stores {
			order[[2]int64{store.input, u.input}] = never
		}
	}
	return order
}

func commonBlock(a, b *ir.Block) *ir.Block {
	for a != b {
		if a.Depth < b.Depth {
			a, b = b, a
		}
		a = a.Parent
	}
	return a
}
