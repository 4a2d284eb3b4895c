package ir

import "slices"

// removeDead deletes the values, regions and carried values that no effect
// depends on. Inputs stay, so that their numbers keep their meaning.
func removeDead(f *Func) {
	l := liveness{live: make([]bool, f.Size), slots: map[*Value][]bool{}}
	for v := range f.Body.All() {
		if v.Kept || v.HasEffect() && v.Op != OpYield && (v.Op != OpBreak || v.Imm == Outermost) && !neverActs(v) {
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

func neverActs(v *Value) bool {
	switch v.Op {
	case OpStop, OpBreak:
		return len(v.Args) == 1 && v.Args[0].Is(0)
	case OpStore, OpScatter:
		return v.Args[2].Is(0)
	}
	return false
}

type liveness struct {
	live  []bool
	slots map[*Value][]bool // for each live region, which of its results are needed
	work  []*Value
}

func (l *liveness) mark(v *Value) {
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

func (l *liveness) markSlot(region *Value, i int64) {
	l.mark(region)
	l.slots[region][i] = true
	l.mark(region.Args[1+i])
	l.mark(region.Body.Last().Args[i])
}

func (l *liveness) visit(v *Value) {
	switch {
	case v.Op == OpParam:
		l.markSlot(v.Block.Owner, v.Imm)
	case v.Op == OpResult && v.Args[0].Body != nil:
		l.markSlot(v.Args[0], v.Imm)
	case v.Body != nil:
		l.mark(v.Args[0])
		l.live[v.Body.Last().ID] = true
		if v.Op == OpLoop {
			l.markSlot(v, 0)
		}
		for _, exit := range v.Body.Each(OpBreak) {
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

func (l *liveness) sweep(b *Block) {
	b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool { return !l.live[v.ID] })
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
		case v.Op == OpResult && v.Args[0].Body != nil:
			for _, kept := range l.slots[v.Args[0]][:v.Imm] {
				if !kept {
					v.Imm--
				}
			}
		}
	}
}

func needed(values []*Value, slots []bool) []*Value {
	var kept []*Value
	for i, v := range values {
		if slots[i] {
			kept = append(kept, v)
		}
	}
	return kept
}
