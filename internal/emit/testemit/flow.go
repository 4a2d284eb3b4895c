package testemit

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// flow follows values through some functions. It ignores the order of statements, and
// does not tell the parts of a variable apart, so it finds too many uses and never too few.
type flow struct {
	info     *types.Info
	kernel   *ast.FuncDecl
	copied   map[types.Object]*ast.FuncDecl
	parent   map[ast.Node]ast.Node
	mentions map[types.Object][]*ast.Ident
	writes   map[types.Object][]ast.Node // the statements that declare or assign a variable, or take its address
	callers  map[*ast.FuncDecl][]*ast.CallExpr
}

func newFlow(info *types.Info, decls []*ast.FuncDecl, copied map[types.Object]*ast.FuncDecl) *flow {
	f := &flow{info, decls[0], copied, map[ast.Node]ast.Node{}, map[types.Object][]*ast.Ident{},
		map[types.Object][]ast.Node{}, map[*ast.FuncDecl][]*ast.CallExpr{}}
	for _, decl := range decls {
		ast.PreorderStack(decl, nil, func(n ast.Node, around []ast.Node) bool {
			if len(around) > 0 {
				f.parent[n] = around[len(around)-1]
			}
			if call, ok := n.(*ast.CallExpr); ok && f.callee(call) != nil {
				f.callers[f.callee(call)] = append(f.callers[f.callee(call)], call)
			}
			if id, ok := n.(*ast.Ident); ok {
				f.note(id)
			}
			return true
		})
	}
	return f
}

func (f *flow) note(id *ast.Ident) {
	obj, whole := f.info.ObjectOf(id), f.outermost(id)
	written := f.info.Uses[id] == nil
	if !written {
		f.mentions[obj] = append(f.mentions[obj], id)
	}
	switch parent := f.parent[whole].(type) {
	case *ast.AssignStmt:
		written = slices.Contains(parent.Lhs, whole)
	case *ast.RangeStmt:
		written = whole != parent.X
	case *ast.IncDecStmt:
		written = true
	case *ast.UnaryExpr:
		written = parent.Op == token.AND
	}
	if written {
		f.writes[obj] = append(f.writes[obj], whole)
	}
}

// outermost returns an expression with the brackets around it.
func (f *flow) outermost(e ast.Expr) ast.Expr {
	for {
		paren, ok := f.parent[e].(*ast.ParenExpr)
		if !ok {
			return e
		}
		e = paren
	}
}

// function returns the declaration that holds a node.
func (f *flow) function(n ast.Node) *ast.FuncDecl {
	for f.parent[n] != nil {
		n = f.parent[n]
	}
	return n.(*ast.FuncDecl)
}

// repeated reports whether a node may run more than once in a call of the kernel.
func (f *flow) repeated(n ast.Node) bool {
	for ; n != nil; n = f.parent[n] {
		switch n := n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return true
		case *ast.FuncDecl:
			return n != f.kernel
		}
	}
	return false
}

func (f *flow) static(call *ast.CallExpr) *types.Func { return typeutil.StaticCallee(f.info, call) }

// callee returns the function that a call names, if that is among those followed.
func (f *flow) callee(call *ast.CallExpr) *ast.FuncDecl {
	if fn := f.static(call); fn != nil {
		return f.copied[fn.Origin()]
	}
	return nil
}

// builtin returns the name of the built-in function that a call names, or "". The call may be nil.
func (f *flow) builtin(call *ast.CallExpr) string {
	if call != nil {
		if b, ok := typeutil.Callee(f.info, call).(*types.Builtin); ok {
			return b.Name()
		}
	}
	return ""
}

// base returns the operand that an expression is a part of, or leads on from; or nil.
func base(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return e.X
	case *ast.SelectorExpr:
		return e.X
	case *ast.IndexExpr:
		return e.X
	case *ast.SliceExpr:
		return e.X
	case *ast.StarExpr:
		return e.X
	}
	return nil
}

// rootOf returns the variable at the bottom of an expression such as p[i].x, or nil.
func rootOf(e ast.Expr) *ast.Ident {
	for base(e) != nil {
		e = base(e)
	}
	id, _ := e.(*ast.Ident)
	return id
}

// indirect reports whether an expression lies behind a slice or a pointer, and not in a variable.
func (f *flow) indirect(e ast.Expr) bool {
	for ; base(e) != nil; e = base(e) {
		selector, _ := e.(*ast.SelectorExpr)
		if s := f.info.Selections[selector]; s != nil && s.Indirect() {
			return true
		}
		if t := f.info.TypeOf(base(e)); e == ast.Unparen(e) && (isA[*types.Slice](t) || isA[*types.Pointer](t)) {
			return true
		}
	}
	return false
}
