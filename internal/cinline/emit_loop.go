package cinline

import (
	"slices"

	"github.com/dave/jennifer/jen"
)

func (e *emitter) loop(s *stmt) {
	// The last initialiser goes in the header if it sets up the counter.
	init, last := jen.Code(nil), len(s.init)-1
	e.statements(s.init[:max(last, 0)])
	if last >= 0 {
		e.inHeader = true
		lines, held := e.openBlock(func() { e.statements(s.init[last:]) })
		e.inHeader = false
		v := s.init[last].v
		isSimple := len(lines) == 1 && lines[0].simple && !s.init[last].x.contains(isComposite)
		if isSimple && (v == nil || s.x.mentions(v) > 0 && s.post.mentions(v) > 0) {
			init = lines[0].code
			defer e.release(held)
		} else {
			*e.block, e.declared = append(*e.block, lines...), append(e.declared, held...)
		}
	}

	e.breakable(s, func() *jen.Statement {
		var cond, post jen.Code
		lines := e.linesOf(func() { e.endTrip(s) })
		if len(lines) == 1 && lines[0].simple && !s.post.contains(isComposite) {
			post = lines[0].code
			defer func(x *expr) { s.post = x }(s.post)
			s.post = nil
		}
		body := e.linesOf(func() {
			if s.x != nil && !s.testsLast {
				var test value
				if len(e.linesOf(func() { test = e.value(s.x) })) == 0 {
					cond = test.code
				} else {
					e.leaveUnless(s)
				}
			}
			if e.statements(s.body); !leaves(s.body) {
				e.endTrip(s)
			}
		})
		if post == nil && cond != nil && !s.hasJump(stmtContinue) {
			post, body = takeStep(s, body)
		}
		if init == nil && post == nil {
			return jen.For(cond).Block(codes(body)...)
		}
		return jen.For(jen.Empty().Add(init), jen.Empty().Add(cond), jen.Empty().Add(post)).Block(codes(body)...)
	})
}

func isComposite(x *expr) bool { return x.op == opComposite }

// endTrip emits what C runs between two trips and a Go header cannot hold.
func (e *emitter) endTrip(loop *stmt) {
	if loop.post != nil {
		e.fullExpression(loop.post, func() { e.effect(loop.post) })
	}
	if loop.testsLast {
		e.leaveUnless(loop)
	}
}

func (e *emitter) leaveUnless(loop *stmt) {
	e.ifElse(not(loop.x), func() { e.jump(&stmt{kind: stmtBreak, target: loop}) }, func() {})
}

// takeStep moves the step of the loop's counter from the end of its body to
// the header, past any other steps that are independent of it.
func takeStep(loop *stmt, body []line) (post jen.Code, rest []line) {
	for i := len(body) - 1; i >= 0 && body[i].step != nil; i-- {
		step := body[i].step
		usesLocal := anyStmt(loop.body, func(s *stmt) bool { return s.kind == stmtDeclare && step.mentions(s.v) > 0 })
		depends := slices.ContainsFunc(body[i+1:], func(later line) bool {
			return later.step.mentions(step.assigned()) > 0 || step.mentions(later.step.assigned()) > 0
		})
		tok, _ := stepOf(step)
		if tok.IsOperator() && body[i].simple && loop.x.mentions(step.assigned()) > 0 && !usesLocal && !depends {
			post = body[i].code
			return post, slices.Delete(body, i, i+1)
		}
	}
	return nil, body
}
