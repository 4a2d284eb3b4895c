package opt

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// NeededFirst reorders values of one block: each that satisfies first comes as
// early as it can without passing another, behind only what it needs.
func NeededFirst(values []*ir.Value, first func(*ir.Value) bool) []*ir.Value {
	turn := map[*ir.Value]int{}
	var need func(v *ir.Value, by int)
	need = func(v *ir.Value, by int) {
		for _, arg := range v.Args {
			if old, ok := turn[arg]; !ok || by < old {
				turn[arg] = by
			}
		}
		if v.Body != nil {
			for _, inner := range v.Body.Values {
				need(inner, by)
			}
		}
	}
	write := len(values) // the next value that may store
	for i, v := range slices.Backward(values) {
		by, needed := turn[v]
		if first(v) {
			by = i
		} else if !needed {
			by = len(values)
		}
		if v.Reads() {
			by = min(by, write)
		} else if first(v) && v.Op != ir.OpStop {
			write = i
		}
		turn[v] = by
		need(v, by)
	}
	return slices.SortedStableFunc(slices.Values(values), func(a, b *ir.Value) int { return turn[a] - turn[b] })
}
