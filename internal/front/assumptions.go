package front

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/kerngen/kerngen/internal/generated"
)

// A fast path is made from the text of its loop and helpers, and from the meaning of the package-level names
// that this text mentions, directly or through the declarations of locals. The text is beyond the reach of the
// Go compiler. The meanings are not, so the output asserts them.

// Instance is a loop in one instantiation of its kernel.
type Instance struct {
	Loop    *Loop
	TypeArg types.Type // nil unless the kernel is generic
}

// Assumptions returns what the fast paths of some translated loops have built in.
func (k *Kernel) Assumptions(instances []Instance) generated.Assumptions {
	d := &dependencies{Kernel: k, used: newUsage()}
	for _, in := range instances {
		for s := range in.Loop.used.statements {
			d.used.statements[s] = true
		}
		for field, use := range in.Loop.used.fields {
			d.used.fields[field] |= use
		}
	}
	for _, in := range instances {
		d.typeArgs, d.seen = nil, map[visit]bool{}
		if in.TypeArg != nil {
			d.typeArgs = map[*types.TypeParam]types.Type{in.Loop.in.typeParam: in.TypeArg}
			d.addType(in.TypeArg)
		}
		d.loop(in.Loop)
	}
	// Only now is it known which fields matter.
	a := &asserter{Kernel: k, fields: d.used.fields}
	for _, c := range d.constants {
		a.constant(c)
	}
	for _, s := range d.subjects {
		a.subject(s)
	}
	return a.Assumptions
}

// dependencies collects the package-level things that some loops depend on.
type dependencies struct {
	*Kernel
	constants []*types.Const // whose values matter
	subjects  []subject      // whose types do

	used         *usage
	declarations map[types.Object]ast.Node       // of the locals outside the loop
	typeArgs     map[*types.TypeParam]types.Type // in the function being walked
	seen         map[visit]bool
}

type visit struct {
	node     ast.Node
	typeArgs string
	asCode   bool
}

// isNew reports whether this is the first such walk of n under the present type arguments.
func (d *dependencies) isNew(n ast.Node, asCode bool) bool {
	var args []string
	for param, arg := range d.typeArgs {
		args = append(args, fmt.Sprint(param, arg))
	}
	v := visit{n, strings.Join(slices.Sorted(slices.Values(args)), ";"), asCode}
	seen := d.seen[v]
	d.seen[v] = true
	return !seen
}

// loop walks a loop. The copy of the kernel runs its init statement, or evaluates the operand of its range.
func (d *dependencies) loop(l *Loop) {
	var parts []ast.Node
	switch s := l.stmt.(type) {
	case *ast.ForStmt:
		d.findDeclarations(l.in.decl, s.Body.Pos())
		parts = []ast.Node{s.Cond, s.Post, s.Body}
	case *ast.RangeStmt:
		d.findDeclarations(l.in.decl, s.Pos())
		d.declaration(s.X)
		parts = []ast.Node{s.Key, s.Value, s.Body}
	}
	for _, part := range parts {
		if part != nil {
			d.code(part)
		}
	}
}

// findDeclarations notes the syntax from which the locals of a function take their types, up to a position.
func (d *dependencies) findDeclarations(fn *ast.FuncDecl, end token.Pos) {
	d.declarations = map[types.Object]ast.Node{}
	ast.PreorderStack(fn, nil, func(n ast.Node, around []ast.Node) bool {
		if clause, ok := n.(*ast.CaseClause); ok && d.pkg.Info.Implicits[clause] != nil && len(clause.List) == 1 {
			d.declarations[d.pkg.Info.Implicits[clause]] = clause.List[0]
		}
		name, _ := n.(*ast.Ident)
		obj := d.pkg.Info.Defs[name]
		if obj == nil || obj.Pos() >= end {
			return true
		}
		switch parent := around[len(around)-1].(type) {
		case *ast.Field:
			d.declarations[obj] = parent.Type
		case *ast.TypeSpec:
			d.declarations[obj] = parent.Type
		case *ast.RangeStmt:
			d.declarations[obj] = parent.X
		case *ast.AssignStmt:
			d.declarations[obj] = parent.Rhs[min(slices.Index(parent.Lhs, ast.Expr(name)), len(parent.Rhs)-1)]
		case *ast.ValueSpec:
			if _, isConst := obj.(*types.Const); isConst && len(parent.Values) == 0 {
				d.declarations[obj] = around[len(around)-2] // it repeats an earlier line
			} else if d.declarations[obj] = parent; !isConst && parent.Type != nil {
				d.declarations[obj] = parent.Type
			}
		}
		return true
	})
}

