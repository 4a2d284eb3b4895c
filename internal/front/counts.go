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

// What a loop's header says of its length steers the choice of code, and proves nothing.

// tellingBound is the count up to which one bound of several is taken for a loop's length.
const tellingBound = 32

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
	index, step := stepOf(info, s)
	if init == nil || s.Cond == nil || step == 0 || types.ExprString(init.Lhs[0]) != index {
		return 0
	}
	terms := conjuncts(s.Cond)
	for _, term := range terms {
		low, high := sides(term)
		if low == nil {
			continue
		} else if types.ExprString(low) == index {
			low = init.Rhs[0]
		} else if types.ExprString(high) == index {
			high = init.Rhs[0]
		} else {
			continue
		}
		from, starts := value(low)
		to, ends := value(high)
		if op := term.(*ast.BinaryExpr).Op; op == token.LSS || op == token.GTR {
			to--
		}
		if count := (to-from)/int64(step) + 1; starts && ends && (len(terms) == 1 || count <= tellingBound) {
			return max(count, 0)
		}
	}
	return 0
}

// conjuncts returns the operands of the && at the top of a condition.
func conjuncts(cond ast.Expr) []ast.Expr {
	if and, ok := ast.Unparen(cond).(*ast.BinaryExpr); ok && and.Op == token.LAND {
		return append(conjuncts(and.X), conjuncts(and.Y)...)
	}
	return []ast.Expr{ast.Unparen(cond)}
}

// sides returns those of an inequality, or nil.
func sides(cond ast.Expr) (low, high ast.Expr) {
	if c, ok := cond.(*ast.BinaryExpr); ok && (c.Op == token.LSS || c.Op == token.LEQ) {
		return c.X, c.Y
	} else if ok && (c.Op == token.GTR || c.Op == token.GEQ) {
		return c.Y, c.X
	}
	return nil, nil
}

// stepOf returns what a loop's post statement moves, and by how much either way; zero if that is not a constant.
func stepOf(info *types.Info, s *ast.ForStmt) (index string, step uint64) {
	switch post := s.Post.(type) {
	case *ast.IncDecStmt:
		return types.ExprString(post.X), 1
	case *ast.AssignStmt:
		if post.Tok == token.ADD_ASSIGN || post.Tok == token.SUB_ASSIGN {
			step, _ = smallConstant(info, post.Rhs[0])
			return types.ExprString(post.Lhs[0]), step
		}
	}
	return "", 0
}

// smallConstant returns the value of an expression, if that is a whole number of at most 32 bits.
func smallConstant(info *types.Info, e ast.Expr) (value uint64, ok bool) {
	if c := info.Types[e].Value; c != nil && c.Kind() == constant.Int {
		value, ok = constant.Uint64Val(c)
	}
	if !ok || value > math.MaxUint32 {
		return 0, false
	}
	return value, true
}

// Span returns a Go operand, valid after a loop's init statement, for how far its index has to go,
// or "" if the header does not say. step is how far one iteration takes it, or zero if that is not a constant.
func (k *Kernel) Span(l *Loop) (span string, step uint64) {
	s, ok := l.stmt.(*ast.ForStmt)
	if !ok {
		_, cond := k.clauses(l, nil)
		return "int64(" + strings.TrimPrefix(cond, l.indexName()+" < ") + ")", 1
	}
	if s.Cond == nil {
		return "", 0
	}
	low, high := sides(conjuncts(s.Cond)[0])
	if low == nil || !k.isIndex(low) || !k.isIndex(high) {
		return "", 0
	} else if k.mayPanic(low) && k.mayPanic(high) { // their difference might raise the later panic
		return "", 0
	}
	_, step = stepOf(k.pkg.Info, s)
	return k.distance(low, high), step
}

// distance returns to - from, in Go.
func (k *Kernel) distance(from, to ast.Expr) string {
	if start, known := smallConstant(k.pkg.Info, from); known && start == 0 {
		return "int64(" + k.text(to) + ")"
	}
	return fmt.Sprintf("(int64(%s) - int64(%s))", k.text(to), k.text(from))
}

// isIndex reports whether an expression is an integer made of variables, lengths and small constants.
func (k *Kernel) isIndex(e ast.Expr) bool {
	parts := slices.Collect(ast.Preorder(e))
	return isInteger(k.pkg.Info.TypeOf(e)) && !slices.ContainsFunc(parts, func(n ast.Node) bool {
		if part, ok := n.(ast.Expr); ok && k.pkg.Info.Types[part].Value != nil {
			_, small := smallConstant(k.pkg.Info, part)
			return !small
		}
		// A conversion would give its own type to an untyped constant that is shifted.
		if shift, ok := n.(*ast.BinaryExpr); ok && (shift.Op == token.SHL || shift.Op == token.SHR) {
			return k.pkg.Info.Types[shift.X].Value != nil
		}
		_, isElement := n.(*ast.IndexExpr)
		return isElement || k.leavesTrace(n)
	})
}

// mayPanic reports whether an index is more than sums and products of variables and constants.
func (k *Kernel) mayPanic(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return false
	case *ast.BinaryExpr:
		if e.Op == token.ADD || e.Op == token.SUB || e.Op == token.MUL {
			return k.mayPanic(e.X) || k.mayPanic(e.Y)
		}
	}
	return k.pkg.Info.Types[e].Value == nil
}
