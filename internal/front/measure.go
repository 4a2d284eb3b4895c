package front

import (
	"go/ast"
	"go/constant"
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

// constantCount returns about how often a loop runs, if constants in its header say, and otherwise zero.
func constantCount(info *types.Info, loop ast.Stmt) int64 {
	value := func(e ast.Expr) (int64, bool) {
		if c := info.Types[e].Value; c != nil && c.Kind() == constant.Int {
			return constant.Int64Val(c)
		}
		return 0, false
	}
	if s, ok := loop.(*ast.RangeStmt); ok {
		typ := info.TypeOf(s.X).Underlying()
		if pointer, ok := typ.(*types.Pointer); ok {
			typ = pointer.Elem().Underlying()
		}
		if array, ok := typ.(*types.Array); ok {
			return array.Len()
		}
		count, _ := value(s.X)
		return max(count, 0)
	}
	s := loop.(*ast.ForStmt)
	init, _ := s.Init.(*ast.AssignStmt)
	cond, _ := s.Cond.(*ast.BinaryExpr)
	post, _ := s.Post.(*ast.IncDecStmt)
	if init == nil || cond == nil || post == nil || post.Tok != token.INC || cond.Op != token.LSS {
		return 0
	}
	index := types.ExprString(post.X)
	from, starts := value(init.Rhs[0])
	to, ends := value(cond.Y)
	if !starts || !ends || types.ExprString(init.Lhs[0]) != index || types.ExprString(cond.X) != index {
		return 0
	}
	return max(to-from, 0)
}
