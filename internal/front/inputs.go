package front

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
)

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
	return t.isOuter(v) && (isGlobal(v) || t.outer.escapes[v])
}

// input returns the input that the driver evaluates as the Go expression expr.
func (t *translator) input(k ir.Kind, name, expr string) *ir.Value {
	o := t.outer
	if o.inputs[expr] == nil {
		o.inputs[expr] = t.Input(ir.Scalar(k))
		o.Inputs = append(o.Inputs, form.Binding{Name: name, Expr: expr})
	}
	return o.inputs[expr]
}

// length returns an input that is a length, a capacity or an extent.
func (t *translator) length(name, expr string) *ir.Value {
	v := t.input(ir.I64, name, expr)
	v.Data = []int64{0, 1 << 56}
	return v
}

// base returns the input for an array that reaches extent bytes from expr, and whose elements have a size.
func (t *translator) base(name, expr, extent string, size int64) *ir.Value {
	known := t.outer.inputs[expr] != nil
	v := t.input(ir.Ptr, name, expr)
	if !known {
		t.setExtent(v, extent)
		t.outer.Inputs[v.Imm].Array = form.Array{Element: size, Length: -1, Capacity: -1}
	}
	return v
}

// variableAt returns the input for the address of a variable.
func (t *translator) variableAt(name, address string, typ types.Type) *ir.Value {
	return t.base(name, "kerngenPointer("+address+")", fmt.Sprintf("int64(%d)", t.size(typ)), t.size(typ))
}

// sliceAt returns the leaves of a slice or string outside the loop.
func (t *translator) sliceAt(base, length, capacity *ir.Value) value {
	array := &t.outer.Inputs[base.Imm].Array
	array.Length, array.Capacity = int(length.Imm), int(capacity.Imm)
	return value{base, t.Int(0), t.True(), length, capacity}
}

func (t *translator) setExtent(base *ir.Value, extent string) {
	reach := t.length(t.outer.Inputs[base.Imm].Name+"Bytes", extent)
	t.outer.Inputs[base.Imm].Extent = int(reach.Imm)
}

// noteVariable records that an input is the value or the address of a place in a variable.
func (t *translator) noteVariable(input *ir.Value, p place, address bool) {
	if in := &t.outer.Inputs[input.Imm]; p.variable != nil {
		in.Variable, in.Address = t.outer.nameOf(p.variable), address
	}
}

// bindOuter returns the leaves of a number, slice or pointer outside the loop.
func (t *translator) bindOuter(p place) value {
	leaves := t.inputsOf(p)
	t.noteVariable(leaves[0], p, false)
	return leaves
}

func (t *translator) inputsOf(p place) value {
	name := p.name()
	if t.outer.isOpaque(p.typ) {
		p.expr, p.title = fmt.Sprintf("kerngenCast[%s](%s)", t.typeArgText(), p.expr), name
	}
	if k := t.kind(p.typ); k != ir.Void {
		return value{t.input(k, name, fmt.Sprintf("%s(%s)", k, p.expr))}
	}
	if t.is(p.typ, types.IsComplex) {
		k := t.leaves(p.typ)[0]
		whole := fmt.Sprintf("complex%d(%s)", 2*k.Bits(), p.expr)
		return value{t.input(k, name+"Re", "real("+whole+")"), t.input(k, name+"Im", "imag("+whole+")")}
	}
	if pointer, ok := t.under(p.typ).(*types.Pointer); ok {
		base := t.variableAt(name, p.expr, pointer.Elem())
		t.outer.origins[base] = p
		return value{base, t.Int(0), t.True()}
	}
	t.leaves(p.typ) // refuses what is no slice or string
	length := t.length(name+"Len", "int64(len("+p.expr+"))")
	if t.is(p.typ, types.IsString) {
		base := t.base(name, "kerngenBytes(string("+p.expr+"))", "int64(len("+p.expr+"))", 1)
		return t.sliceAt(base, length, length)
	}
	size := t.size(t.element(p.typ))
	base := t.base(name, "kerngenData("+p.expr+")", fmt.Sprintf("int64(len(%s)) * %d", p.expr, size), size)
	t.outer.origins[base], t.outer.capacities[base] = p, fmt.Sprintf("int64(cap(%s)) * %d", p.expr, size)
	return t.sliceAt(base, length, t.length(name+"Cap", "int64(cap("+p.expr+"))"))
}

// reachCapacity notes that the loop reslices an outer slice, and so may touch
// it past its length. A base that is carried or chosen may be any of them.
func (t *translator) reachCapacity(base *ir.Value) {
	byID := func(a, b *ir.Value) int { return a.ID - b.ID }
	for _, input := range slices.SortedFunc(maps.Keys(t.outer.capacities), byID) {
		if input == base || base.Op != ir.OpInput && base.Op != ir.OpLoad {
			t.setExtent(input, t.outer.capacities[input])
			t.outer.Inputs[input.Imm].Array.Resliced = true
		}
	}
}

// need adds a condition under which the driver may evaluate the inputs.
func (o *outer) need(format string, args ...any) {
	if cond := fmt.Sprintf(format, args...); !slices.Contains(o.Needs, cond) {
		o.Needs = append(o.Needs, cond)
	}
}
