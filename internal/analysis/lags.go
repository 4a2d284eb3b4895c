package analysis

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// MaxLag is the longest dependence that LagsOf looks for. A longer one leaves a vector enough to do.
const MaxLag = 7

// Lag says that a read gets what a store left some iterations before.
type Lag struct {
	Store      *ir.Value
	Iterations int64
}

// LagsOf returns, for the loads and OpFlows of a flat loop, the latest store that each can come from.
// No other store to its array touches the cell in between.
func LagsOf(loop *ir.Value, polys Polys) map[*ir.Value]Lag {
	stores := map[*ir.Value][]*ir.Value{}
	for _, v := range loop.Body.Each(ir.OpStore) {
		stores[v.Args[0]] = append(stores[v.Args[0]], v)
	}
	left := map[Cell]Lag{}
	for _, own := range stores {
		for lag := longestLag(loop, own, polys); lag > 0; lag-- {
			for _, store := range own {
				disp, base := polys.Of(store.Args[1]).Shift(loop.Counter(), -lag).Split()
				left[Cell{store.Args[0], base.Key(), disp, store.AccessKind()}] = Lag{store, lag}
			}
		}
	}
	lags, stored := map[*ir.Value]Lag{}, map[*ir.Value]bool{}
	for _, v := range loop.Body.Values {
		if v.Op == ir.OpStore {
			stored[v.Args[0]] = true
		} else if v.HasCell() && !stored[v.Args[0]] {
			if lag, found := left[CellOf(v, polys)]; found {
				lags[v] = lag
			}
		}
	}
	return lags
}

// longestLag returns for how many iterations the stores to one array can be followed: they must be of one
// kind on one grid. Where the stride is not a constant it may be zero, so only the last store is known to last.
func longestLag(loop *ir.Value, stores []*ir.Value, polys Polys) int64 {
	first := CellOf(stores[0], polys)
	size := int64(first.Kind.Size())
	stride, _, regular := polys.Of(stores[0].Args[1]).Stride(loop)
	step, fixed := stride.Const()
	offGrid := func(v *ir.Value) bool {
		c := CellOf(v, polys)
		return c.Base != first.Base || c.Kind != first.Kind || (c.Disp-first.Disp)%size != 0
	}
	switch {
	case !regular || len(stride) == 0 || slices.ContainsFunc(stores, offGrid):
		return 0
	case fixed && step%size == 0 && ir.Magnitude(step) <= MaxFixedStride && distinctCells(stores, polys):
		return MaxLag
	}
	return ir.Truth(len(stores) == 1)
}

func distinctCells(accesses []*ir.Value, polys Polys) bool {
	cells := map[Cell]bool{}
	for _, v := range accesses {
		cells[CellOf(v, polys)] = true
	}
	return len(cells) == len(accesses)
}
