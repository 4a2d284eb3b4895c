package front

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/kerngen/kerngen/internal/diag"
)

// literalElement is a value in a composite literal, and the indices of the parts that lead to its place.
// There are several for a promoted field.
type literalElement struct {
	path  []int
	value value
}

func (t *translator) composite(e *ast.CompositeLit) value {
	typ := t.info.TypeOf(e)
	if _, ok := t.parts(typ); !ok {
		diag.Refuse(e.Pos(), "a %s literal allocates; make it before the loop", typeName(typ))
	}
	var elements []literalElement
	path := []int{0}
	for _, elt := range e.Elts {
		if pair, ok := elt.(*ast.KeyValueExpr); ok {
			path, elt = t.keyPath(typ, pair.Key), pair.Value
		}
		elements, path = append(elements, literalElement{path, t.expr(elt)}), []int{path[0] + 1}
	}
	return t.assemble(typ, elements)
}

func (t *translator) keyPath(typ types.Type, key ast.Expr) []int {
	if index := t.info.Types[key].Value; index != nil {
		i, _ := constant.Int64Val(constant.ToInt(index))
		return []int{int(i)}
	}
	field := t.info.Uses[key.(*ast.Ident)]
	_, path, _ := types.LookupFieldOrMethod(t.under(typ), false, field.Pkg(), field.Name())
	return path
}

// assemble returns a struct or array that holds the elements, and zeros elsewhere.
func (t *translator) assemble(typ types.Type, elements []literalElement) value {
	parts, _ := t.parts(typ)
	t.used.useStruct(typ, t.under, usesType|usesAll)
	inPart := make([][]literalElement, len(parts))
	for _, e := range elements {
		inPart[e.path[0]] = append(inPart[e.path[0]], literalElement{e.path[1:], e.value})
	}
	v := value{}
	for i, own := range inPart {
		switch {
		case own == nil:
			v = append(v, t.zero(parts[i].typ)...)
		case len(own[0].path) == 0:
			v = append(v, own[0].value...)
		default:
			v = append(v, t.assemble(parts[i].typ, own)...)
		}
	}
	return v
}
