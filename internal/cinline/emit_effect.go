package cinline

import (
	"go/token"

	"github.com/dave/jennifer/jen"
)

// This file turns what C does inside expressions into Go statements.

// fullExpression emits one of C's full expressions. An x++ within it may wait
// until the end, which gives dst[k] = v; k++.
func (e *emitter) fullExpression(x *expr, emit func()) {
	outer := e.waiting
	e.waiting = waiting{full: x, block: e.block}
	emit()
	steps := e.steps
	e.waiting = outer
	for _, step := range steps {
		e.effect(step)
	}
}

// settle emits the statements for an assignment, comma or ?: at the top of x,
// and returns a plain expression for its value.
func (e *emitter) settle(x *expr) *expr {
	switch x.op {
	case opComma:
		e.effect(x.args[0])
		return e.settle(x.args[1])
	case opCond:
		result := temporaryFor("choice", x.typ)
		if first := x.args[2]; first.op == opConst && x.args[1].op != opCond {
			e.declare(result, first)
			cond := e.value(x.args[0])
			e.emit(jen.If(cond.code).Block(e.blockOf(func() { e.assign(use(result), x.args[1]) })...))
		} else {
			e.declare(result, nil)
			e.assign(use(result), x)
		}
		return use(result)
	case opAssign:
		return retyped(e.settleAssignment(x), x.typ)
	}
	return x
}

func temporaryFor(name string, t *ctype) *variable {
	isPointer := t.kind == kindPointer
	return &variable{name: name, typ: t, pointerForm: pointerForm{many: isPointer, moves: isPointer}}
}

func (e *emitter) settleAssignment(x *expr) *expr {
	target, v := x.args[0], x.assigned()
	kept := temporaryFor("old", x.typ)
	switch {
	case target.isLocal() && !x.yieldsOld:
		e.effect(x)
		return target
	case target.isLocal() && v.private() && e.waiting.block == e.block && e.full.mentions(v) == 1:
		e.steps = append(e.steps, x)
		return target
	case target.isLocal():
		if kept.heldAsInt = v.heldAsInt; v.many {
			if kept.base = v.base; v.base == nil {
				kept.base = v
			}
		}
		e.declare(kept, target)
		e.effect(x)
	case x.yieldsOld:
		e.update(target, true, func(place value) {
			e.declare(kept, &expr{op: opCurrent, typ: x.typ, target: target})
			e.store(place, e.value(x.args[1]))
		})
	default:
		kept.name = "stored"
		e.update(target, true, func(place value) {
			e.declare(kept, x.args[1])
			e.store(place, e.value(use(kept)))
		})
	}
	return use(kept)
}

// effect emits x and discards its value.
func (e *emitter) effect(x *expr) {
	switch x.op {
	case opAssign:
		before := len(*e.block)
		e.assign(x.args[0], x.args[1])
		if v := x.assigned(); v != nil && v.private() && len(*e.block) == before+1 && !x.args[1].hasEffects() {
			(*e.block)[before].step = x
		}
	case opCall:
		e.emitSimple(e.call(x).code)
	case opCond:
		e.choose(x, e.effect)
	case opLogical:
		cond := x.args[0]
		if x.tok == token.LOR {
			cond = not(cond)
		}
		e.ifElse(cond, func() { e.effect(x.args[1]) }, func() {})
	default:
		if x.op == opGoCall && x.typ == tVoid {
			e.emitSimple(e.goCall(x).code)
			return
		}
		for _, arg := range x.args {
			if arg.hasEffects() {
				e.effect(arg)
			}
		}
	}
}

// choose hands x to finish, or each arm of it if x is a ?:.
func (e *emitter) choose(x *expr, finish func(*expr)) {
	if x.op != opCond {
		finish(x)
		return
	}
	e.ifElse(x.args[0], func() { e.choose(x.args[1], finish) }, func() { e.choose(x.args[2], finish) })
}

func (e *emitter) assign(target, x *expr) {
	readsTarget := x.contains(isCurrent)
	tok, amount := stepIn(x)
	switch {
	case target.isLocal() && target.typ.kind == kindPointer:
		e.choose(x, func(arm *expr) { e.setPointer(target.v, "=", arm) })
	case target.isLocal() && tok != token.ILLEGAL && target.typ.kind == kindInt &&
		amount.op == opConvert && amount.args[0].typ == tBool:
		e.ifElse(amount.args[0], func() { e.emit(jen.Id(target.v.goName).Op(tok.String() + tok.String())) }, func() {})
	case storedAs(target) != target.typ && tok != token.ILLEGAL && amount.isInt(1):
		e.emitSimple(jen.Id(target.v.goName).Op(tok.String() + tok.String()))
	default:
		e.update(target, readsTarget, func(place value) {
			e.choose(x, func(arm *expr) {
				if !same(arm, target) {
					e.store(place, e.as(arm, storedAs(target)))
				}
			})
		})
	}
}

// update evaluates the place target and runs write, in which opCurrent is that
// place. If its code may appear twice, the calls in it are made beforehand.
func (e *emitter) update(target *expr, twice bool, write func(place value)) {
	outerPlace, outerOnce := e.current, e.callsOnce
	e.callsOnce = twice || outerOnce
	place := e.as(target, storedAs(target))
	e.current, e.callsOnce = place, outerOnce
	e.current.current = true
	write(place)
	e.current = outerPlace
}

func (e *emitter) store(place, v value) {
	code := place.operand(token.UnaryPrec)
	switch op := v.tok.String(); {
	case v.left == nil || !v.left.current || isComparison(v.tok):
		code.Op("=").Add(v.code)
	case (v.tok == token.ADD || v.tok == token.SUB) && v.right.isInt(1):
		code.Op(op + op)
	default:
		code.Op(op + "=").Add(v.right.code)
	}
	e.emitSimple(code)
}

// declare emits the declaration of a local, whose first value x may be nil.
func (e *emitter) declare(v *variable, x *expr) {
	t := storedAs(use(v))
	switch {
	case x != nil && (x.op == opCond || x.mentions(v) > 0):
		e.declare(v, nil)
		e.assign(use(v), x)
	case t.kind == kindPointer:
		e.setPointer(v, ":=", x)
	case x == nil || x.isZero() && t != tInt && !e.inHeader:
		e.nameVariable(v)
		e.emit(jen.Var().Id(v.goName).Add(goType(t)))
	default:
		first := e.as(x, t)
		e.nameVariable(v)
		e.emitSimple(jen.Id(v.goName).Op(":=").Add(first.typed()))
	}
}
