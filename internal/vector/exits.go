package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// block evaluates the values of a scope. What a Stop does not need comes after
// it, where the checks that it makes are known to hold.
func (w *widener) block(s *scope) {
	values := s.source.Values[:len(s.source.Values)-1]
	if s.source.Has(ir.OpStop) && !s.source.Has(ir.OpBreak) {
		values = opt.NeededFirst(values, func(v *ir.Value) bool {
			return v.HasEffect() || v.Op == ir.OpLoop
		})
	}
	w.evaluateAll(s, values)
}

// stop emits a Stop. Where the outermost loop is not the vectorised one, any
// lane at any depth ends it at once.
func (w *widener) stop(s *scope, v *ir.Value) {
	conds := w.get(s, v.Args[0])
	if w.stopsByLane {
		s.exit(conds)
	} else {
		lanes := 0
		if s.strip != nil {
			lanes = s.strip.lanes
		}
		w.leave(ir.Outermost, w.anyOf(each(s.n, func(i int) *ir.Value {
			if s.liveLanes(i) == nil && s.activeLanes() == nil {
				return conds[i]
			}
			return w.and(lanes, conds[i], s.liveLanes(i), s.activeLanes())
		})))
	}
	// The idle lanes of a strip without masks have not been tested, and still make their loads.
	if t := s.strip; s.live == nil && (t == nil || t.commit == t.active && (t.active == nil || t.masked)) {
		w.assume(s, v.Args[0], false)
	}
}

// leastMeanRow is the mean length from which rows of unknown length gain by a fast path.
const leastMeanRow = 3

// pause ends the outermost loop when its open loops have spent their budget. It
// also does when their runs prove so short that the plain loop is quicker over them.
func (w *widener) pause(s *scope, v *ir.Value) {
	if w.Block().Owner.Op != ir.OpLoop || s.repeated {
		return
	}
	w.Effect(ir.OpBreak, w.Op(ir.OpLt, w.get(s, v.Args[0])[0], w.spent))
	if w.nest.WatchesRows {
		rows := w.OpImm(ir.OpSub, w.get(s, v.Block.Params[0])[0], form.SampledRows)
		w.Effect(ir.OpBreak, w.Op(ir.OpLt, w.spent, w.OpImm(ir.OpMul, rows, leastMeanRow)))
	}
}

// leave emits a Break, as a branch for each part of its condition.
func (w *widener) leave(imm int64, cond *ir.Value) {
	switch {
	case cond.Op == ir.OpOr:
		for _, term := range ir.Terms(ir.OpOr, cond) {
			w.leave(imm, term)
		}
	case cond.Op == ir.OpNot && cond.Args[0].Op == ir.OpAnd:
		for _, term := range ir.Terms(ir.OpAnd, cond.Args[0]) {
			w.leave(imm, w.Op(ir.OpNot, term))
		}
	case cond.Op == ir.OpAnd && imm == ir.Outermost && slices.ContainsFunc(cond.Args, isComparison):
		first := slices.IndexFunc(cond.Args, isComparison)
		w.If(cond.Args[first], nil, func() []*ir.Value {
			w.leave(imm, cond.Args[1-first])
			return nil
		})
	default:
		w.Make(ir.Value{Op: ir.OpBreak, Imm: imm, Args: []*ir.Value{cond}})
	}
}

func isComparison(v *ir.Value) bool {
	return v.Op.Compares() || v.Op == ir.OpNot && v.Args[0].Op.Compares()
}

// assume gives a condition, and the parts of it that follow, a value for the rest of a scope.
func (w *widener) assume(s *scope, cond *ir.Value, holds bool) {
	truth := w.Const(ir.Type{Kind: ir.Bool, Lanes: s.lanes(cond)}, ir.Truth(holds))
	s.values[cond] = slices.Repeat([]*ir.Value{truth}, s.n)
	switch {
	case cond.Op == ir.OpNot:
		w.assume(s, cond.Args[0], !holds)
	case cond.Op == ir.OpAnd && holds, cond.Op == ir.OpOr && !holds:
		for _, term := range ir.Terms(cond.Op, cond) {
			w.assume(s, term, holds)
		}
	}
}
