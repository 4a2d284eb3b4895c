package values

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// findExtremes makes a minimum or maximum of an integer extreme that no other value follows.
// That of floats is one only in a scan, where no lanes tie.
func findExtremes(f *ir.Func) *ir.Func {
	users := f.Users()
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op != ir.OpSelect {
			return nil
		}
		cond, p := v.Args[0], v.Args[2]
		isScan := p.Op == ir.OpParam && (p.Next() == v && len(users[v.ID])+len(users[p.ID]) > 3 || restarts(p, v))
		if isScan && cond.Op == ir.OpOr { // one condition starts it afresh
			for i, compare := range cond.Args {
				if extreme := extremeOf(r, v, compare); extreme != nil {
					return r.Op(ir.OpSelect, r.Of(cond.Args[1-i]), r.Of(v.Args[1]), extreme)
				}
			}
		} else if isScan || !v.Kind().IsFloat() && len(users[cond.ID]) == 1 {
			return extremeOf(r, v, cond)
		}
		return nil
	})
}

// extremeOf returns what a select would choose by a comparison, or nil if that is not one of its two values.
func extremeOf(r *opt.Rewriter, choice, compare *ir.Value) *ir.Value {
	least, greatest := ir.OpMin, ir.OpMax
	if choice.Kind().IsFloat() {
		least, greatest = ir.OpLesser, ir.OpGreater
	}
	switch x, y := choice.Args[1], choice.Args[2]; {
	case compare.Op != ir.OpLt:
	case compare.Args[0] == x && compare.Args[1] == y:
		return r.Op(least, r.Of(x), r.Of(y))
	case compare.Args[0] == y && compare.Args[1] == x:
		return r.Op(greatest, r.Of(x), r.Of(y))
	}
	return nil
}

// restarts reports whether a param takes either an update or some other value than its own.
func restarts(p, update *ir.Value) bool {
	next := p.Next()
	return next.Op == ir.OpSelect && slices.Contains(next.Args[1:], update) && !slices.Contains(next.Args, p)
}

// SegmentScans gives the form p = select(restart, step, op(step, p)) to each value that some iterations
// start afresh, and the others combine with something in one way.
func SegmentScans(f *ir.Func) *ir.Func {
	found := map[*ir.Value]*segmented{}
	for _, loop := range f.Body.Loops() {
		for _, p := range loop.Body.Params[1:] {
			s := &segmented{param: p, depends: analysis.Dependents(loop, p), follows: map[*ir.Value]bool{p: true}}
			if p.Kind() != ir.Bool && s.depends[p.Next()] && s.follow(p.Next()) && s.op != 0 && s.restarts {
				found[p.Next()] = s
			}
		}
	}
	if len(found) == 0 {
		return f
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		s := found[v]
		if s == nil {
			return nil
		}
		identity := r.Const(v.Type, ir.Identity(s.op, v.Kind()))
		step := r.Substitute(v, s.param.Block.Owner, map[*ir.Value]*ir.Value{s.param: identity})
		return r.Op(ir.OpSelect, s.isFresh(r, v, map[*ir.Value]*ir.Value{}), step, r.Op(s.op, step, r.Of(s.param)))
	})
}

// segmented is the way from a param to its next value.
type segmented struct {
	param            *ir.Value
	depends, follows map[*ir.Value]bool
	op               ir.Op
	restarts         bool
}

// follow reports whether v is on the way, or is a fresh start.
func (s *segmented) follow(v *ir.Value) bool {
	switch {
	case !s.depends[v]:
		s.restarts = true
		return true
	case s.follows[v]:
	case v.Op == ir.OpSelect:
		s.follows[v] = !s.depends[v.Args[0]] && s.follow(v.Args[1]) && s.follow(v.Args[2])
	case analysis.IsExactMonoid(v) && (s.op == 0 || s.op == v.Op):
		earlier := s.earlier(v)
		s.op = v.Op
		s.follows[v] = !s.depends[v.Args[1-earlier]] && s.follow(v.Args[earlier])
	}
	return s.follows[v]
}

// earlier returns which argument of an operation holds what came before.
func (s *segmented) earlier(v *ir.Value) int {
	return 1 - int(ir.Truth(v.Op.Commutes() && s.depends[v.Args[0]]))
}

// isFresh returns the condition that a value on the way owes nothing to the param.
func (s *segmented) isFresh(r *opt.Rewriter, v *ir.Value, made map[*ir.Value]*ir.Value) *ir.Value {
	switch {
	case made[v] != nil:
	case !s.depends[v]:
		return r.True()
	case v == s.param:
		return r.False()
	case v.Op == ir.OpSelect:
		made[v] = r.Op(ir.OpSelect, r.Of(v.Args[0]), s.isFresh(r, v.Args[1], made), s.isFresh(r, v.Args[2], made))
	default:
		made[v] = s.isFresh(r, v.Args[s.earlier(v)], made)
	}
	return made[v]
}
