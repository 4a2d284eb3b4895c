package testemit

import (
	"go/ast"
	"go/constant"
	"go/token"
	"math"
	"slices"
	"strconv"

	"github.com/kerngen/kerngen/internal/source"
)

// Each constant costs a few trials. Those that decide a condition matter most.
const (
	maxCompared = 256
	maxOthers   = 24
)

// constants returns the numbers that a kernel mentions, with its helpers and the variables that they use.
func (c *copier) constants() []string {
	var compared, others []string
	for _, need := range c.pkg.Needs([]*source.Kernel{c.kernel}) {
		if decl, ok := need.Node.(*ast.FuncDecl); ok && !slices.Contains(c.decls, decl) {
			continue
		}
		ast.PreorderStack(need.Node, nil, func(n ast.Node, around []ast.Node) bool {
			e, _ := n.(ast.Expr)
			value := c.info.Types[e].Value
			if value == nil {
				return !c.info.Types[e].IsType()
			}
			switch parent := around[len(around)-1].(type) {
			case *ast.IndexExpr:
				if e == parent.X {
					others = append(others, numbers(value)...)
				}
			case *ast.SliceExpr:
			case *ast.CallExpr:
				if name := c.builtin(parent); name == "min" || name == "max" {
					compared = append(compared, numbers(value)...)
				} else if value.Kind() != constant.String {
					others = append(others, numbers(value)...)
				}
			case *ast.CaseClause, *ast.ValueSpec:
				compared = append(compared, numbers(value)...)
			default:
				if op, _, _ := operation(parent); op.Precedence() == token.EQL.Precedence() {
					compared = append(compared, numbers(value)...)
				} else {
					others = append(others, numbers(value)...)
				}
			}
			return false
		})
	}
	var all []string
	add := func(list []string, most int) {
		limit := len(all) + most
		for _, number := range list {
			if len(all) < limit && !slices.Contains(all, number) {
				all = append(all, number)
			}
		}
	}
	add(compared, maxCompared)
	add(others, maxOthers)
	return all
}

// numbers spells a constant, or its parts or bytes.
func numbers(v constant.Value) (list []string) {
	switch v.Kind() {
	case constant.Complex:
		return append(numbers(constant.Real(v)), numbers(constant.Imag(v))...)
	case constant.String:
		for _, b := range []byte(constant.StringVal(v)) {
			list = append(list, strconv.Itoa(int(b)))
		}
	case constant.Int, constant.Float:
		if whole := constant.ToInt(v); whole.Kind() == constant.Int && constant.BitLen(whole) <= 64 {
			return []string{whole.ExactString()}
		} else if f, _ := constant.Float64Val(v); !math.IsInf(f, 0) {
			return []string{strconv.FormatFloat(f, 'g', -1, 64)}
		}
	}
	return list
}
