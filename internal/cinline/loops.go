package cinline

import (
	"go/token"
	"slices"
)

// This file turns C's loop idioms into counted loops over an int, the form
// that gen vectorises best.

func simplifyLoops(fn *function) {
	scopeCounters(fn)
	var loops []*stmt
	walkStmts(fn.body, func(s *stmt) {
		if s.kind == stmtLoop && s.x != nil && !s.testsLast {
			loops = append(loops, s)
		}
	})
	for _, v := range fn.locals {
		v.heldAsInt = isSignedCounter(fn, v)
	}
	for _, loop := range loops {
		replaceCountdown(fn, loop)
		orderPointerTest(loop)
		widenUnsignedCounter(loop)
		indexByCounter(fn, loop)
	}
}

// scopeCounters gives each loop its own variable where the C declares one at
// the top of the function and uses it only in loops that start by setting it.
func scopeCounters(fn *function) {
	for _, v := range fn.locals {
		if v.param || v.init != nil || !v.private() || v.typ.kind != kindInt {
			continue
		}
		var loops []*stmt
		inLoops := 0
		walkStmts(fn.body, func(s *stmt) {
			if len(s.init) > 0 && s.init[0].kind == stmtExpr && s.init[0].x.assigned() == v &&
				s.init[0].x.mentions(v) == 1 &&
				!s.init[0].x.contains(isCurrent) {
				loops = append(loops, s)
				inLoops += mentions([]*stmt{s}, v)
			}
		})
		nested := slices.ContainsFunc(loops, func(outer *stmt) bool {
			return anyStmt(outer.body, func(s *stmt) bool { return slices.Contains(loops, s) })
		})
		if len(loops) == 0 || nested || inLoops != mentions(fn.body, v) {
			continue
		}
		isOld := func(s *stmt) bool { return s.kind == stmtDeclare && s.v == v }
		fn.body = slices.DeleteFunc(fn.body, isOld)
		walkStmts(fn.body, func(s *stmt) {
			s.body, s.other = slices.DeleteFunc(s.body, isOld), slices.DeleteFunc(s.other, isOld)
		})
		for _, loop := range loops {
			loop.init[0] = &stmt{kind: stmtDeclare, pos: loop.pos, v: v, x: loop.init[0].x.args[1]}
		}
	}
}

// stepOf returns the operator and amount if x is v += amount or v -= amount.
func stepOf(x *expr) (token.Token, *expr) {
	if x.assigned() == nil {
		return token.ILLEGAL, nil
	}
	return stepIn(x.args[1])
}

func stepIn(value *expr) (token.Token, *expr) {
	if value.op == opConvert {
		value = value.args[0]
	}
	isSum := (value.op == opBinary || value.op == opOffset) && (value.tok == token.ADD || value.tok == token.SUB)
	if isSum && unwidened(value.args[0]).op == opCurrent {
		return value.tok, value.args[1]
	}
	return token.ILLEGAL, nil
}

func stepsByOne(x *expr, direction token.Token) bool {
	tok, amount := stepOf(x)
	return tok == direction && amount.isInt(1)
}

// isSignedCounter reports whether v is a C int that counts through a loop or
// an array. It may be held in more bits, since C does not define its overflow.
func isSignedCounter(fn *function, v *variable) bool {
	steps := slices.ContainsFunc(v.sources, func(x *expr) bool { tok, _ := stepIn(x); return tok != token.ILLEGAL })
	if v.typ != tInt32 || v.param || !v.private() || !steps {
		return false
	}
	testsAndSteps := func(s *stmt) bool { return s.kind == stmtLoop && s.x.mentions(v) > 0 && s.post.mentions(v) > 0 }
	return anyStmt(fn.body, testsAndSteps) ||
		anyExpr(fn.body, func(x *expr) bool { return x.op == opOffset && addsUp(x.args[1], v) })
}

