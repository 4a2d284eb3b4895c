package front

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// outer ties the outermost loop to the function around it.
type outer struct {
	*Kernel
	ir.Site
	loop       *Loop
	carries    map[*types.Var]bool
	inputs     map[string]*ir.Value // by Go expression
	origins    map[*ir.Value]place  // the slice or pointer behind each base
	capacities map[*ir.Value]string // the extent of each slice up to its capacity
}

// root translates a loop as it stands at the top of its body.
func (t *translator) root(l *Loop) *ir.Site {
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
	var carried []place
	for _, v := range slices.SortedFunc(maps.Keys(parts.assigned), func(a, b *types.Var) int { return cmp.Compare(a.Pos(), b.Pos()) }) {
		if t.isOuter(v) && !t.inMemory(v) {
			carried = t.carryOuter(loop, t.variable(v), carried)
		}
	}
	t.outer.carries = parts.assigned
	stay := parts.cond()
	if store := loop.Body.Find((*ir.Value).Writes); store != nil {
		// The driver evaluates the condition once more than the source does.
		ir.Refuse(store.Pos, "the loop's condition stores to memory; move that into the body")
	}
	t.Effect(ir.OpBreak, t.Op(ir.OpNot, stay))
	t.within(&target{kind: breakTarget, label: l.label, leaves: true}, func() { t.iteration(parts, l.label) })
	if !t.live() {
		ir.Refuse(l.Pos, "the loop never reaches a second iteration")
	}

	nexts := []*ir.Value{t.OpImm(ir.OpAdd, loop.Counter(), 1)}
	for _, p := range carried {
		out := ir.Binding{Name: p.name(), Expr: p.expr, Type: t.outer.typeText(p.typ), Leaves: 1}
		if out.Remainder = t.element(p.typ) != nil; out.Remainder {
			nexts = append(nexts, t.nextLength(p, loop.Body.Params[len(nexts)]))
		} else {
			nexts, out.Leaves = append(nexts, t.read(p)...), len(t.leaves(p.typ))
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

// isOuter reports whether v is declared outside the body of the outermost loop.
func (t *translator) isOuter(v *types.Var) bool {
	switch {
	case t.outer == nil:
		return false
	case isGlobal(v):
		return true
	case len(t.calls) > 0:
		return false
	}
	if plain, ok := t.outer.loop.stmt.(*ast.ForStmt); ok {
		return v.Pos() < plain.Body.Pos()
	}
	return v.Pos() < t.outer.loop.Pos
}

func isGlobal(v *types.Var) bool { return v.Pkg() != nil && v.Parent() == v.Pkg().Scope() }

// inMemory reports whether a pointer or slice could reach an outer variable.
func (t *translator) inMemory(v *types.Var) bool {
	return t.isOuter(v) && (isGlobal(v) || t.outer.exposed[v])
}

// input returns the input that the driver evaluates as the Go expression expr.
func (t *translator) input(k ir.Kind, name, expr string) *ir.Value {
	o := t.outer
	if o.inputs[expr] == nil {
		o.inputs[expr] = t.Input(ir.Scalar(k))
		o.Inputs = append(o.Inputs, ir.Binding{Name: name, Expr: expr})
	}
	return o.inputs[expr]
}

// length returns an input that is a length, a capacity or an extent.
func (t *translator) length(name, expr string) *ir.Value {
	v := t.input(ir.I64, name, expr)
	v.Data = []int64{0, 1 << 56}
	return v
}

// base returns the input for an array that reaches extent bytes from expr.
func (t *translator) base(name, expr, extent string) *ir.Value {
	known := t.outer.inputs[expr] != nil
	v := t.input(ir.Ptr, name, expr)
	if !known {
		t.setExtent(v, extent)
	}
	return v
}

func (t *translator) setExtent(base *ir.Value, extent string) {
	reach := t.length(t.outer.Inputs[base.Imm].Name+"Bytes", extent)
	t.outer.Inputs[base.Imm].Extent = int(reach.Imm)
}

// bindOuter returns the leaves of a number, slice or pointer outside the loop.
func (t *translator) bindOuter(p place) value {
	name := p.name()
	if k := t.kind(p.typ); k != ir.Void {
		return value{t.input(k, name, fmt.Sprintf("%s(%s)", k, p.expr))}
	}
	if t.is(p.typ, types.IsComplex) {
		k := t.leaves(p.typ)[0]
		whole := fmt.Sprintf("complex%d(%s)", 2*k.Bits(), p.expr)
		return value{t.input(k, name+"Re", "real("+whole+")"), t.input(k, name+"Im", "imag("+whole+")")}
	}
	if pointer, ok := t.under(p.typ).(*types.Pointer); ok {
		base := t.base(name, "kerngenPointer("+p.expr+")", fmt.Sprintf("int64(%d)", t.size(pointer.Elem())))
		t.outer.origins[base] = p
		return value{base, t.Int(0), t.True()}
	}
	t.leaves(p.typ) // refuses what is no slice or string
	length := t.length(name+"Len", "int64(len("+p.expr+"))")
	if t.is(p.typ, types.IsString) {
		base := t.base(name, "kerngenBytes(string("+p.expr+"))", "int64(len("+p.expr+"))")
		return value{base, t.Int(0), t.True(), length, length}
	}
	size := t.size(t.element(p.typ))
	base := t.base(name, "kerngenData("+p.expr+")", fmt.Sprintf("int64(len(%s)) * %d", p.expr, size))
	t.outer.origins[base], t.outer.capacities[base] = p, fmt.Sprintf("int64(cap(%s)) * %d", p.expr, size)
	return value{base, t.Int(0), t.True(), length, t.length(name+"Cap", "int64(cap("+p.expr+"))")}
}

// reachCapacity notes that the loop reslices an outer slice, and so may touch
// it past its length. A base that is carried or chosen may be any of them.
func (t *translator) reachCapacity(base *ir.Value) {
	for _, input := range slices.SortedFunc(maps.Keys(t.outer.capacities), func(a, b *ir.Value) int { return a.ID - b.ID }) {
		if input == base || base.Op != ir.OpInput && base.Op != ir.OpLoad {
			t.setExtent(input, t.outer.capacities[input])
		}
	}
}

// need adds a condition under which the driver may evaluate the inputs.
func (o *outer) need(format string, args ...any) {
	if cond := fmt.Sprintf(format, args...); !slices.Contains(o.Needs, cond) {
		o.Needs = append(o.Needs, cond)
	}
}
