package front

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/source"
)

// function is a kernel, or a helper that it calls. A helper that is called outside
// the loops with fast paths is copied too, so that its own loops can have them.
type function struct {
	decl      *ast.FuncDecl
	typeParam *types.TypeParam // if it has one
	loops     []*Loop
	calls     []callSite
	mistyped  bool // some call does not pass on the kernel's own type parameter
}

// callSite is a call that can be pointed at a copy of its helper.
type callSite struct {
	*ast.CallExpr
	name   *ast.Ident
	callee *function
	forks  bool // it starts a goroutine
}

// findFunctions lists the kernel and its helpers, each before those that it calls, and numbers their loops.
func (k *Kernel) findFunctions() {
	found := map[*ast.FuncDecl]*function{}
	var visit func(decl *ast.FuncDecl) *function
	visit = func(decl *ast.FuncDecl) *function {
		if found[decl] != nil {
			return found[decl]
		}
		f, sig := &function{decl: decl}, k.pkg.Info.Defs[decl.Name].(*types.Func).Signature()
		if found[decl] = f; sig.TypeParams().Len() == 1 {
			f.typeParam = sig.TypeParams().At(0)
		}
		var forked *ast.CallExpr
		ast.Inspect(decl.Body, func(n ast.Node) bool {
			if s, ok := n.(*ast.GoStmt); ok {
				forked = s.Call
			}
			if call, ok := n.(*ast.CallExpr); ok {
				if name, helper := k.helperOf(call); helper != nil {
					site := callSite{call, name, visit(helper), call == forked}
					f.calls = append(f.calls, site)
					site.callee.mistyped = site.callee.mistyped || !k.passesTypeOn(f, site)
				}
			}
			_, isClosure := n.(*ast.FuncLit)
			return !isClosure
		})
		k.functions = slices.Insert(k.functions, 0, f)
		return f
	}
	visit(k.kernel.Decl)
	count := 0
	for _, f := range k.functions {
		f.loops = findLoops(f, f.decl.Body, 1, &count)
		k.Loops = append(k.Loops, f.loops...)
		for _, call := range f.calls {
			call.callee.mistyped = call.callee.mistyped || f.mistyped
		}
	}
}

// helperOf returns the helper that a call names, if one more argument can be put first.
func (k *Kernel) helperOf(call *ast.CallExpr) (name *ast.Ident, helper *ast.FuncDecl) {
	info := k.pkg.Info
	fn := typeutil.StaticCallee(info, call)
	if fn == nil {
		return nil, nil
	}
	helper = k.decls[fn.Origin()]
	if helper == nil || helper.Body == nil || helper == k.kernel.Decl || info.Defs[helper.Name] != fn.Origin() {
		return nil, nil
	}
	// A copy would take the language version and the options of the kernel.
	sameVersion := k.fileOf(helper).Syntax.GoVersion == k.fileOf(k.kernel.Decl).Syntax.GoVersion
	if !sameVersion || slices.ContainsFunc(k.pkg.Kernels, func(other *source.Kernel) bool {
		return other.Decl == helper && (other.Options.Exact || other.Options.Reproducible)
	}) {
		return nil, nil
	}
	params := fn.Signature().Params()
	unnamed := params.Len() > 0 && params.At(0).Name() == ""
	if unnamed || len(call.Args) == 1 && isTuple(info.TypeOf(call.Args[0])) {
		return nil, nil
	}
	callee := uninstantiated(call.Fun)
	if method, ok := callee.(*ast.SelectorExpr); ok && info.Selections[method].Kind() == types.MethodVal {
		return method.Sel, helper
	} else if name, ok = callee.(*ast.Ident); ok {
		return name, helper
	}
	return nil, nil
}

func isTuple(typ types.Type) bool {
	_, ok := typ.(*types.Tuple)
	return ok
}

// passesTypeOn reports whether a helper is generic in just the way that its caller is.
func (k *Kernel) passesTypeOn(caller *function, call callSite) bool {
	sig := k.pkg.Info.Defs[call.callee.decl.Name].(*types.Func).Signature()
	if caller.typeParam == nil || call.callee.typeParam == nil {
		return caller.typeParam == nil && sig.TypeParams().Len()+sig.RecvTypeParams().Len() == 0
	}
	args := k.pkg.Info.Instances[call.name].TypeArgs
	own := call.callee.typeParam
	return own.Obj().Name() != "_" && args.Len() == 1 && args.At(0) == types.Type(caller.typeParam) &&
		types.Identical(caller.typeParam.Underlying(), own.Underlying())
}

