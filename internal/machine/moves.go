package machine

import (
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// transfer is one of several moves that happen at once.
type transfer struct{ to, from Operand }

// restoring returns the moves that put values in a region's homes, and the
// outer values in their registers: all of them, or those needed after it.
func (a *allocator) restoring(r *region, values []*ir.Value, all bool) (moves []transfer) {
	add := func(to Operand, v *ir.Value) {
		to.Value = v
		if from := a.find(v); !from.same(to) {
			moves = append(moves, transfer{to, from})
		}
	}
	for i, v := range values {
		if !all && r.owner.Op == ir.OpLoop && !a.delivered[v] {
			continue
		} else if slot, placed := a.slots[v]; placed && r.homes[i].Kind == Slot && slot == r.homes[i].N {
			a.save(v)
		} else {
			add(r.homes[i], v)
		}
	}
	for class, held := range r.outer {
		for _, n := range slices.Sorted(maps.Keys(held)) {
			if all || a.usedAfter(held[n], r.owner) {
				add(Operand{Kind: Register, Class: Class(class), N: n}, held[n])
			}
		}
	}
	return moves
}

func (o Operand) same(other Operand) bool {
	return o.Kind == other.Kind && o.Kind != Known && o.Class == other.Class && o.N == other.N
}

// arrange makes moves that must seem to happen at once. The frame stands in
// for the spare register that a cycle or a move within memory would need.
func (a *allocator) arrange(moves []transfer) {
	involved := slices.Clone(moves)
	for len(moves) > 0 {
		i := slices.IndexFunc(moves, func(m transfer) bool {
			return !slices.ContainsFunc(moves, func(other transfer) bool { return other.from.same(m.to) })
		})
		if i >= 0 {
			made := moves[i]
			a.transfer(made)
			moves = slices.Delete(moves, i, i+1)
			for j, m := range moves {
				// A copy costs less than another load, and nothing here overwrites its source.
				loadsAgain := m.from.Kind == Known && m.from.Value == made.from.Value && !m.from.Value.Is(0)
				if loadsAgain && made.to.Kind == Register {
					moves[j].from = made.to
				}
			}
			continue
		}
		blocked := moves[0].to
		aside := a.spare(blocked.Class, involved)
		involved = append(involved, transfer{to: aside})
		a.transfer(transfer{aside, blocked})
		for j := range moves {
			if moves[j].from.same(blocked) {
				moves[j].from = aside
			}
		}
	}
}

// spare returns somewhere to put a value aside: a register that holds nothing
// and that no move involves, or else a new slot.
func (a *allocator) spare(class Class, moves []transfer) Operand {
	for _, n := range a.target.Registers[class] {
		o := Operand{Kind: Register, Class: class, N: n}
		involves := func(m transfer) bool { return m.to.same(o) || m.from.same(o) }
		if a.held[class][n] == nil && !slices.ContainsFunc(moves, involves) {
			return o
		}
	}
	return Operand{Kind: Slot, Class: class, N: a.newSlot(class)}
}

func (a *allocator) transfer(m transfer) {
	if m.to.Kind == Register || m.from.Kind == Register {
		a.move(m.to, m.from)
		return
	}
	class := m.to.Class
	borrowed := Operand{Kind: Register, Class: class, N: a.target.Registers[class][0]}
	aside := Operand{Kind: Slot, Class: class, N: a.newSlot(class)}
	a.move(aside, borrowed)
	a.move(borrowed, m.from)
	a.move(m.to, borrowed)
	a.move(borrowed, aside)
}
