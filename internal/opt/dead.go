package opt

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// removeDead deletes the values, regions and carried values that no effect
// depends on. Inputs stay, so that their numbers keep their meaning.
func removeDead(f *ir.Func) {
	l := liveness{live: make([]bool, f.Size), slots: map[*ir.Value][]bool{}}
	for v := range f.Body.All() {
		onlySteers := v.Op == ir.OpYield || v.Op == ir.OpBreak && v.Imm != ir.Outermost // its region
		if v.HasEffect() && !onlySteers && !neverActs(v) {
			l.mark(v)
		}
	}
	for len(l.work) > 0 {
		v := l.work[len(l.work)-1]
		l.work = l.work[:len(l.work)-1]
		l.visit(v)
	}
	l.sweep(f.Body)
}

func neverActs(v *ir.Value) bool {
	switch v.Op {
	case ir.OpStop, ir.OpBreak:
		return len(v.Args) == 1 && v.Args[0].Is(0)
	case ir.OpStore, ir.OpScatter:
		return v.Args[2].Is(0)
	}
	return false
}

type liveness struct {
	live  []bool
	slots map[*ir.Value][]bool // for each live region, which of its results are needed
	work  []*ir.Value
}

func (l *liveness) mark(v *ir.Value) {
	if l.live[v.ID] {
		return
	}
	l.live[v.ID], l.work = true, append(l.work, v)
	if v.Body != nil {
		l.slots[v] = make([]bool, len(v.Body.Last().Args))
	}
	if v.Block.Owner != nil {
		l.mark(v.Block.Owner)
	}
}

func (l *liveness) markSlot(region *ir.Value, i int64) {
	l.mark(region)
	l.slots[region][i] = true
	l.mark(region.Args[1+i])
	l.mark(region.Body.Last().Args[i])
}

func (l *liveness) visit(v *ir.Value) {
	switch {
	case v.Op == ir.OpParam:
		l.markSlot(v.Block.Owner, v.Imm)
	case v.Op == ir.OpResult && v.Args[0].Body != nil:
		l.markSlot(v.Args[0], v.Imm)
	case v.Body != nil:
		l.mark(v.Args[0])
		l.live[v.Body.Last().ID] = true
		if v.Op == ir.OpLoop {
			l.markSlot(v, 0)
		}
		for _, exit := range v.Body.Each(ir.OpBreak) {
			if !neverActs(exit) {
				l.mark(exit)
			}
		}
	default:
		for _, arg := range v.Args {
			l.mark(arg)
		}
	}
}

func (l *liveness) sweep(b *ir.Block) {
	b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return !l.live[v.ID] })
	for _, v := range b.Values {
		switch {
		case v.Body != nil:
			l.sweep(v.Body)
			slots, yield := l.slots[v], v.Body.Last()
			v.Args = append(v.Args[:1:1], needed(v.Args[1:], slots)...)
			yield.Args, v.Body.Params = needed(yield.Args, slots), needed(v.Body.Params, slots)
			for i, param := range v.Body.Params {
				param.Imm = int64(i)
			}
		case v.Op == ir.OpResult && v.Args[0].Body != nil:
			for _, kept := range l.slots[v.Args[0]][:v.Imm] {
				if !kept {
					v.Imm--
				}
			}
		}
	}
}

func needed(values []*ir.Value, slots []bool) []*ir.Value {
	var kept []*ir.Value
	for i, v := range values {
		if slots[i] {
			kept = append(kept, v)
		}
	}
	return kept
}
