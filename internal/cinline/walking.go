package cinline

import (
	"go/token"
	"slices"
)

// indexByCounter rewrites *p++ as p[i], for each pointer that moves in step
// with a counter from zero and is not needed after the loop.
func indexByCounter(fn *function, loop *stmt) {
	i := counterFromZero(loop)
	if i == nil {
		return
	}
	for _, p := range fn.locals {
		step := onlyStep(loop, p)
		declaredInside := anyStmt(loop.body, func(s *stmt) bool { return s.v == p })
		if p.typ.kind != kindPointer || step == nil || declaredInside ||
			loop.x.mentions(p) > 0 || liveAfter(fn, loop, p) {
			continue
		}
		moved := step.args[1]
		if !removeStep(loop, p, step) {
			continue
		}
		p.sources = slices.DeleteFunc(p.sources, func(x *expr) bool { return x == moved })
		var uses []*expr
		walkExprs(loop.body, func(x *expr) {
			if x.v == p {
				uses = append(uses, x)
			}
		})
		for _, x := range uses {
			*x = *node(opOffset, x.typ, token.ADD, retyped(use(p), x.typ), convert(use(i), tInt))
		}
	}
}

// counterFromZero returns the i of for (i = 0; …; i++), or nil.
func counterFromZero(loop *stmt) *variable {
	for _, s := range loop.init {
		if s.kind != stmtDeclare || s.x == nil || !s.x.isInt(0) ||
			!s.v.private() || s.v.typ.size < tInt.size && !s.v.heldAsInt {
			continue
		}
		if onlyStep(loop, s.v) != nil && loop.post.mentions(s.v) > 0 &&
			withoutStep(loop.post, s.v, token.ADD).mentions(s.v) == 0 {
			return s.v
		}
	}
	return nil
}

// onlyStep returns v++ if that is the loop's only assignment to v.
func onlyStep(loop *stmt, v *variable) *expr {
	var found []*expr
	walkExprs([]*stmt{{x: loop.x, post: loop.post, body: loop.body}}, func(x *expr) {
		if x.assigned() == v {
			found = append(found, x)
		}
	})
	if len(found) != 1 || !stepsByOne(found[0], token.ADD) {
		return nil
	}
	return found[0]
}

// removeStep removes step if it runs once on every trip, after each use of p.
func removeStep(loop *stmt, p *variable, step *expr) bool {
	isStep := func(x *expr) bool { return x == step }
	if loop.post.mentions(p) > 0 {
		rest := withoutStep(loop.post, p, token.ADD)
		if !loop.post.contains(isStep) || rest.mentions(p) > 0 {
			return false
		}
		loop.post = rest
		return true
	}
	at := slices.IndexFunc(loop.body, func(s *stmt) bool { return s.kind != stmtLoop && s.x.contains(isStep) })
	if at < 0 || loop.hasJump(stmtContinue) || mentions(loop.body[at:], p) > 1 {
		return false
	}
	s := loop.body[at]
	mayBeSkipped := s.x.contains(func(x *expr) bool {
		return (x.op == opCond || x.op == opLogical) && x.args[0].mentions(p) == 0 && x.mentions(p) > 0
	})
	switch {
	case s.kind == stmtExpr && s.x == step:
		loop.body = slices.Delete(loop.body, at, at+1)
	case step.yieldsOld && !mayBeSkipped:
		*step = *retyped(use(p), step.typ)
	default:
		return false
	}
	return true
}
