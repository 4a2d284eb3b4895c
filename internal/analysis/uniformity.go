package analysis

import "github.com/kerngen/kerngen/internal/ir"

// Varying returns the values in a vectorised loop that may differ between its
// iterations, and so between lanes. The counter of a loop in it stays uniform:
// lanes that finish early wait for the rest.
func Varying(loop *ir.Value) map[*ir.Value]bool {
	varies := map[*ir.Value]bool{}
	for _, p := range loop.Body.Params {
		varies[p] = true
	}
	for changed := true; changed; {
		changed = false
		mark := func(v *ir.Value, does bool) {
			if does && !varies[v] {
				varies[v], changed = true, true
			}
		}
		for v := range loop.Body.All() {
			switch v.Op {
			case ir.OpLoop:
				mark(v, varies[v.Limit()] || v.Body.Has(ir.OpBreak))
				for _, p := range v.Body.Params[1:] {
					mark(p, varies[v] || varies[p.Init()] || varies[p.Next()])
				}
			case ir.OpResult:
				mark(v, varies[v.Args[0]] || varies[v.Args[0].Body.Params[v.Imm]])
			default:
				for _, arg := range v.Args {
					mark(v, varies[arg])
				}
			}
		}
	}
	return varies
}
