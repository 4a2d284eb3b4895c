package cinline

import (
	"go/token"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/generated"
)

// A usedHelper is a small function in the output, for what C has and Go lacks.
type usedHelper struct {
	stem, goName string
	typ          *ctype
}

// helper returns the Go name of a helper for type t, and adds it to the output.
func (p *program) helper(stem string, t *ctype) string {
	for _, h := range p.helpers {
		if h.stem == stem && h.typ.identical(t) {
			return h.goName
		}
	}
	h := usedHelper{stem, p.names.unique(stem + generated.Exported(t.name)), t}
	p.helpers = append(p.helpers, h)
	return h.goName
}

func (p *program) helperCall(stem string, t *ctype, args ...*expr) *expr {
	return goCall(t, "", p.helper(stem, t), args...)
}

func (h usedHelper) declare(file *jen.File) {
	id, t := jen.Id, jen.Id(h.typ.name)
	choose := func(cond, then, otherwise jen.Code) []jen.Code {
		return []jen.Code{jen.If(cond).Block(jen.Return(then)), jen.Return(otherwise)}
	}
	var doc string
	var params, body []jen.Code
	result := t
	switch h.stem {
	case "fmin", "fmax":
		order := map[string]token.Token{"fmin": token.LSS, "fmax": token.GTR}[h.stem]
		doc = "is C's " + h.stem + ": unlike " + h.stem[1:] + ", it prefers a number to a NaN."
		params = []jen.Code{id("a"), id("b").Add(t)}
		body = choose(id("a").Op(order.String()).Id("b").Op("||").Id("b").Op("!=").Id("b"), id("a"), id("b"))
	case "abs":
		doc, params = "returns the magnitude of x.", []jen.Code{id("x").Add(t)}
		body = []jen.Code{jen.Return(jen.Max(id("x"), jen.Op("-").Id("x")))}
	case "firstSet":
		doc, params = "is C's ffs: the place of the lowest set bit, from 1, or else 0.", []jen.Code{id("x").Uint64()}
		body = choose(id("x").Op("==").Lit(0), jen.Lit(0), jen.Qual("math/bits", "TrailingZeros64").Call(id("x")).Op("+").Lit(1))
	case "boolTo":
		doc, params = "returns 1 for true and 0 for false.", []jen.Code{id("b").Bool()}
		body = choose(id("b"), jen.Lit(1), jen.Lit(0))
	case "fill":
		doc, params, result = "sets every element of s to x.", []jen.Code{id("s").Index().Add(t), id("x").Add(t)}, jen.Null()
		body = []jen.Code{jen.For(id("i").Op(":=").Range().Id("s")).Block(id("s").Index(id("i")).Op("=").Id("x"))}
	}
	file.Comment(h.goName + " " + doc)
	file.Func().Id(h.goName).Params(params...).Add(result).Block(body...).Line()
}