// addsUp reports whether v is a term or factor of the index x.
func addsUp(x *expr, v *variable) bool {
	x = unwidened(x)
	if isRingOp(x) {
		return addsUp(x.args[0], v) || addsUp(x.args[1], v)
	}
	return x.v == v || x.assigned() == v
}

func isRingOp(x *expr) bool {
	return x.op == opBinary && (x.tok == token.ADD || x.tok == token.SUB || x.tok == token.MUL)
}

// exitsEarly reports whether anything but its condition can end the loop.
func exitsEarly(loop *stmt) bool {
	inner := map[*stmt]bool{}
	return anyStmt(loop.body, func(s *stmt) bool {
		inner[s] = true
		ownContinue := s.kind == stmtContinue && s.target == loop
		return s.kind == stmtReturn || s.target != nil && !inner[s.target] && !ownContinue
	})
}

// tripCount converts the bound of a loop to int. A size_t beyond the range of
// int would turn negative and skip the loop, so it is capped.
func tripCount(bound *expr) *expr {
	bound = unwidened(bound)
	if tInt.holds(bound.typ) || bound.fits(tInt) || bound.op == opVar && bound.v.heldAsInt {
		return convert(bound, tInt)
	}
	limit := intConst(bound.typ, 1<<63-1)
	if bound.op == opConst {
		return convert(limit, tInt)
	}
	return convert(goCall(bound.typ, "", "min", bound, limit), tInt)
}

// replaceCountdown rewrites while (n--), and for (; n > 0; n--) with a body
// that ignores n, provided that nothing needs n afterwards.
func replaceCountdown(fn *function, loop *stmt) {
	cond := loop.x
	if cond.op != opBinary || cond.tok != token.NEQ && cond.tok != token.GTR || !cond.args[1].isInt(0) {
		return
	}
	tested, post := cond.args[0], loop.post
	n, inHead := tested.v, 2
	switch {
	case tested.yieldsOld && stepsByOne(tested, token.SUB):
		n, inHead = tested.assigned(), 1
	case n != nil && mentions(loop.body, n) == 0 && post.mentions(n) == 1:
		if post = withoutStep(post, n, token.SUB); post.mentions(n) > 0 {
			return
		}
	default:
		return
	}
	neverZero := n.typ.signed && cond.tok == token.NEQ && (n.typ.size < tInt32.size || exitsEarly(loop))
	reads := mentions([]*stmt{loop}, n) - mentions(loop.init, n) - inHead
	if n.typ.kind != kindInt || !n.private() || neverZero || assigns(loop.body, n) ||
		post.mentions(n) > 0 || liveAfter(fn, loop, n) ||
		reads > 0 && !n.typ.signed && n.typ.size == tInt.size && exitsEarly(loop) {
		return
	}

	i := &variable{name: "i", typ: tInt, pos: loop.pos, order: n.order}
	zero, one := intConst(tInt, 0), intConst(tInt, 1)
	count, direction := tripCount(use(n)), token.ADD
	i.init, loop.x = zero, node(opBinary, tBool, token.LSS, use(i), count)
	if reads > 0 {
		i.init, direction = node(opBinary, tInt, token.SUB, count, one), token.SUB
		loop.x = node(opBinary, tBool, token.GEQ, use(i), zero)
		// The body's n becomes a counter held as an int.
		i.typ, i.heldAsInt = n.typ, true
		walkExprs(loop.body, func(x *expr) {
			if x.v == n {
				x.v = i
			}
		})
	}
	current := &expr{op: opCurrent, typ: tInt, target: use(i)}
	step := node(opAssign, tInt, 0, use(i), node(opBinary, tInt, direction, current, one))
	i.sources = []*expr{i.init, step.args[1]}
	loop.init = append(loop.init, &stmt{kind: stmtDeclare, pos: loop.pos, v: i, x: i.init})
	if loop.post = step; post != nil {
		loop.post = node(opComma, tInt, 0, post, step)
	}
}