// code walks syntax that has been translated, so that the values of its constants matter.
func (d *dependencies) code(n ast.Node) {
	if !d.isNew(n, true) {
		return
	}
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt, *ast.CaseClause:
		case ast.Stmt:
			return d.used.statements[n]
		case *ast.CallExpr:
			d.inlined(n)
			d.measured(n)
		case *ast.SelectorExpr:
			d.useFields(n, usesType)
		case *ast.StructType:
			d.addType(d.pkg.Info.TypeOf(n))
		case *ast.Ident:
			d.mention(n, true)
		}
		return true
	})
}

// inlined walks the helper that a call names, if there is one.
func (d *dependencies) inlined(call *ast.CallExpr) {
	fn := typeutil.StaticCallee(d.pkg.Info, call)
	if fn == nil || d.decls[fn.Origin()] == nil || d.decls[fn.Origin()].Body == nil {
		return
	}
	decl, outer := d.decls[fn.Origin()], d.typeArgs
	inside := typeArguments(d.pkg.Info, call, decl)
	for param, arg := range inside {
		inside[param] = d.resolve(arg)
	}
	d.typeArgs = inside
	d.code(decl)
	d.typeArgs = outer
}

// measured records the layouts that a call of unsafe.Sizeof, Alignof or Offsetof depends on.
func (d *dependencies) measured(call *ast.CallExpr) {
	builtin, ok := typeutil.Callee(d.pkg.Info, call).(*types.Builtin)
	if !ok || !strings.HasSuffix(builtin.Name(), "of") {
		return
	}
	if field, ok := ast.Unparen(call.Args[0]).(*ast.SelectorExpr); ok && builtin.Name() == "Offsetof" {
		d.useFields(field, usesOffset)
	} else {
		d.used.useStruct(d.resolve(d.pkg.Info.TypeOf(call.Args[0])), types.Type.Underlying, usesSize)
	}
}

// declaration walks syntax that the copy of the kernel evaluates for itself, and that only gives a local its type.
func (d *dependencies) declaration(n ast.Node) {
	if !d.isNew(n, false) {
		return
	}
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.ArrayType:
			if n.Len != nil {
				d.code(n.Len)
			}
		case *ast.StructType:
			d.addType(d.pkg.Info.TypeOf(n))
		case *ast.CompositeLit:
			d.literal(n)
			return false
		case *ast.CallExpr:
			d.declaration(n.Fun)
			for _, arg := range d.typingArgs(n) {
				d.declaration(arg)
			}
			return false
		case *ast.SelectorExpr:
			d.useFields(n, usesType)
			d.addMethod(n)
		case *ast.Ident:
			d.mention(n, false)
		}
		return true
	})
}

// literal walks what gives a composite literal its type. The keys may give the length of an array.
func (d *dependencies) literal(e *ast.CompositeLit) {
	if e.Type == nil {
		return
	}
	d.declaration(e.Type)
	for _, elt := range e.Elts {
		if pair, ok := elt.(*ast.KeyValueExpr); ok && isArray(d.pkg.Info.TypeOf(e)) {
			d.code(pair.Key)
		}
	}
}

// typingArgs returns the arguments on which the type of a call may depend.
func (d *dependencies) typingArgs(call *ast.CallExpr) []ast.Expr {
	switch callee := typeutil.Callee(d.pkg.Info, call).(type) {
	case *types.Builtin:
		switch callee.Name() {
		case "len", "cap", "copy":
			return nil
		case "make", "append":
			return call.Args[:1]
		}
		return call.Args
	case *types.Func:
		if callee.Origin().Signature().TypeParams().Len() > 0 {
			return call.Args
		}
	}
	return nil
}

// useFields records the fields that a selector passes through. The translator has done
// so too, unless the selector lies in a declaration or in a constant such as len(p.rows).
func (d *dependencies) useFields(e *ast.SelectorExpr, use fieldUse) {
	s := d.pkg.Info.Selections[e]
	if s == nil {
		return
	}
	typ, path := s.Recv(), s.Index()
	if s.Kind() != types.FieldVal {
		path = path[:len(path)-1]
	}
	for _, i := range path {
		if pointer, ok := typ.Underlying().(*types.Pointer); ok {
			typ = pointer.Elem()
		}
		field := typ.Underlying().(*types.Struct).Field(i)
		d.used.fields[keyOf(field)] |= use
		typ = field.Type()
	}
}

// frozen lists the packages whose functions are translated by name. Go's promise of compatibility covers them.
var frozen = []string{"math", "math/bits", "math/cmplx", "encoding/binary"}

