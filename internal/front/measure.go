package front

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"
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

// Span returns a Go operand, valid after a loop's init statement, for how far its index has to go,
// or "" if the header does not say. step is how far one iteration takes it, or zero if that is not a constant.
func (k *Kernel) Span(l *Loop) (span string, step uint64) {
	s, ok := l.stmt.(*ast.ForStmt)
	if !ok {
		_, cond := k.clauses(l, nil)
		return "int64(" + strings.TrimPrefix(cond, l.indexName()+" < ") + ")", 1
	}
	cond, _ := ast.Unparen(s.Cond).(*ast.BinaryExpr)
	for cond != nil && cond.Op == token.LAND {
		cond, _ = ast.Unparen(cond.X).(*ast.BinaryExpr)
	}
	if cond == nil || !k.isIndex(cond.X) || !k.isIndex(cond.Y) {
		return "", 0
	}
	switch cond.Op {
	case token.LSS, token.LEQ:
		span = k.distance(cond.X, cond.Y)
	case token.GTR, token.GEQ:
		span = k.distance(cond.Y, cond.X)
	}
	if _, byOne := s.Post.(*ast.IncDecStmt); byOne {
		return span, 1
	} else if post, ok := s.Post.(*ast.AssignStmt); ok && (post.Tok == token.ADD_ASSIGN || post.Tok == token.SUB_ASSIGN) {
		step, _ = k.smallConstant(post.Rhs[0])
	}
	return span, step
}

// distance returns to - from, in Go.
func (k *Kernel) distance(from, to ast.Expr) string {
	if start, known := k.smallConstant(from); known && start == 0 {
		return "int64(" + k.text(to) + ")"
	}
	return fmt.Sprintf("(int64(%s) - int64(%s))", k.text(to), k.text(from))
}

// smallConstant returns the value of an expression, if that is a whole number of at most 32 bits.
func (k *Kernel) smallConstant(e ast.Expr) (value uint64, ok bool) {
	if c := k.pkg.Info.Types[e].Value; c != nil && c.Kind() == constant.Int {
		value, ok = constant.Uint64Val(c)
	}
	if !ok || value > math.MaxUint32 {
		return 0, false
	}
	return value, true
}

// isIndex reports whether an expression is an integer made of variables, lengths and small constants.
func (k *Kernel) isIndex(e ast.Expr) bool {
	if _, small := k.smallConstant(e); k.pkg.Info.Types[e].Value != nil {
		return small
	}
	return isInteger(k.pkg.Info.TypeOf(e)) && !slices.ContainsFunc(slices.Collect(ast.Preorder(e)), func(n ast.Node) bool {
		_, isElement := n.(*ast.IndexExpr)
		return isElement || k.leavesTrace(n)
	})
}
