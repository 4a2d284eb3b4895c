package cinline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"
	"modernc.org/cc/v4"

	"github.com/kerngen/kerngen/internal/generated"
)

// A callback is an exported Go function that the C calls. Its function has the
// types of the Go declaration, and these are those of the C prototype.
type callback struct {
	cParams []*ctype
	cResult *ctype
	// adapter names a generic function that stands between, if the Go
	// declaration has cgo's types: the output may not import "C" to spell them.
	adapter string
}

func (r *reader) callback(name string, goSide export, prototype *cc.Declarator) *function {
	t, ok := prototype.Type().(*cc.FunctionType)
	if !ok || prototype.IsSynthetic() {
		r.refuse("callback %s needs a prototype", name)
	}
	cb := &callback{cResult: r.typeOf(t.Result())}
	fn := &function{name: name, goName: name, pos: r.pos, result: tVoid, callback: cb}
	params := r.parameters(t)
	if len(params) != len(goSide.params) || len(goSide.results) > 1 ||
		(len(goSide.results) == 0) != (cb.cResult == tVoid) {
		r.refuse("the prototype of %s does not match its Go declaration", name)
	}
	for i, p := range params {
		cb.cParams = append(cb.cParams, r.typeOf(p.Type()))
		typ := r.callbackType(fn, goSide.params[i], cb.cParams[i])
		fn.params = append(fn.params, &variable{goName: fmt.Sprint("a", i), typ: typ, param: true})
	}
	if len(goSide.results) == 1 {
		if fn.result = r.callbackType(fn, goSide.results[0], cb.cResult); fn.result.kind == kindPointer {
			r.refuse("callback %s may not return a pointer", name)
		}
	}
	r.functionOf[name] = fn
	r.callbacks = append(r.callbacks, fn)
	return fn
}

func (r *reader) callbackType(fn *function, goType string, inC *ctype) *ctype {
	if strings.HasPrefix(goType, "C.") && hasBits(inC) {
		if fn.callback.adapter == "" {
			fn.callback.adapter = r.names.unique("call" + generated.Exported(camel(fn.name)))
		}
		return inC
	}
	name, isPointer := strings.CutPrefix(strings.NewReplacer("uint8", "byte", "rune", "int32").Replace(goType), "*")
	i := slices.IndexFunc(scalarTypes, func(t *ctype) bool { return t.name == name })
	if i < 0 {
		r.refuse("callback %s uses %s; declare it with Go's numeric types, or pointers to them, "+
			"which //export also accepts", fn.name, goType)
	}
	if isPointer {
		return pointerTo(scalarTypes[i])
	}
	return scalarTypes[i]
}

// calling returns the Go call of fn.
func calling(fn *function, args []jen.Code) *jen.Statement {
	if fn.callback != nil && fn.callback.adapter != "" {
		return jen.Id(fn.callback.adapter).Call(append([]jen.Code{jen.Id(fn.goName)}, args...)...)
	}
	return jen.Id(fn.goName).Call(args...)
}

func declareAdapter(file *jen.File, fn *function) {
	var typeParams, theirParams, args []jen.Code
	// generic returns a type that matches t, and also cgo's name for it.
	generic := func(t *ctype) *jen.Statement {
		if !hasBits(t) {
			return jen.Parens(paramType(t, false))
		}
		name, underlying := fmt.Sprint("T", len(typeParams)), jen.Op("~").Id(t.name)
		sameWidth := map[string]string{"int": "int64", "int64": "int", "uint": "uint64", "uint64": "uint",
			"byte": "int8"}
		if twins, ok := sameWidth[t.name]; ok {
			underlying.Op("|").Op("~").Id(twins)
		}
		typeParams = append(typeParams, jen.Id(name).Add(underlying))
		return jen.Id(name)
	}
	for _, p := range fn.params {
		t := generic(p.typ)
		theirParams, args = append(theirParams, t), append(args, jen.Add(t).Call(jen.Id(p.goName)))
	}
	theirs, call := jen.Id("f").Func().Params(theirParams...), jen.Id("f").Call(args...)
	if fn.result != tVoid {
		theirs.Add(generic(fn.result))
		call = jen.Return(goType(fn.result).Call(call))
	}
	const comment = "%s calls %s, whether that is declared with cgo's types or with Go's."
	file.Commentf(comment, fn.callback.adapter, fn.goName)
	params := append([]jen.Code{theirs}, paramList(fn)...)
	file.Func().Id(fn.callback.adapter).Types(typeParams...).Params(params...).Add(resultType(fn)).Block(call).Line()
}