// withoutStep removes n++ or n-- from a list of effects.
func withoutStep(x *expr, n *variable, direction token.Token) *expr {
	if x != nil && x.op == opComma {
		first, rest := withoutStep(x.args[0], n, direction), withoutStep(x.args[1], n, direction)
		if first == nil {
			return rest
		} else if rest == nil {
			return first
		}
		return node(opComma, x.typ, 0, first, rest)
	}
	if x.assigned() == n && stepsByOne(x, direction) {
		return nil
	}
	return x
}

// liveAfter reports whether code may read v once loop is over: code below the
// loop, or any on a later trip of an outer loop that does not declare v anew.
func liveAfter(fn *function, loop *stmt, v *variable) (live bool) {
	inside, passed := map[*stmt]bool{}, false
	walkStmts([]*stmt{loop}, func(s *stmt) { inside[s] = true })
	declares := func(s *stmt) bool { return s.kind == stmtDeclare && s.v == v }
	walkStmts(fn.body, func(s *stmt) {
		switch {
		case inside[s]:
			passed = true
		case passed:
			live = live || s.x.mentions(v)+s.post.mentions(v) > 0
		case s.kind == stmtLoop && anyStmt(s.body, func(t *stmt) bool { return t == loop }):
			live = live || !anyStmt(s.body, declares)
		}
	})
	return live
}

// orderPointerTest turns p != end into p < end when p moves up by one on each
// trip: were p beyond end, the loop would run off its array.
func orderPointerTest(loop *stmt) {
	if loop.x.op != opBinary || loop.x.tok != token.NEQ || loop.x.args[0].op != opPosition || exitsEarly(loop) {
		return
	}
	p, end := loop.x.args[0].args[0].v, loop.x.args[1]
	if p == nil || end.hasEffects() {
		return
	}
	assignsEnd := func(x *expr) bool { return x.assigned() != nil && end.mentions(x.assigned()) > 0 }
	movesEnd := anyExpr([]*stmt{{body: loop.body, post: loop.post}}, assignsEnd)
	movesInLoop := func(s *stmt) bool { return s.kind == stmtLoop && assigns([]*stmt{s}, p) }
	if onlyStep(loop, p) != nil && !movesEnd && !anyStmt(loop.body, movesInLoop) {
		loop.x.tok = token.LSS
	}
}

// widenUnsignedCounter holds the i of for (size_t i = 0; i < n; i++) in an int.
// It stays between its start and n, so it never wraps.
func widenUnsignedCounter(loop *stmt) {
	if loop.x.op != opBinary || loop.x.tok != token.LSS || len(loop.init) == 0 {
		return
	}
	i, first := loop.x.args[0].v, loop.init[0]
	if i == nil || first.v != i || first.x == nil ||
		i.typ.kind != kindInt || i.typ.signed || i.typ.size < tInt32.size || !i.private() {
		return
	}
	// Several loops may share a variable, so judge all of its assignments.
	for _, source := range i.sources {
		tok, amount := stepIn(source)
		if (tok != token.ADD || !amount.isInt(1)) && !isSmall(source) {
			return
		}
	}
	steps := 0
	loop.post.walk(func(x *expr) {
		if x.assigned() == i {
			steps++
		}
	})
	if steps != 1 || assigns(loop.body, i) || loop.x.args[1].hasEffects() || i.init == nil && i.typ.size < tInt.size {
		return
	}
	i.heldAsInt = true
	loop.x = node(opBinary, tBool, token.LSS, convert(use(i), tInt), tripCount(loop.x.args[1]))
}

// isSmall reports whether the unsigned x is certainly within the range of int.
func isSmall(x *expr) bool {
	x = unwidened(x)
	if x.op == opBinary && x.tok == token.ADD {
		return isSmall(x.args[0]) && isSmall(x.args[1])
	}
	return x.fits(tInt32) && !x.isNegative() ||
		x.op == opVar && !x.typ.signed && (x.v.heldAsInt || x.typ.size < tInt.size)
}
