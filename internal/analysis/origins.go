package analysis

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// MayBeSame reports whether two pointers may be one value, in a function that no pass has simplified.
func MayBeSame(p, q *ir.Value) bool {
	ofP := origins(p)
	return slices.ContainsFunc(origins(q), func(v *ir.Value) bool { return slices.Contains(ofP, v) })
}

// origins returns a pointer and all that it may be a copy of.
func origins(ptr *ir.Value) []*ir.Value {
	found := []*ir.Value{ptr}
	for i := 0; i < len(found); i++ {
		var from []*ir.Value
		switch v := found[i]; v.Op {
		case ir.OpSelect:
			from = v.Args[1:]
		case ir.OpParam:
			if from = append(from, v.Init()); v.Block.Closed() {
				from = append(from, v.Next())
			}
		case ir.OpResult:
			from = append(from, v.Args[0].Body.Params[v.Imm])
		}
		for _, v := range from {
			if !slices.Contains(found, v) {
				found = append(found, v)
			}
		}
	}
	return found
}
