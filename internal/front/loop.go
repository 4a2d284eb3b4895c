package front

import (
	"go/ast"
	"go/types"
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// loopParts is a for statement of any form, as steps that translate its parts.
type loopParts struct {
	cond     func() *ir.Value
	bind     func() // sets the variables of a range loop
	post     func()
	body     *ast.BlockStmt
	assigned map[*types.Var]bool
	uncopied ast.Expr // an array that range copies, but that is read where it lies
	counted  bool     // it has a post statement, so it probably ends wherever it is entered
}

// innerLoop collects the jumps out of a loop that stays a loop.
type innerLoop struct{ exits []loopExit }

type loopExit struct {
	path
	to *target
}

// threeClause returns the parts of a for statement, whose init has run.
func (t *translator) threeClause(s *ast.ForStmt) loopParts {
	parts := loopParts{cond: t.True, bind: func() {}, post: func() { t.statement(s.Post, "") },
		body: s.Body, assigned: t.assignedIn(s.Body, s.Post), counted: s.Post != nil && s.Cond != nil}
	if s.Cond != nil {
		parts.cond = func() *ir.Value { return t.scalar(s.Cond) }
	}
	return parts
}

// ranging returns the parts of a range loop, given its hidden index, its count,
// and the place of its operand if it has a value variable.
func (t *translator) ranging(s *ast.RangeStmt, index place, count *ir.Value, operand place) loopParts {
	parts := loopParts{body: s.Body, assigned: t.assignedIn(s), counted: true}
	parts.assigned[index.variable] = true
	parts.cond = func() *ir.Value { return t.Op(ir.OpLt, t.read(index)[0], count) }
	parts.post = func() { t.write(index, value{t.OpImm(ir.OpAdd, t.read(index)[0], 1)}) }
	parts.bind = func() {
		i := t.read(index)
		var places []place
		values := []value{i}
		if s.Key != nil {
			places = append(places, t.place(s.Key))
		}
		if hasValue(s) {
			t.at(s.Value)
			places = append(places, t.place(s.Value))
			values = append(values, t.read(t.index(operand, i[0], false)))
		}
		for n, p := range places {
			t.write(p, values[n])
		}
	}
	return parts
}

func hasValue(s *ast.RangeStmt) bool {
	blank, _ := s.Value.(*ast.Ident)
	return s.Value != nil && (blank == nil || blank.Name != "_")
}

// rangeOperand returns what a range loop walks, and the length of an array.
func (t *translator) rangeOperand(s *ast.RangeStmt) (operand ast.Expr, array *types.Array) {
	typ := t.info.TypeOf(s.X)
	if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok && isBytesOfString(t.info, call) {
		return call.Args[0], nil
	}
	if pointer, ok := t.under(typ).(*types.Pointer); ok {
		typ = pointer.Elem()
	}
	array, _ = t.under(typ).(*types.Array)
	switch {
	case t.is(typ, types.IsString):
		diag.Refuse(s.X.Pos(), "ranging over a string decodes runes one after another; range over []byte(s) or len(s)")
	case array == nil && t.element(typ) == nil && !t.is(typ, types.IsInteger):
		diag.Refuse(s.X.Pos(), "ranging over a %s cannot be vectorised; use a slice", typeName(typ))
	}
	return s.X, array
}

// startRange evaluates the operand of an inner range loop.
func (t *translator) startRange(s *ast.RangeStmt) loopParts {
	x, array := t.rangeOperand(s)
	operand, indexType := place{typ: t.info.TypeOf(x)}, types.Type(types.Typ[types.Int])
	var count *ir.Value
	switch {
	case array != nil:
		count = t.Int(array.Len())
		_, byValue := t.under(operand.typ).(*types.Array)
		rolled := array.Len() > maxUnroll || t.rolls != rollNone && array.Len() >= leastRolled
		if byValue && hasValue(s) && rolled {
			if operand = t.place(x); operand.ref == nil {
				operand = place{typ: operand.typ, held: t.read(operand)}
			}
		} else if _, isName := ast.Unparen(x).(*ast.Ident); hasValue(s) || !isName {
			operand.held = t.expr(x)
		}
	case t.is(operand.typ, types.IsInteger):
		count, indexType = t.scalar(x), operand.typ
	default:
		operand.held = t.expr(x)
		count = operand.held[refLen]
	}
	index := t.variable(types.NewVar(s.Pos(), nil, "index", indexType))
	t.write(index, t.zero(indexType))
	parts := t.ranging(s, index, count, operand)
	if operand.ref != nil {
		parts.uncopied = x
	}
	return parts
}

// assignedIn returns the variables whose own storage the nodes assign.
func (t *translator) assignedIn(nodes ...ast.Node) map[*types.Var]bool {
	return assignedIn(t.info, t.under, nodes...)
}

func assignedIn(info *types.Info, under func(types.Type) types.Type, nodes ...ast.Node) map[*types.Var]bool {
	assigned := map[*types.Var]bool{}
	note := func(targets ...ast.Expr) {
		for _, e := range targets {
			if v := rootVariable(info, e, under); v != nil {
				assigned[v] = true
			}
		}
	}
	for _, n := range nodes {
		if n == nil {
			continue
		}
		ast.Inspect(n, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.AssignStmt:
				note(n.Lhs...)
			case *ast.IncDecStmt:
				note(n.X)
			case *ast.RangeStmt:
				note(n.Key, n.Value)
			}
			return true
		})
	}
	return assigned
}

