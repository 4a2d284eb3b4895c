package front

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

func (t *translator) builtinName(call *ast.CallExpr) string {
	if b, ok := typeutil.Callee(t.info, call).(*types.Builtin); ok {
		return b.Name()
	}
	return ""
}

func (t *translator) call(call *ast.CallExpr) []value {
	t.at(call)
	if t.info.Types[call.Fun].IsType() {
		x := t.expr(call.Args[0])
		t.at(call)
		return []value{t.convert(t.info.TypeOf(call), t.info.TypeOf(call.Args[0]), x)}
	}
	if name := t.builtinName(call); name != "" {
		return t.builtin(name, call)
	}
	fn := typeutil.StaticCallee(t.info, call)
	if fn == nil {
		diag.Refuse(call.Pos(), "the call of %s goes through a function value or interface; "+
			"call a function of this package", types.ExprString(call.Fun))
	}
	decl := t.decls[fn.Origin()]
	if decl == nil || decl.Body == nil {
		return t.intrinsic(fn, call)
	}
	if fn.Signature().Variadic() {
		diag.Refuse(call.Pos(), "%s is variadic; give it fixed parameters", fn.Name())
	}
	unordered, stores := t.unordered, t.stores
	var args []value
	if decl.Recv != nil {
		args = append(args, t.receiver(call, fn))
	}
	args = append(args, t.list(call.Args)...)
	t.at(call)

	outerArgs := t.typeArgs
	defer func() { t.typeArgs = outerArgs }()
	t.typeArgs = t.instantiate(call, decl)
	results := t.inline(decl, args)
	if t.unordered = unordered; unordered && t.stores > stores {
		diag.Refuse(call.Pos(), "%s stores to memory, and Go leaves open whether this statement reads its other "+
			"operands before or after; call it in a statement of its own", fn.Name())
	}
	return results
}

// receiver evaluates the operand of a method call as the method wants it.
func (t *translator) receiver(call *ast.CallExpr, fn *types.Func) value {
	selector, ok := uninstantiated(call.Fun).(*ast.SelectorExpr)
	if !ok || t.info.Selections[selector].Kind() != types.MethodVal {
		diag.Refuse(call.Pos(), "a method expression cannot be vectorised; call the method on its operand")
	}
	fields := t.info.Selections[selector].Index()
	p := t.deref(t.follow(t.place(selector.X), fields[:len(fields)-1]))
	if _, wantsPointer := fn.Signature().Recv().Type().(*types.Pointer); wantsPointer {
		return t.address(p)
	}
	return t.read(p)
}

// instantiate returns the type arguments in force inside a call.
func (t *translator) instantiate(call *ast.CallExpr, decl *ast.FuncDecl) map[*types.TypeParam]types.Type {
	inside := maps.Clone(t.typeArgs)
	for param, arg := range typeArguments(t.info, call, decl) {
		inside[param] = t.under(arg)
	}
	return inside
}

// inline translates a function's body in place of a call.
func (t *translator) inline(decl *ast.FuncDecl, args []value) []value {
	switch {
	case slices.Contains(t.calls, decl):
		diag.Refuse(t.Pos, "%s calls itself; write the recursion as a loop", decl.Name.Name)
	case len(t.calls) == maxInlineDepth:
		diag.Refuse(t.Pos, "helpers are nested over %d deep", maxInlineDepth)
	}
	t.inlined++
	sig := t.info.Defs[decl.Name].(*types.Func).Signature()
	caller, pos := t.frame, t.Pos
	t.frame, t.calls = newFrame(t.running(), t.True()), append(t.calls, decl)
	defer func() { t.frame, t.calls, t.Pos = caller, t.calls[:len(t.calls)-1], pos }()

	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		params = slices.Insert(params, 0, sig.Recv())
	}
	for i, param := range params {
		t.write(t.variable(param), args[i])
	}
	t.results = slices.Collect(sig.Results().Variables())
	for _, result := range t.results {
		t.write(t.variable(result), t.zero(result.Type()))
	}
	t.within(&target{kind: returnTarget}, func() { t.statements(decl.Body.List) })
	var results []value
	for _, result := range t.results {
		results = append(results, t.read(t.variable(result)))
	}
	return results
}

func (t *translator) builtin(name string, call *ast.CallExpr) []value {
	switch name {
	case "panic":
		t.stop()
		return nil
	case "len", "cap":
		p := t.deref(t.place(call.Args[0]))
		if array, ok := t.under(p.typ).(*types.Array); ok {
			return []value{{t.Int(array.Len())}}
		}
		v := t.read(p)
		if name == "cap" && v[refBase].Op != ir.OpInput {
			diag.Refuse(call.Pos(), "cap of a row cannot be vectorised; use len")
		}
		return []value{{v[map[string]int{"len": refLen, "cap": refCap}[name]]}}
	case "min", "max":
		args := t.list(call.Args)
		if t.kind(t.info.TypeOf(call)) == ir.Void {
			break
		}
		extreme := args[0][0]
		for _, arg := range args[1:] {
			extreme = t.Op(map[string]ir.Op{"min": ir.OpMin, "max": ir.OpMax}[name], extreme, arg[0])
		}
		return []value{{extreme}}
	case "real":
		return []value{t.expr(call.Args[0])[:1]}
	case "imag":
		return []value{t.expr(call.Args[0])[1:]}
	case "complex":
		return []value{slices.Concat(t.list(call.Args)...)}
	case "clear", "copy":
		if t.element(t.info.TypeOf(call.Args[0])) != nil {
			return t.fill(call)
		}
	case "append":
		diag.Refuse(call.Pos(), "append may allocate; size the slice first, then write out[k] = v; k++")
	}
	diag.Refuse(call.Pos(), "%s cannot be vectorised here; move it out of the loop", name)
	return nil
}

// fill translates copy, or clear of a slice, as a loop over the elements. The
// guard keeps the slices of a copy apart, so that its direction does not matter.
func (t *translator) fill(call *ast.CallExpr) []value {
	var sides []place
	for _, arg := range call.Args {
		sides = append(sides, place{typ: t.info.TypeOf(arg), held: t.expr(arg)})
	}
	to, from := sides[0], sides[len(sides)-1]
	if t.at(call); len(sides) == 2 && analysis.MayBeSame(to.held[refBase], from.held[refBase]) {
		diag.Refuse(call.Pos(), "this copies within one slice; write the loop, in the direction that you mean")
	}
	count := t.Op(ir.OpMin, to.held[refLen], from.held[refLen])
	i := t.Open(ir.OpLoop, count, t.Int(0)).Counter()
	element := t.zero(t.element(to.typ))
	if len(sides) == 2 {
		element = t.read(t.index(from, i, false))
	}
	t.write(t.index(to, i, false), element)
	t.Close(t.OpImm(ir.OpAdd, i, 1))
	return []value{{count}}
}
