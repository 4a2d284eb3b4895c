package vector

import (
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// costlyArm is the operations from which an arm repays a branch around it, mispredictions included.
const costlyArm = 20

// arm is some values of a block that only the lanes in which a condition holds have a use for.
type arm struct {
	taken  analysis.Literal
	values []*ir.Value
}

func costOf(v *ir.Value) int {
	switch {
	case v.Op == ir.OpLoop:
		return costlyArm
	case v.Op.OneOf(ir.OpDiv, ir.OpRem, ir.OpSqrt):
		return 8
	case v.Op == ir.OpResult || v.Op == ir.OpBitcast:
		return 0
	}
	return 1
}

// costlyArms returns, for each value of a block that lies on a costly arm, the outermost condition of such.
func (w *widener) costlyArms(b *ir.Block) map[*ir.Value]analysis.Literal {
	if w.arms[b] != nil {
		return w.arms[b]
	}
	needs, costs := analysis.Arms(b), map[analysis.Literal]int{}
	for v, literals := range needs {
		for _, l := range literals {
			costs[l] += costOf(v)
		}
	}
	cheaper := func(a, b analysis.Literal) int { return costs[a] - costs[b] }
	w.arms[b] = map[*ir.Value]analysis.Literal{}
	for _, v := range b.Values {
		if v.Op == ir.OpResult {
			needs[v] = needs[v.Args[0]]
		}
		if len(needs[v]) == 0 {
			continue
		} else if outermost := slices.MaxFunc(needs[v], cheaper); costs[outermost] >= costlyArm {
			w.arms[b][v] = outermost
		}
	}
	return w.arms[b]
}

// maySkip reports whether a value lies on a costly arm. Only its own users may then rely on it.
func (w *widener) maySkip(v *ir.Value) bool {
	_, onArm := w.costlyArms(v.Block)[v]
	return onArm
}

// evaluateAll makes some values of a scope in order, but skips each costly arm when no lane takes it.
// The values of an arm wait until something else needs one, or must not pass them.
func (w *widener) evaluateAll(s *scope, values []*ir.Value) {
	arms := w.costlyArms(s.source)
	var open arm
	waits := map[*ir.Value]bool{}
	isWaiting := func(v *ir.Value) bool { return waits[v] }
	flush := func() {
		w.evaluateArm(s, open)
		open, waits = arm{}, map[*ir.Value]bool{}
	}
	for _, v := range values {
		taken, onArm := arms[v]
		onArm = onArm && s.late[v] == nil
		switch {
		case open.values == nil, onArm && taken == open.taken:
		case onArm, !v.Pure(), s.late[v] != nil, slices.ContainsFunc(v.Args, isWaiting):
			flush()
		}
		if onArm {
			open, waits[v] = arm{taken, append(open.values, v)}, true
		} else {
			w.get(s, v)
		}
	}
	flush()
}

// evaluateArm makes the values of an arm in an If. Where that is skipped, those that are used later are zero.
func (w *widener) evaluateArm(s *scope, a arm) {
	own, cost := map[*ir.Value]bool{}, 0
	for _, v := range a.values {
		own[v] = true
	}
	// A recurrence may need some of them early, and must not make its own values in the If.
	for _, v := range a.values {
		for _, operand := range analysis.Operands(v) {
			if !own[operand] && operand.Op != ir.OpLoop {
				w.get(s, operand)
			}
		}
	}
	var exports []*ir.Value
	outlives := w.exportsOf(a, own)
	for _, v := range a.values {
		if _, made := s.values[v]; !made {
			if cost += costOf(v); outlives[v] {
				exports = append(exports, v)
			}
		}
	}
	evaluate := func() {
		for _, v := range a.values {
			w.get(s, v)
		}
	}
	isTorn := func(v *ir.Value) bool { return lacksResults(v, own, w.users) }
	if cost < costlyArm || slices.ContainsFunc(a.values, isTorn) {
		evaluate()
		return
	}
	conds := w.get(s, a.taken.Cond)
	enters := w.anyOf(each(s.n, func(i int) *ir.Value {
		return a.taken.Copy(w.Builder, func(*ir.Value) *ir.Value { return conds[i] })
	}))
	p := progress{at: w.Int(0)}
	for _, v := range exports {
		p.state = append(p.state, spread([]*ir.Value{w.Const(ir.Type{Kind: v.Kind(), Lanes: s.lanes(v)}, 0)}, s.n)...)
	}
	values, groups := maps.Clone(s.values), maps.Clone(s.groups)
	p = w.region(ir.OpIf, enters, profile{1, "an arm that some lane takes"}, p, func(p progress) progress {
		evaluate()
		p.state = nil
		for _, v := range exports {
			p.state = append(p.state, w.wide(s, v, s.lanes(v))...)
		}
		return p
	})
	s.values, s.groups = values, groups
	for i, v := range exports {
		s.values[v] = p.state[i*s.n:][:s.n]
	}
}

// exportsOf returns the values of an arm that must come out of its If. Any other is made again if it is needed.
// So is one that may reach an address or the check of one, since zero need not agree with what is known of it.
func (w *widener) exportsOf(a arm, own map[*ir.Value]bool) map[*ir.Value]bool {
	exports, remade := map[*ir.Value]bool{}, map[*ir.Value]bool{}
	for _, v := range slices.Backward(a.values) {
		isOutside := func(user *ir.Value) bool {
			for user.Block != v.Block {
				user = user.Block.Owner
			}
			return !own[user]
		}
		heeds := func(user *ir.Value) bool {
			ignores := slices.Contains(analysis.NeededUnder(user, slices.Index(user.Args, v)), a.taken)
			return remade[user] || isOutside(user) && !ignores
		}
		switch {
		case v.Op == ir.OpLoop:
		case !mayBeAnything(v) && slices.ContainsFunc(w.users[v.ID], heeds):
			remade[v] = true
		default:
			exports[v] = v.Op.OneOf(ir.OpResult, ir.OpLoad) || slices.ContainsFunc(w.users[v.ID], isOutside)
		}
	}
	return exports
}

// mayBeAnything reports whether nothing has been proved of a value, so that zero can stand for it.
func mayBeAnything(v *ir.Value) bool {
	isData := v.Op == ir.OpResult || v.Op == ir.OpLoad && v.Kind() != ir.Ptr
	return isData || v.Kind().IsFloat() || v.Op == ir.OpBitcast && v.Args[0].Kind().IsFloat()
}

// lacksResults reports whether v is a loop of which some result is not among an arm's own values.
func lacksResults(v *ir.Value, own map[*ir.Value]bool, users [][]*ir.Value) bool {
	return v.Op == ir.OpLoop && slices.ContainsFunc(users[v.ID], func(result *ir.Value) bool { return !own[result] })
}
