package identify

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// cut is at most two integers, in order of ID, that decide a value.
type cut []*ir.Value

// maxCuts is how many cuts of each size are kept for a value. The deepest come first.
const maxCuts = 5

// cutsOf returns the cuts under v.
func (f *Finder) cutsOf(v *ir.Value) []cut {
	if cuts, known := f.cuts[v]; known || !evaluable(v) {
		return cuts
	}
	cuts := []cut{nil}
	for _, arg := range v.Args {
		if arg.Op == ir.OpConst {
			continue
		}
		choices := f.cutsOf(arg)
		if arg.Kind().IsInt() && f.ranges.Source(arg) == arg {
			choices = append(slices.Clip(choices), cut{arg})
		}
		cuts = unions(cuts, choices)
	}
	f.cuts[v] = cuts
	return cuts
}

func unions(some, others []cut) (kept []cut) {
	byID := func(x, y *ir.Value) int { return x.ID - y.ID }
	var bySize [3][]cut
	for _, a := range some {
		for _, b := range others {
			if both := slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(a, b)), byID)); len(both) <= 2 {
				bySize[len(both)] = append(bySize[len(both)], both)
			}
		}
	}
	for _, cuts := range [][]cut{bySize[2], bySize[1]} {
		slices.SortFunc(cuts, func(a, b cut) int {
			if last := len(a) - 1; a[last] != b[last] {
				return byID(a[last], b[last])
			}
			return byID(a[0], b[0])
		})
		cuts = slices.CompactFunc(cuts, slices.Equal)
		kept = append(kept, cuts[:min(len(cuts), maxCuts)]...)
	}
	return kept
}

// evaluable reports whether an operation has one meaning everywhere. A bounds check must stay as it is.
func evaluable(v *ir.Value) bool {
	switch v.Op {
	case ir.OpInRange, ir.OpMulAdd, ir.OpTwoProducts, ir.OpReciprocal:
		return false
	case ir.OpDiv, ir.OpRem:
		return v.Kind().IsFloat() || v.Args[1].Op == ir.OpConst && !v.Args[1].Is(0)
	}
	return v.Op.Lanewise() && v.Args[0].Kind() != ir.Ptr
}
