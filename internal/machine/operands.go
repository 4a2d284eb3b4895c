package machine

import "github.com/kerngen/kerngen/internal/ir"

// foldLoads chooses the loads that become the memory operand of their only user.
func foldLoads(f *ir.Func, t *Target) map[*ir.Value]bool {
	users, folded := f.Users(), map[*ir.Value]bool{}
	var visit func(b *ir.Block)
	visit = func(b *ir.Block) {
		since := 0 // the ID from which no store or region has intervened
		movable := func(load *ir.Value) bool {
			isVectorLoad := load.Inst != nil && load.Inst.Plain && t.Class(load.Type) == Vector
			return isVectorLoad && load.Block == b && load.ID >= since && len(users[load.ID]) == 1
		}
		for _, v := range b.Values {
			if v.Inst != nil && !v.Reads() && !v.Writes() && !isTest(v) {
				// An instruction has one memory operand: the first that any form allows.
				for _, form := range v.Inst.Forms {
					if form.Mem >= 0 && movable(v.Args[form.Mem]) {
						folded[v.Args[form.Mem]] = true
						break
					}
				}
			}
			if v.Body != nil {
				visit(v.Body)
			}
			if v.Writes() {
				since = v.ID
			} else if v.Body != nil {
				since = v.Body.Last().ID
			}
		}
	}
	visit(f.Body)
	return folded
}

func isTest(v *ir.Value) bool { return v.Inst != nil && v.Inst.Jumps[0] != "" }

// isKnown reports whether a value can be had anywhere, and so is never stored.
func isKnown(v *ir.Value) bool {
	return v.Op == ir.OpConst || v.Op == ir.OpVector || v.Op == ir.OpTable || v.Op == ir.OpInput || v.Op == ir.OpScratch
}

// operands returns the values that must be at hand for v: its arguments, and
// those of any load or test that it absorbs.
func operands(v *ir.Value, folded map[*ir.Value]bool) []*ir.Value {
	var all []*ir.Value
	for _, arg := range v.Args {
		if folded[arg] || isTest(arg) {
			all = append(all, arg.Args...)
		} else if arg.Body == nil {
			all = append(all, arg)
		}
	}
	return all
}
