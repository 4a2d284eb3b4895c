package testemit

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

var arithmeticHooks = map[token.Token]string{
	token.ADD: "kerngenAdd", token.SUB: "kerngenSub", token.MUL: "kerngenMul", token.QUO: "kerngenQuo",
}

// operation takes apart x + y, x += y or x++. The operator is token.ILLEGAL for any other node, and y is nil for x++.
func operation(n ast.Node) (op token.Token, x, y ast.Expr) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		return n.Op, n.X, n.Y
	case *ast.AssignStmt:
		if token.ADD_ASSIGN <= n.Tok && n.Tok <= token.QUO_ASSIGN {
			return token.ADD + n.Tok - token.ADD_ASSIGN, n.Lhs[0], n.Rhs[0]
		}
	case *ast.IncDecStmt:
		return token.ADD + n.Tok - token.INC, n.X, nil
	}
	return token.ILLEGAL, nil, nil
}

func isSum(n ast.Node) bool {
	op, _, _ := operation(n)
	return op == token.ADD || op == token.SUB
}

// rounding returns the text of a float operation that a variant may round differently, with its hook; or else "".
func (c *copier) rounding(n ast.Node) string {
	if call, ok := n.(*ast.CallExpr); ok {
		return c.mathCall(call)
	}
	op, x, y := operation(n)
	if op == token.ILLEGAL || !mayBe(c.info.TypeOf(x), types.IsFloat|types.IsComplex) {
		return ""
	}
	t := c.info.TypeOf(x)
	if (op == token.EQL || op == token.NEQ) && types.Identical(t, c.info.TypeOf(y)) && numeric(t) {
		return fmt.Sprintf("kerngenCompare(%s, %s, %s) %s 0", c.site(""), c.text(x), c.text(y), op)
	}
	hook, flags := arithmeticHooks[op], ""
	_, binary := n.(*ast.BinaryExpr)
	if hook == "" || !binary && !c.info.Types[x].Addressable() {
		return ""
	}
	if op != token.QUO {
		flags = c.carried(n)
	}
	if !isSum(n) {
		flags += c.fusing(n)
		if flags == "" && !mayBe(c.info.TypeOf(x), types.IsComplex) {
			return ""
		}
	}
	site, left, right := c.site(flags), c.text(x), "1"
	if y != nil {
		right = c.text(y)
	}
	if _, variable := x.(*ast.Ident); !binary && variable {
		return fmt.Sprintf("%s = %s(%s, %[1]s, %[4]s)", left, hook, site, right)
	} else if !binary {
		return fmt.Sprintf("kerngenAssign(%s, %s, %s, %s)", hook, site, addressOf(left), right)
	}
	return fmt.Sprintf("%s(%s, %s, %s)", hook, site, left, right)
}

func addressOf(text string) string {
	if text[0] == '*' {
		return text[1:]
	}
	return "&" + text
}

// numeric reports whether each type that t may be is a number.
func numeric(t types.Type) bool {
	return !slices.ContainsFunc(underlyings(t), func(u types.Type) bool { return !mayBe(u, types.IsNumeric) })
}

func (c *copier) site(flags string) string {
	c.sites++
	return fmt.Sprint(c.sites, flags)
}

func (c *copier) isConversion(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && c.info.Types[call.Fun].IsType()
}

// carried returns the flag for a sum or product whose result may come back to it, through others of its kind.
func (c *copier) carried(n ast.Node) string {
	if !c.repeated(n) {
		return ""
	}
	_, x, y := operation(n)
	s := c.reach(n, func(u use) bool {
		op, _, _ := operation(u.by)
		return c.isConversion(u.by) || isSum(n) && isSum(u.by) || (!isSum(n) || c.linear) && op == token.MUL
	})
	switch left, right := slices.Contains(s.uses, use{n, x}), slices.Contains(s.uses, use{n, y}); {
	case right && !left:
		return "|kerngenCarriedRight"
	case left || s.lost:
		return "|kerngenCarried"
	}
	return ""
}

// mathName returns the name of the function of package math or cmplx that a node calls, or "".
func (c *copier) mathName(n ast.Node) string {
	if call, ok := n.(*ast.CallExpr); ok {
		fn := c.static(call)
		if fn != nil && fn.Pkg() != nil && (fn.Pkg().Path() == "math" || fn.Pkg().Path() == "math/cmplx") {
			return fn.Pkg().Name() + "." + fn.Name()
		}
	}
	return ""
}

// mathCall returns the text of a call that a variant may approximate, with its hook; or else "".
func (c *copier) mathCall(call *ast.CallExpr) string {
	name := c.mathName(call)
	if name == "math.Round" || !slices.Contains([]string{"math.Sincos", "cmplx.Abs", "cmplx.Phase"}, name) &&
		!slices.ContainsFunc(ir.MathNames, func(known string) bool { return name == "math."+known }) {
		return ""
	}
	flag := ""
	for _, u := range c.reach(call, func(u use) bool {
		return c.mathName(u.by) == "math.Abs" || c.isConversion(u.by) && !c.narrows(u.by)
	}).uses {
		if c.narrows(u.by) {
			flag = "|kerngenNarrowed"
		}
	}
	hook := fmt.Sprintf("kerngenMath(%s).%s", c.site(flag), c.static(call).Name())
	return c.splice(call, func(n ast.Node) string {
		if n == call.Fun {
			return hook
		}
		return c.text(n)
	})
}

// narrows reports whether a node may convert to float32 or complex64.
func (c *copier) narrows(n ast.Node) bool {
	return c.isConversion(n) && slices.ContainsFunc(underlyings(c.info.TypeOf(n.(ast.Expr))), func(u types.Type) bool {
		return types.Identical(u, types.Typ[types.Float32]) || types.Identical(u, types.Typ[types.Complex64])
	})
}
