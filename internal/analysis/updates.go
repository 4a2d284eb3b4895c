package analysis

import "github.com/kerngen/kerngen/internal/ir"

// Update is a store of what an innermost loop makes from the cell's own value, as in y[j] += a*x[j].
type Update struct {
	Load  *ir.Value
	Links map[*ir.Value]bool // the values on the way from that to the store; nothing else uses any
}

// SharedUpdate returns the update that a store makes, if every iteration of the loop around its own
// makes it to the same cells, and does nothing else to their stream. Otherwise it returns nil.
func SharedUpdate(store *ir.Value, polys Polys) *Update {
	inner, cell := store.Block.Owner, CellOf(store, polys)
	if inner == nil || inner.Block.Owner == nil || inner.Body.Has(ir.OpLoop) || !store.Args[2].Is(1) {
		return nil
	}
	outer := inner.Block.Owner
	step, start, fixed := polys.Of(store.Args[1]).Step(inner)
	if !fixed || step != int64(cell.Kind.Size()) || !start.Outside(outer) {
		return nil
	}
	var others []*ir.Value
	for v := range outer.Body.All() {
		if v.IsAccess() && v != store && v.Args[0] == cell.Ptr && CellOf(v, polys).Base == cell.Base {
			others = append(others, v)
		}
	}
	if len(others) != 1 || others[0].Writes() || !others[0].Args[2].Is(1) || CellOf(others[0], polys) != cell {
		return nil
	}
	depends := Dependents(inner, others[0])
	_, links := ChainTo(store.Args[3], others[0], depends)
	for v := range depends {
		if v != store && !links[v] || v.Op == ir.OpSelect {
			return nil
		}
	}
	return &Update{others[0], links}
}
