package cinline

import (
	"cmp"
	"slices"

	"github.com/dave/jennifer/jen"
)

// A line is one Go statement.
type line struct {
	code   jen.Code
	simple bool  // it may stand in the header of a for
	isIf   bool  // it may follow an else
	step   *expr // the plain assignment to a private variable that it is, if any
}

// waiting holds the x++ effects that follow the current full expression.
type waiting struct {
	full  *expr
	block *[]line
	steps []*expr
}

// An emitter writes the body of one function.
type emitter struct {
	*program
	waiting
	block     *[]line
	declared  []string // names that the open blocks hold
	enclosing []*stmt
	labels    map[*stmt]string
	labelSet  names
	current   value // what opCurrent stands for
	inIndex   bool
	inHeader  bool
	callsOnce bool
}

func newEmitter(p *program) *emitter {
	return &emitter{program: p, block: new([]line), labels: map[*stmt]string{}, labelSet: names{}}
}

func (e *emitter) emit(code jen.Code) { *e.block = append(*e.block, line{code: code}) }

func (e *emitter) emitSimple(code jen.Code) {
	*e.block = append(*e.block, line{code: code, simple: true})
}

func codes(lines []line) (list []jen.Code) {
	for _, l := range lines {
		list = append(list, l.code)
	}
	return list
}

// openBlock collects what emit writes. Its names stay taken until they are released.
func (e *emitter) openBlock(emit func()) (lines []line, held []string) {
	outer, outerNames := e.block, e.declared
	e.block, e.declared = &lines, nil
	emit()
	held = e.declared
	e.block, e.declared = outer, outerNames
	return lines, held
}

func (e *emitter) release(held []string) {
	for _, name := range held {
		delete(e.names, name)
	}
}

func (e *emitter) linesOf(emit func()) []line {
	lines, held := e.openBlock(emit)
	e.release(held)
	return lines
}

func (e *emitter) blockOf(emit func()) []jen.Code { return codes(e.linesOf(emit)) }

func (e *emitter) declareName(cName string) string {
	name := e.names.declare(cName)
	e.declared = append(e.declared, name)
	return name
}

func (e *emitter) nameVariable(v *variable) {
	if v.base == nil {
		v.goName = e.declareName(v.name)
	}
	if v.moves && v.base == nil {
		v.offsetName = e.declareName(camel(v.name) + "At")
	} else if v.moves {
		v.offsetName = e.declareName(v.name)
	}
}

func (e *emitter) functionBody(fn *function) []jen.Code {
	return e.blockOf(func() {
		for _, p := range fn.params {
			e.nameVariable(p)
		}
		for _, p := range fn.params {
			if p.moves && !p.takesOffset {
				e.emit(jen.Id(p.offsetName).Op(":=").Lit(0))
			}
		}
		e.statements(fn.body)
		if fn.result != tVoid && !leaves(fn.body) {
			e.emit(jen.Panic(jen.Lit(fn.goName + " ended without a result")))
		}
	})
}

func (e *emitter) statements(list []*stmt) {
	for _, s := range list {
		switch s.kind {
		case stmtExpr:
			e.fullExpression(s.x, func() { e.effect(s.x) })
		case stmtDeclare:
			e.fullExpression(s.x, func() { e.declare(s.v, s.x) })
		case stmtIf:
			e.ifElse(s.x, func() { e.statements(s.body) }, func() { e.statements(s.other) })
		case stmtLoop:
			e.loop(s)
		case stmtOnce:
			e.breakable(s, func() *jen.Statement {
				return jen.Switch().Block(jen.Default().Block(e.blockOf(func() { e.statements(s.body) })...))
			})
		case stmtSwitch:
			e.switchStatement(s)
		case stmtBreak, stmtContinue:
			e.jump(s)
		case stmtReturn:
			e.returnStatement(s.x)
		}
	}
}

func (e *emitter) returnStatement(x *expr) {
	switch {
	case x == nil:
		e.emit(jen.Return())
	case x.op == opCond:
		e.ifElse(x.args[0], func() { e.returnStatement(x.args[1]) }, func() {})
		e.returnStatement(x.args[2])
	default:
		e.emit(jen.Return(e.value(x).code))
	}
}

func (e *emitter) ifElse(cond *expr, then, otherwise func()) {
	test := e.value(cond)
	first, second := e.linesOf(then), e.linesOf(otherwise)
	if len(first) == 0 && len(second) > 0 {
		if first, second = second, nil; cond.op == opBinary && not(cond).op == opBinary && test.left != nil {
			test = infix(opposite[test.tok], *test.left, *test.right, tBool)
		} else {
			test = prefixed("!", test, tBool)
		}
	}
	code := jen.If(test.code).Block(codes(first)...)
	if len(second) == 1 && second[0].isIf {
		code.Else().Add(second[0].code)
	} else if len(second) > 0 {
		code.Else().Block(codes(second)...)
	}
	*e.block = append(*e.block, line{code: code, isIf: true})
}

// breakable emits a for or switch, under a label if a jump inside needs one.
func (e *emitter) breakable(s *stmt, build func() *jen.Statement) {
	e.enclosing = append(e.enclosing, s)
	code := build()
	e.enclosing = e.enclosing[:len(e.enclosing)-1]
	if label := e.labels[s]; label != "" {
		code = jen.Id(label).Op(":").Line().Add(code)
	}
	e.emit(code)
}

func (e *emitter) jump(s *stmt) {
	inner := e.enclosing[slices.Index(e.enclosing, s.target)+1:]
	code := jen.Break()
	if s.kind == stmtContinue {
		e.endTrip(s.target)
		inner = slices.DeleteFunc(slices.Clone(inner), func(t *stmt) bool { return t.kind != stmtLoop })
		code = jen.Continue()
	}
	if len(inner) > 0 {
		if e.labels[s.target] == "" {
			e.labels[s.target] = e.labelSet.declareField(cmp.Or(s.target.label, "loop"))
		}
		code.Id(e.labels[s.target])
	}
	e.emit(code)
}

func (e *emitter) switchStatement(s *stmt) {
	tag := e.value(s.x)
	e.breakable(s, func() *jen.Statement {
		var clauses []jen.Code
		for i, clause := range s.body {
			var values []jen.Code
			for _, x := range clause.values {
				values = append(values, e.value(x).code)
			}
			head := jen.Case(values...)
			if clause.isDefault {
				head = jen.Default()
			}
			clauses = append(clauses, head.Block(e.blockOf(func() {
				body := clause.body
				if last := len(body) - 1; last >= 0 && body[last].kind == stmtBreak && body[last].target == s {
					body = body[:last]
				}
				if e.statements(body); !leaves(clause.body) && i < len(s.body)-1 {
					e.emit(jen.Fallthrough())
				}
			})...))
		}
		return jen.Switch(tag.typed()).Block(clauses...)
	})
}