// mention follows a name.
func (d *dependencies) mention(name *ast.Ident, inCode bool) {
	obj := d.pkg.Info.Uses[name]
	if obj == nil || obj.Pkg() == nil || obj.Parent() == nil || slices.Contains(frozen, obj.Pkg().Path()) {
		return
	}
	if obj.Parent() != obj.Pkg().Scope() {
		_, isConst := obj.(*types.Const)
		if declaration := d.declarations[obj]; declaration != nil && isConst && inCode {
			d.code(declaration)
		} else if declaration != nil {
			d.declaration(declaration)
		}
		return
	}
	switch obj := obj.(type) {
	case *types.Const:
		if inCode {
			d.constants = append(d.constants, obj)
		}
		d.subjects = append(d.subjects, d.constantSubject(obj))
	case *types.Var:
		d.subjects = append(d.subjects, subject{location{text: d.nameOf(obj)}, obj.Type(), obj})
	case *types.TypeName:
		d.addType(cmp.Or(d.pkg.Info.Instances[name].Type, obj.Type()))
	case *types.Func:
		if !inCode {
			d.addFunction(d.nameOf(obj), obj, name)
		}
	}
}

func (d *dependencies) addType(typ types.Type) {
	if s, ok := d.typeSubject(d.resolve(typ)); ok {
		d.subjects = append(d.subjects, s)
	}
}

// addMethod adds the method that a selector names, if any, as a method expression.
func (d *dependencies) addMethod(e *ast.SelectorExpr) {
	s := d.pkg.Info.Selections[e]
	if s == nil || s.Kind() == types.FieldVal {
		return
	}
	receiver := d.resolve(s.Recv())
	if types.NewMethodSet(receiver).Lookup(s.Obj().Pkg(), s.Obj().Name()) == nil {
		receiver = types.NewPointer(receiver)
	}
	method, _, _ := types.LookupFieldOrMethod(receiver, false, s.Obj().Pkg(), s.Obj().Name())
	if text, ok := d.packageTypeText(receiver); ok && method != nil {
		d.addFunction("("+text+")."+method.Name(), method.(*types.Func), e.Sel, types.NewParam(0, nil, "", receiver))
	}
}

// addFunction adds a function, instantiated as name is. A method expression takes its receiver first.
func (d *dependencies) addFunction(text string, fn *types.Func, name *ast.Ident, receiver ...*types.Var) {
	sig := fn.Signature()
	if sig.TypeParams().Len() > 0 {
		var args []types.Type
		var texts []string
		for arg := range d.pkg.Info.Instances[name].TypeArgs.Types() {
			argText, ok := d.packageTypeText(d.resolve(arg))
			if !ok {
				return
			}
			args, texts = append(args, d.resolve(arg)), append(texts, argText)
		}
		text += "[" + strings.Join(texts, ", ") + "]"
		sig = must(types.Instantiate(nil, sig, args, false)).(*types.Signature)
	}
	unnamed := func(variables *types.Tuple, list ...*types.Var) *types.Tuple {
		for v := range variables.Variables() {
			list = append(list, types.NewParam(0, nil, "", v.Type()))
		}
		return types.NewTuple(list...)
	}
	params := unnamed(sig.Params(), receiver...)
	sig = types.NewSignatureType(nil, nil, nil, params, unnamed(sig.Results()), sig.Variadic())
	d.subjects = append(d.subjects, subject{reference(text), sig, fn})
}

// resolve returns a type with the layout of typ that has neither type parameters nor local types.
func (d *dependencies) resolve(typ types.Type, around ...types.Type) types.Type {
	if slices.Contains(around, typ) {
		return types.NewStruct(nil, nil) // a local type that points to itself
	}
	inner := func(part types.Type) types.Type { return d.resolve(part, append(around, typ)...) }
	if param, ok := typ.(*types.TypeParam); ok && d.typeArgs[param] != nil {
		return d.typeArgs[param]
	} else if !ok && isLocalType(typ) {
		if alias, ok := typ.(*types.Alias); ok {
			return inner(alias.Rhs())
		}
		return inner(typ.Underlying())
	}
	switch typ := typ.(type) {
	case *types.Pointer:
		return types.NewPointer(inner(typ.Elem()))
	case *types.Slice:
		return types.NewSlice(inner(typ.Elem()))
	case *types.Array:
		return types.NewArray(inner(typ.Elem()), typ.Len())
	case *types.Struct:
		var fields []*types.Var
		for f := range typ.Fields() {
			fields = append(fields, types.NewField(f.Pos(), f.Pkg(), f.Name(), inner(f.Type()), false))
		}
		return types.NewStruct(fields, nil)
	case *types.Named, *types.Alias:
		args := components(typ)
		for i := range args {
			args[i] = inner(args[i])
		}
		if len(args) > 0 {
			return must(types.Instantiate(nil, nameOfType(typ).Type(), args, false))
		}
	}
	return typ
}
