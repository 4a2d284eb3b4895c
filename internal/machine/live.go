package machine

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// lifetimes numbers a function in program order, and knows where each value is used.
type lifetimes struct {
	folded map[*ir.Value]bool
	at     []int   // by ID; a region's is where it starts
	uses   [][]int // in order
	until  []int   // the last position at which a value is needed
	// delivered holds the params whose last values are used after their loop.
	delivered map[*ir.Value]bool
}

func newLifetimes(f *ir.Func, folded map[*ir.Value]bool) *lifetimes {
	l := &lifetimes{folded, make([]int, f.Size), make([][]int, f.Size), make([]int, f.Size), map[*ir.Value]bool{}}
	position := 0
	for v := range f.Body.All() {
		position++
		l.at[v.ID] = position
		if v.Body != nil {
			for _, p := range v.Body.Params {
				l.at[p.ID] = position
			}
		} else if v.Op == ir.OpResult && v.Args[0].Op == ir.OpLoop {
			l.delivered[v.Args[0].Body.Params[v.Imm]] = true
		}
	}
	for v := range f.Body.All() {
		for _, arg := range l.needs(v) {
			l.uses[arg.ID] = append(l.uses[arg.ID], l.at[v.ID])
			l.until[arg.ID] = max(l.until[arg.ID], l.at[v.ID])
			// What a loop uses from outside it needs again in its next iteration.
			for b := v.Block; b.Depth > arg.Block.Depth; b = b.Parent {
				if b.Owner.Op == ir.OpLoop {
					l.until[arg.ID] = max(l.until[arg.ID], l.end(b.Owner)+1)
				}
			}
		}
	}
	return l
}

// needs returns the values that v uses, with those that it uses only by implication.
func (l *lifetimes) needs(v *ir.Value) []*ir.Value {
	needs := operands(v, l.folded)
	switch {
	case v.Op == ir.OpBreak:
		for _, p := range v.Left().Body.Params {
			if l.delivered[p] {
				needs = append(needs, p)
			}
		}
	case v.Op == ir.OpYield && v.Block.Owner.Op == ir.OpLoop:
		return append(needs, v.Block.Owner.Limit())
	}
	return needs
}

func (l *lifetimes) end(region *ir.Value) int { return l.at[region.Body.Last().ID] }

// nextUse returns the first use of v after a position, or MaxInt.
func (l *lifetimes) nextUse(v *ir.Value, after int) int {
	if i, _ := slices.BinarySearch(l.uses[v.ID], after+1); i < len(l.uses[v.ID]) {
		return l.uses[v.ID][i]
	}
	return math.MaxInt
}

// usedAfter reports whether v is still needed once a region has ended.
func (l *lifetimes) usedAfter(v, region *ir.Value) bool {
	if l.nextUse(v, l.end(region)) < math.MaxInt {
		return true
	}
	return l.until[v.ID] > l.end(region)+1
}

// demand returns the most registers of each class that a loop's own values
// fill at once, and how heavily it uses each value from outside.
func (l *lifetimes) demand(loop *ir.Value, t *Target) (peak [NumClasses]int, weights map[*ir.Value]float64) {
	start := l.at[loop.ID]
	var change [NumClasses][]int
	for class := range change {
		change[class] = make([]int, l.end(loop)-start+3)
	}
	hold := func(class Class, from, to int) {
		change[class][from-start]++
		change[class][min(max(to, from+1), l.end(loop)+1)-start]--
	}
	weights = map[*ir.Value]float64{}
	var visit func(b *ir.Block, often float64)
	visit = func(b *ir.Block, often float64) {
		for _, p := range b.Params {
			hold(t.Class(p.Type), l.at[p.ID], l.until[p.ID])
		}
		for _, v := range b.Values {
			if at := l.at[v.ID]; v.Kind() != ir.Void {
				hold(t.Class(v.Type), at, l.until[v.ID])
			}
			if v.Inst != nil {
				for _, temp := range v.Inst.Temps {
					hold(t.Class(temp), l.at[v.ID], 0)
				}
			}
			for i, arg := range l.needs(v) {
				if !arg.In(loop) && (v.Op != ir.OpBreak || i < len(v.Args[0].Args)) {
					weights[arg] += often * useCost(v, i)
				}
			}
			if v.Body != nil && !v.Body.Aside { // a rare block makes room for itself
				visit(v.Body, often*max(v.Body.Trips, 0.1))
			}
		}
	}
	visit(loop.Body, 1)
	for class := range change {
		held := 0
		for _, by := range change[class] {
			held += by
			peak[class] = max(peak[class], held)
		}
	}
	return peak, weights
}

// useCost is what argument i of v costs when it is not in a register.
func useCost(v *ir.Value, i int) float64 {
	if v.Inst != nil && slices.ContainsFunc(v.Inst.Forms, func(f ir.Form) bool { return f.Mem == i }) {
		return 1
	}
	return 2
}
