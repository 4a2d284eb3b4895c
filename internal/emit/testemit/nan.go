package testemit

import (
	"go/ast"
	"go/types"
)

// findNaNBits finds where the sign or payload of a NaN that arithmetic has made can show.
func (c *copier) findNaNBits() {
	var read []ast.Expr
	var computing []ast.Node
	for _, decl := range c.decls {
		for n := range ast.Preorder(decl) {
			call, _ := n.(*ast.CallExpr)
			switch op, x, _ := operation(n); c.mathName(n) {
			case "math.Float32bits", "math.Float64bits", "math.Signbit", "math.Copysign":
				read = append(read, call.Args[len(call.Args)-1])
			case "math.Float32frombits", "math.Float64frombits", "math.Abs", "math.Inf":
			case "":
				if arithmeticHooks[op] != "" && mayBe(c.info.TypeOf(x), types.IsFloat|types.IsComplex) ||
					(c.builtin(call) == "min" || c.builtin(call) == "max") &&
						mayBe(c.info.TypeOf(call), types.IsFloat) {
					computing = append(computing, n)
				}
			default:
				computing = append(computing, n)
			}
		}
	}
	c.nanBits = map[ast.Expr]bool{}
	for i := 0; i < len(computing) && read != nil; i++ {
		s := c.reach(computing[i], func(u use) bool {
			return c.isConversion(u.by) && mayBe(c.info.TypeOf(u.by.(ast.Expr)), types.IsFloat|types.IsComplex) ||
				c.mathName(u.by) == "math.Abs" || c.mathName(u.by) == "math.Copysign"
		})
		for _, e := range read {
			if tv := c.info.Types[e]; (s.lost || s.seen[e]) && tv.Value == nil && mayBe(tv.Type, types.IsFloat) {
				c.nanBits[e] = true
			}
		}
	}
}
