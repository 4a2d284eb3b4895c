package front

import (
	"go/ast"
	"go/token"
	"go/types"
)

// Measure returns a Go expression, valid on entry to the kernel, that is about
// the count of a loop, or "" if there is none. It is only a guess, for sending
// short calls straight to the plain function, which is right for any call.
func (k *Kernel) Measure(l *Loop) string {
	if k.InHelper(l) {
		return ""
	}
	if s, ok := l.stmt.(*ast.RangeStmt); ok {
		return k.measure(s.X, 4)
	}
	s := l.stmt.(*ast.ForStmt)
	cond, _ := s.Cond.(*ast.BinaryExpr)
	post, _ := s.Post.(*ast.IncDecStmt)
	if cond != nil && post != nil && post.Tok == token.INC && cond.Op == token.LSS && k.startsLow(s.Init) {
		return k.measure(cond.Y, 4)
	}
	return ""
}

func (k *Kernel) startsLow(init ast.Stmt) bool {
	s, ok := init.(*ast.AssignStmt)
	return ok && k.pkg.Info.Types[s.Rhs[0]].Value != nil
}

// measure returns a bound on a length or an int, following up to depth definitions.
func (k *Kernel) measure(e ast.Expr, depth int) string {
	info := k.pkg.Info
	switch e := ast.Unparen(e).(type) {
	case *ast.SliceExpr:
		if e.High != nil {
			return k.measure(e.High, depth)
		}
		return k.measure(e.X, depth)
	case *ast.BinaryExpr:
		if e.Op == token.SUB && info.Types[e.Y].Value != nil {
			return k.measure(e.X, depth)
		}
	case *ast.CallExpr:
		name, _ := e.Fun.(*ast.Ident)
		if callee := info.Uses[name]; callee == types.Universe.Lookup("len") || callee == types.Universe.Lookup("min") {
			return k.measure(e.Args[0], depth)
		}
	case *ast.Ident:
		return k.measureVariable(info.Uses[e], depth)
	}
	return ""
}

func (k *Kernel) measureVariable(v types.Object, depth int) string {
	var values []ast.Expr
	for n := range ast.Preorder(k.kernel.Decl.Body) {
		if s, ok := n.(*ast.AssignStmt); ok {
			for i, lhs := range s.Lhs {
				if name, ok := lhs.(*ast.Ident); ok && k.pkg.Info.ObjectOf(name) == v {
					values = append(values, s.Rhs[min(i, len(s.Rhs)-1)])
				}
			}
		}
	}
	if len(values) == 1 && depth > 0 {
		return k.measure(values[0], depth-1)
	}
	for param := range k.kernel.Func.Signature().Params().Variables() {
		if _, isSlice := v.Type().Underlying().(*types.Slice); param == v && len(values) == 0 {
			if isSlice {
				return "len(" + k.nameOf(v) + ")"
			} else if isInteger(v.Type()) {
				return k.nameOf(v)
			}
		}
	}
	return ""
}