func (t *translator) loop(s ast.Stmt, label string) {
	var parts loopParts
	if plain, ok := s.(*ast.ForStmt); ok {
		t.statement(plain.Init, "")
		parts = t.threeClause(plain)
	} else {
		parts = t.startRange(s.(*ast.RangeStmt))
	}
	if !t.live() {
		return
	}
	trips, ok := t.constantTrips(s, parts)
	if ok && (trips <= 4 || trips*t.weight(parts.body) <= maxUnrolled) && !t.rollsUp(trips, parts.body) {
		t.within(&target{kind: breakTarget, label: label}, func() {
			for range trips {
				t.iteration(parts, label)
			}
		})
		return
	}
	if t.at(s); t.Block().Depth >= maxLoopDepth {
		diag.Refuse(s.Pos(), "loops are nested over %d deep", maxLoopDepth)
	}
	t.keepLoop(parts, label)
}

// iteration translates one pass over the body and the post statement.
func (t *translator) iteration(parts loopParts, label string) {
	if !t.live() {
		return
	}
	parts.bind()
	t.within(&target{kind: continueTarget, label: label}, func() { t.statements(parts.body.List) })
	if t.live() {
		parts.post()
	}
}

// openLoop starts a loop with no limit of its own; its condition becomes a Break.
func (t *translator) openLoop() *ir.Value {
	return t.Open(ir.OpLoop, t.Int(math.MaxInt64), t.Int(0))
}

// keepLoop translates an inner loop to a region. A jump out of it sets a flag
// that ends it, and leaves the variables' values in params of their own, so
// that the running ones keep their simple form.
func (t *translator) keepLoop(parts loopParts, label string) {
	before, around, entered := t.path, t.around, t.running()
	loop := t.openLoop()
	done := t.Carry(loop, t.False())
	t.vars = slices.Clone(t.vars)
	var carried []int
	for _, slot := range t.slotsOf(parts.assigned) {
		if before.get(slot) != nil {
			carried, t.vars[slot] = append(carried, slot), t.Carry(loop, before.vars[slot])
		}
	}

	t.around, t.cond = t.Op(ir.OpAnd, entered, t.Op(ir.OpNot, done)), t.True()
	goOn := t.Op(ir.OpAnd, t.Op(ir.OpNot, done), parts.cond())
	if !parts.counted {
		goOn = t.Op(ir.OpAnd, entered, goOn)
	}
	loop.Body.Speculative = parts.counted && !entered.Is(1)
	t.Effect(ir.OpBreak, t.Op(ir.OpNot, goOn))
	t.around = entered
	inner, top := &innerLoop{}, path{vars: slices.Clone(t.vars)}
	own := &target{kind: breakTarget, label: label, loop: inner}
	t.within(own, func() { t.iteration(parts, label) })
	if !t.live() {
		t.vars = top.vars
	}
	if parts.uncopied != nil && loop.Body.Find((*ir.Value).Writes) != nil {
		diag.Refuse(parts.uncopied.Pos(),
			"range copies this array, and the loop stores to memory; range over its address")
	}

	nexts := []*ir.Value{t.OpImm(ir.OpAdd, loop.Counter(), 1), nil}
	for _, slot := range carried {
		nexts = append(nexts, t.vars[slot])
	}
	carry := func(init, next *ir.Value) int {
		nexts = append(nexts, next)
		return int(t.Carry(loop, init).Imm)
	}
	exit, taken := path{cond: t.False()}, make([]int, len(inner.exits))
	for i, e := range inner.exits {
		exit, taken[i] = t.merge(e.cond, e.path, exit), carry(t.False(), e.cond)
	}
	nexts[1] = exit.cond
	left := map[int]int{}
	for slot, v := range before.vars {
		if v != nil && exit.get(slot) != nil && exit.vars[slot] != v {
			left[slot] = carry(v, exit.vars[slot])
		}
	}
	results := t.Close(nexts...)

	t.path, t.around = path{before.cond, slices.Clone(before.vars)}, around
	for i, slot := range carried {
		t.vars[slot] = results[2+i]
	}
	for slot, v := range before.vars {
		if i, ok := left[slot]; ok {
			v = results[i]
		}
		if v != nil && len(inner.exits) > 0 {
			t.vars[slot] = t.Op(ir.OpSelect, results[1], v, t.vars[slot])
		}
	}
	for i, e := range inner.exits {
		if e.to != own && t.live() {
			t.branch(results[taken[i]], func() { t.jumpTo(e.to) }, func() {})
		}
	}
}

// slotsOf returns the slots of some variables, in order.
func (f *frame) slotsOf(variables map[*types.Var]bool) []int {
	var slots []int
	for key, slot := range f.slots {
		if variables[key.variable] {
			slots = append(slots, slot)
		}
	}
	slices.Sort(slots)
	return slots
}