// checkHelper refuses a loop of a helper that cannot be given a copy.
func (k *Kernel) checkHelper(l *Loop, reproducible bool) {
	switch {
	case k.InHelper(l) && reproducible:
		diag.Refuse(l.Pos, "reproducible keeps the loops of a helper as they are; mark the helper as a kernel too")
	case k.InHelper(l) && l.Depth > maxLoopDepth:
		diag.Refuse(l.Pos, "loops are nested over %d deep", maxLoopDepth)
	case l.in.mistyped:
		diag.Refuse(l.Pos,
			"this helper does not have the kernel's type parameter and constraint; mark it as a kernel too")
	}
}

// Runs reports whether a loop's function is ever called outside some loops, which have it inlined.
func (k *Kernel) Runs(l *Loop, inlining []*Loop) bool {
	runs := map[*function]bool{k.functions[0]: true}
	for _, f := range k.functions {
		for _, call := range f.calls {
			inlined := slices.ContainsFunc(inlining, func(outer *Loop) bool {
				return outer.Pos < call.Pos() && call.Pos() < outer.stmt.End() && !outer.startsWith(call)
			})
			runs[call.callee] = runs[call.callee] || runs[f] && !inlined
		}
	}
	return runs[l.in]
}

// Reaches reports whether a loop calls, at any remove, the helper that holds another.
func (l *Loop) Reaches(other *Loop) bool {
	seen := map[*function]bool{}
	var leadsThere func(call callSite) bool
	leadsThere = func(call callSite) bool {
		fresh := !seen[call.callee]
		seen[call.callee] = true
		return call.callee == other.in || fresh && slices.ContainsFunc(call.callee.calls, leadsThere)
	}
	return slices.ContainsFunc(l.in.calls, func(call callSite) bool {
		return !call.forks && l.Pos < call.Pos() && call.Pos() < l.stmt.End() && leadsThere(call)
	})
}

// startsWith reports whether a call is made once, ahead of the loop's first iteration.
func (l *Loop) startsWith(call callSite) bool {
	var first ast.Node
	switch s := l.stmt.(type) {
	case *ast.ForStmt:
		first = s.Init
	case *ast.RangeStmt:
		first = s.X
	}
	return first != nil && call.End() <= first.End()
}

// What the copy of a helper takes first.
const (
	copyParams = generated.VariantVar + " int, " + generated.CreditVar + " *int64, "
	copyArgs   = generated.VariantVar + ", " + generated.CreditVar + ", "
	forkArgs   = generated.VariantVar + ", new(int64), "
)

// Copy returns the statements of the kernel with insertions made, by loop number, and the
// copies of the helpers that these reach. The names of those copies hold family.
func (k *Kernel) Copy(family string, insertions map[int]generated.Insertion) (body, helpers string) {
	edits := map[*function][]edit{}
	nameOf := func(f *function) string {
		return fmt.Sprintf("kerngen_%s_%s_%s", k.kernel.Name, family, f.decl.Name.Name)
	}
	var decls []string
	for _, f := range slices.Backward(k.functions) {
		var own []edit
		for _, call := range f.calls {
			if edits[call.callee] != nil {
				rename := edit{call.name.Pos(), call.name.End(), nameOf(call.callee)}
				args := copyArgs
				if call.forks {
					args = forkArgs
				}
				own = append(own, rename, edit{call.Lparen + 1, call.Lparen + 1, args})
			}
		}
		isKernel, declared := f == k.functions[0], declarations(f.loops, insertions)
		shares := func(call callSite) bool { return edits[call.callee] != nil && !call.forks }
		if isKernel && slices.ContainsFunc(f.calls, shares) {
			declared += generated.CreditVar + " := new(int64)\n"
		}
		own = append(k.insertAll(f.loops, insertions, own), own...)
		if edits[f] = own; own == nil && !isKernel {
			continue
		}
		d := f.decl
		text := k.text(d.Body, own...)
		body = strings.TrimSpace(declared + strings.TrimSpace(text[1:len(text)-1]))
		if !isKernel {
			rename := edit{d.Name.Pos(), d.Name.End(), nameOf(f)}
			header := k.text(&ast.FuncDecl{Recv: d.Recv, Name: d.Name, Type: d.Type}, rename,
				edit{d.Type.Params.Opening + 1, d.Type.Params.Opening + 1, copyParams})
			const format = "// %s is the copy of %s that %s calls.\n%s {\n%s\n}"
			decls = append(decls, fmt.Sprintf(format, nameOf(f), d.Name.Name, k.kernel.Name, header, body))
		}
	}
	return body, strings.Join(decls, "\n\n")
}
