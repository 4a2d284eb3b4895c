package testemit

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// fusing returns the flag for a product that may be added to something before it is rounded.
func (c *copier) fusing(n ast.Node) (flag string) {
	if e, ok := n.(ast.Expr); ok && c.isRadicand(c.parent[c.outermost(e)]) {
		return "|kerngenUnderRoot"
	}
	s := c.reach(n, func(use) bool { return false })
	if s.lost {
		return "|kerngenFusable"
	}
	for _, u := range s.uses {
		if op, _, _ := operation(n); isSum(u.by) {
			_, x, y := operation(u.by)
			if flag = "|kerngenPaired"; op == token.QUO || !c.isProduct(x, 0) || !c.isProduct(y, 0) {
				return "|kerngenFusable"
			}
		}
	}
	return flag
}

// isRadicand reports whether a node is a difference that may be negative, and that goes straight to math.Sqrt.
func (c *copier) isRadicand(n ast.Node) bool {
	difference, ok := n.(*ast.BinaryExpr)
	if !ok || difference.Op != token.SUB {
		return false
	}
	if v := c.info.Types[difference.Y].Value; v != nil && constant.Sign(v) <= 0 {
		return false
	}
	user := c.parent[c.outermost(difference)]
	for c.isConversion(user) {
		user = c.parent[c.outermost(user.(ast.Expr))]
	}
	return c.mathName(user) == "math.Sqrt"
}

// mayFuse reports whether any product may reach a sum unrounded. Go itself may fuse one
// from outside a loop, which a variant receives rounded.
func (c *copier) mayFuse() bool {
	for n := range c.parent {
		if op, x, _ := operation(n); op == token.MUL && mayBe(c.info.TypeOf(x), types.IsFloat) && c.fusing(n) != "" {
			if e, ok := n.(ast.Expr); !ok || c.info.Types[e].Value == nil {
				return true
			}
		}
	}
	return false
}

// isProduct reports whether an expression is sure to be an unrounded product.
func (c *copier) isProduct(e ast.Expr, depth int) bool {
	if e == nil || c.info.Types[e].Value != nil || depth > 8 {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return e.Op == token.MUL
	case *ast.UnaryExpr:
		return e.Op == token.SUB && c.isProduct(e.X, depth)
	case *ast.Ident:
		if writes := c.writes[c.info.Uses[e]]; len(writes) == 1 {
			def, ok := c.parent[writes[0]].(*ast.AssignStmt)
			return ok && def.Tok == token.DEFINE && len(def.Lhs) == len(def.Rhs) &&
				c.isProduct(def.Rhs[slices.Index(def.Lhs, writes[0].(ast.Expr))], depth+1)
		}
	case *ast.CallExpr:
		if callee := c.callee(e); callee != nil && len(callee.Body.List) == 1 {
			only, ok := callee.Body.List[0].(*ast.ReturnStmt)
			return ok && len(only.Results) == 1 && c.isProduct(only.Results[0], depth+1)
		}
	}
	return false
}
