package nest

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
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

// keepReloads marks the loads of each cell that is read again after a store.
// Passes take the two values to be equal, and may then find that they need neither;
// the guard must still prove that the store misses the cell.
func keepReloads(f *ir.Func) *ir.Func {
	polys, stores := analysis.Polys{}, 0
	type reading struct {
		block  *ir.Block
		stores int
	}
	first, again := map[cell]reading{}, map[cell]bool{}
	for v := range f.Body.All() {
		switch v.Op {
		case ir.OpStore:
			stores++
		case ir.OpLoad:
			c := cellOf(v, polys)
			if earlier, seen := first[c]; !seen {
				first[c] = reading{v.Block, stores}
			} else if earlier.stores < stores || earlier.block != v.Block && v.Block.Find((*ir.Value).Writes) != nil {
				again[c] = true
			}
		}
	}
	return setKept(f, func(load *ir.Value) bool { return again[cellOf(load, polys)] })
}

// release frees the kept loads of code whose guard has been made.
func release(f *ir.Func) *ir.Func { return setKept(f, func(*ir.Value) bool { return false }) }

func setKept(f *ir.Func, kept func(load *ir.Value) bool) *ir.Func {
	changes := func(v *ir.Value) bool { return v.Op == ir.OpLoad && v.Kept != kept(v) }
	if f.Body.Find(changes) == nil {
		return f
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if !changes(v) {
			return nil
		}
		load := *v
		load.Args, load.Kept = r.OfAll(v.Args), !v.Kept
		return r.Make(load)
	})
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
