package cinline

import (
	"go/token"
	"slices"
)

// A pointerForm says how Go holds a pointer variable. One that only reaches a
// single value stays a pointer. Any other is a slice and an index into it,
// which, unlike a slice alone, can move back or stand outside its array.
type pointerForm struct {
	many        bool      // it is a slice and an index
	base        *variable // the array or pointer whose slice it shares, if it needs none of its own
	moves       bool      // the index is not always zero, so it has a variable
	takesOffset bool      // a parameter whose callers pass the index too
}

// A pointerPair is two pointers that the C compares or subtracts.
type pointerPair struct {
	x, y     *expr
	equality bool
	pos      token.Position
}

// starts returns the expressions from which the pointer x is reached by
// arithmetic: variables, arrays, loads and so on.
func starts(x *expr) (list []*expr, shifted bool) {
	switch x.op {
	case opOffset:
		list, shifted = starts(x.args[0])
		return list, shifted || !x.args[1].isInt(0)
	case opCurrent:
		return starts(x.target)
	case opAssign:
		return starts(x.args[0])
	case opComma:
		return starts(x.args[1])
	case opCond:
		first, _ := starts(x.args[1])
		second, _ := starts(x.args[2])
		return append(first, second...), true
	}
	return []*expr{x}, x.op == opVar && x.v.moves
}

func isShifted(x *expr) bool {
	_, shifted := starts(x)
	return shifted
}

// origins follows x through variables to the slices that it may point into.
// With anchored set, it stops at a variable that keeps the slice it starts with.
func origins(x *expr, anchored bool) (list []*expr) {
	seen := map[*variable]bool{}
	add := func(origin *expr) {
		if !slices.ContainsFunc(list, func(y *expr) bool { return sameOrigin(origin, y) }) {
			list = append(list, origin)
		}
	}
	var follow func(*expr)
	follow = func(x *expr) {
		from, _ := starts(x)
		for _, start := range from {
			v := start.v
			if v == nil || v.global {
				add(start)
				continue
			}
			if seen[v] {
				continue
			}
			seen[v] = true
			isAnchor := v.param || anchored && v.init != nil && startsElsewhere(v.init)
			if isAnchor {
				add(start)
			}
			for _, source := range v.sources {
				if !isAnchor || source != v.init {
					follow(source)
				}
			}
		}
	}
	follow(x)
	return list
}

func sameOrigin(x, y *expr) bool { return x == y || x.v != nil && x.v == y.v || same(x, y) }

// startsElsewhere reports whether x comes from something other than a variable.
func startsElsewhere(x *expr) bool {
	from, _ := starts(x)
	return slices.ContainsFunc(from, func(start *expr) bool { return holder(start) == nil })
}

// holder returns the local pointer, or the array variable, that start names.
func holder(start *expr) *variable {
	if start.op == opDecay {
		return start.args[0].v
	}
	if start.v != nil && !start.v.global {
		return start.v
	}
	return nil
}

// choosePointerForms fills in the pointerForm of every variable.
func (p *program) choosePointerForms() {
	var changed bool
	set := func(flag *bool, to bool) {
		if to && !*flag {
			*flag, changed = true, true
		}
	}
	needSlice := func(x *expr) {
		if x == nil || x.typ.kind != kindPointer {
			return
		}
		from, _ := starts(x)
		for _, start := range from {
			if start.v != nil {
				set(&start.v.many, true)
			}
		}
	}
	for _, v := range p.globals {
		v.many = true
	}
	for changed = true; changed; {
		changed = false
		for _, fn := range p.functions {
			walkExprs(fn.body, func(x *expr) {
				for i, arg := range x.args {
					if arg != nil && (arg.op == opAssign && x.typ != tVoid || !takesOneValue(x, i)) {
						needSlice(arg)
					}
				}
			})
			walkStmts(fn.body, func(s *stmt) {
				if s.kind == stmtReturn || s.kind == stmtDeclare && s.x != nil && (s.v.many || s.x.op == opAssign) {
					needSlice(s.x)
				}
			})
			for _, v := range fn.locals {
				if v.many {
					shifted := slices.ContainsFunc(v.arguments, isShifted)
					set(&v.takesOffset, v.param && !fn.entry && shifted && looksBack(fn, v))
					set(&v.moves, v.takesOffset || slices.ContainsFunc(v.sources, isShifted))
				}
			}
		}
	}
	for _, fn := range p.functions {
		for _, v := range fn.locals {
			if v.many && !v.param {
				v.base = sharedBase(v)
			}
		}
	}
	for _, pair := range p.pairs {
		p.checkPair(pair)
	}
}

// takesOneValue reports whether a Go pointer will do as argument i of x.
func takesOneValue(x *expr, i int) bool {
	switch x.op {
	case opDeref, opIsNull, opConvert:
		return true
	case opCall:
		return !x.fn.params[i].many
	case opAssign:
		return i == 0 || x.assigned() != nil && !x.assigned().many
	}
	return false
}

func sharedBase(v *variable) *variable {
	from := origins(use(v), true)
	if len(from) != 1 {
		return nil
	}
	if base := holder(from[0]); base != nil && base.order < v.order {
		return base
	}
	return nil
}

// looksBack reports whether fn may reach below where its parameter v points.
func looksBack(fn *function, v *variable) bool {
	fromV := func(x *expr) bool {
		return slices.ContainsFunc(origins(x, false), func(origin *expr) bool { return origin.v == v })
	}
	return anyExpr(fn.body, func(x *expr) bool {
		if x.op == opCall {
			for i, param := range x.fn.params {
				if param.typ.kind == kindPointer && fromV(x.args[i]) &&
					(x.fn == fn || param.takesOffset || !isShifted(x.args[i])) && param.many {
					return true
				}
			}
		}
		return x.op == opOffset && fromV(x) && (x.tok == token.SUB || !nonNegative(x.args[1], map[*variable]bool{}))
	})
}

func nonNegative(x *expr, seen map[*variable]bool) bool {
	all := func(list []*expr) bool {
		return !slices.ContainsFunc(list, func(y *expr) bool { return !nonNegative(y, seen) })
	}
	switch {
	case x.op == opConst:
		return int64(x.bits) >= 0
	case !x.typ.signed && x.typ.size < tInt.size && x.typ.isInteger(), x.op == opCurrent:
		return true
	case x.op == opConvert && x.typ.size >= x.args[0].typ.size,
		x.op == opBinary && (x.tok == token.ADD || x.tok == token.MUL):
		return all(x.args)
	case x.op == opVar && x.v.private() && !x.v.param:
		assumed := seen[x.v]
		seen[x.v] = true
		return assumed || all(x.v.sources)
	}
	return false
}

// checkPair refuses two pointers unless their indices count from one place.
func (p *program) checkPair(pair pointerPair) {
	x, y := origins(pair.x, false), origins(pair.y, false)
	agree := len(x) == len(y) && (len(x) == 1 || !pair.equality)
	for _, origin := range x {
		mayChange := holder(origin) == nil && origin.op != opDecay && origin.op != opNull &&
			(p.storesPointers || origin.v != nil)
		same := func(other *expr) bool { return sameOrigin(origin, other) }
		agree = agree && !mayChange && slices.ContainsFunc(y, same)
	}
	// Pointers that share a base agree whatever the base came from.
	x, y = origins(pair.x, true), origins(pair.y, true)
	if !agree && (len(x) != 1 || len(y) != 1 || x[0].v == nil || x[0].v != y[0].v || x[0].v.global) {
		refuse(pair.pos, "these pointers become different slices, so they cannot be compared or subtracted; "+
			"use a length or an index")
	}
}
