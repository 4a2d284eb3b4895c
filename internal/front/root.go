package front

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
)

// outer ties the outermost loop to the function around it.
type outer struct {
	*Kernel
	form.Site
	loop       *Loop
	carries    map[*types.Var]bool
	inputs     map[string]*ir.Value // by Go expression
	origins    map[*ir.Value]place  // the slice or pointer behind each base
	capacities map[*ir.Value]string // the extent of each slice up to its capacity
}

// root translates a loop as it stands at the top of its body.
func (t *translator) root(l *Loop) *form.Site {
	t.at(l.stmt)
	var parts loopParts
	if plain, ok := l.stmt.(*ast.ForStmt); ok {
		parts = t.threeClause(plain)
		if plain.Cond != nil {
			t.outer.Cond = t.outer.text(plain.Cond)
		}
	} else {
		parts = t.resumeRange(l)
	}

	loop := t.openLoop()
	loop.Body.Constant = constantCount(t.info, l.stmt)
	var carried []place
	byPos := func(a, b *types.Var) int { return cmp.Compare(a.Pos(), b.Pos()) }
	for _, v := range slices.SortedFunc(maps.Keys(parts.assigned), byPos) {
		switch {
		case !t.isOuter(v) || t.inMemory(v):
		case t.outer.isPrivate(v, l):
			t.set(leafKey{variable: v}, t.zero(v.Type())[0])
			t.outer.Private = append(t.outer.Private, t.outer.nameOf(v))
		default:
			carried = t.carryOuter(loop, t.variable(v), carried)
		}
	}
	t.outer.carries = parts.assigned
	stay := parts.cond()
	if store := loop.Body.Find((*ir.Value).Writes); store != nil {
		// The driver evaluates the condition once more than the source does.
		diag.Refuse(store.Pos, "the loop's condition stores to memory; move that into the body")
	}
	t.Effect(ir.OpBreak, t.Op(ir.OpNot, stay))
	t.within(&target{kind: breakTarget, label: l.label, leaves: true}, func() { t.iteration(parts, l.label) })
	if !t.live() {
		diag.Refuse(l.Pos, "the loop never reaches a second iteration")
	}

	nexts := []*ir.Value{t.OpImm(ir.OpAdd, loop.Counter(), 1)}
	for _, p := range carried {
		out := form.Binding{Name: p.name(), Expr: p.expr, Leaves: 1, Variable: t.outer.nameOf(p.variable)}
		if out.Remainder = t.element(p.typ) != nil; out.Remainder {
			nexts = append(nexts, t.nextLength(p, loop.Body.Params[len(nexts)]))
		} else {
			nexts, out.Leaves, out.Type = append(nexts, t.read(p)...), len(t.leaves(p.typ)), t.conversion(p)
		}
		t.outer.Outputs = append(t.outer.Outputs, out)
	}
	t.at(l.stmt)
	results := t.Close(nexts...)
	t.outer.Func = t.Return(results...)
	return &t.outer.Site
}

// carryOuter makes params of the numbers in a variable that the loop assigns.
func (t *translator) carryOuter(loop *ir.Value, p place, carried []place) []place {
	if element := t.element(p.typ); element != nil && t.holdsNumbers(element) {
		t.carrySlice(loop, p)
		return append(carried, p)
	}
	switch t.under(p.typ).(type) {
	case *types.Struct:
		if isTypeParam(types.Unalias(p.typ)) {
			break // Go selects no field of such a variable
		}
		for i := range t.under(p.typ).(*types.Struct).NumFields() {
			if field := t.field(p, i); field.expr != "" {
				carried = t.carryOuter(loop, field, carried)
			}
		}
	case *types.Basic:
		if t.is(p.typ, types.IsNumeric|types.IsBoolean) {
			for i, init := range t.read(p) {
				t.set(leafKey{p.variable, p.path, i}, t.Carry(loop, init))
			}
			carried = append(carried, p)
		}
	}
	return carried
}

// resumeRange returns the parts of the outermost loop if it is a range loop,
// whose operand and index the copied function keeps in variables.
func (t *translator) resumeRange(l *Loop) loopParts {
	s := l.stmt.(*ast.RangeStmt)
	x, array := t.rangeOperand(s)
	hidden := func(name string, typ types.Type) place {
		v := types.NewVar(l.start-1, nil, name, types.Default(typ))
		return t.variable(v)
	}
	operand, index := hidden(l.operandName(), t.info.TypeOf(x)), hidden(l.indexName(), types.Typ[types.Int])
	operand.title = types.ExprString(x)
	// A slice variable that the loop leaves alone stands for its own copy.
	if name, ok := ast.Unparen(x).(*ast.Ident); ok && t.element(operand.typ) != nil {
		if v, isVar := t.info.Uses[name].(*types.Var); isVar && !t.assignedIn(s)[v] {
			operand = t.variable(v)
		}
	}
	var count *ir.Value
	switch {
	case array != nil:
		count, t.outer.Cond = t.Int(array.Len()), fmt.Sprintf("%s < len(%s)", index.expr, operand.expr)
	case t.is(operand.typ, types.IsInteger):
		index = hidden(l.indexName(), operand.typ)
		count, t.outer.Cond = t.read(operand)[0], index.expr+" < "+operand.expr
		markNonNegative(count) // the body has been entered
	default:
		count, t.outer.Cond = t.read(operand)[refLen], fmt.Sprintf("%s < len(%s)", index.expr, operand.expr)
	}
	index.title = "index"
	markNonNegative(t.read(index)[0])
	return t.ranging(s, index, count, operand)
}

func markNonNegative(input *ir.Value) {
	if input.Kind().IsSigned() {
		input.Data = []int64{0, input.Kind().Greatest()}
	}
}
